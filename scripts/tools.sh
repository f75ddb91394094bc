# Finds the tools that ./run needs, and installs missing ones into $VLHTRACK_CACHE.

WASM_TARGET=wasm32-unknown-unknown
PATH=$VLHTRACK_CACHE/tools/bin:$PATH:$VLHTRACK_CACHE/trunk/bin

has_command() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

require_rust() {
  has_command cargo && (($(cargo --version | cut -d. -f2) >= 100)) ||
    fail "install Rust 1.100 or later (https://rustup.rs)"
}

require_wasm_target() {
  require_rust
  [[ -d $(rustc --print target-libdir --target $WASM_TARGET) ]] || rustup target add $WASM_TARGET >&2 ||
    fail "Rust needs the $WASM_TARGET target, and 'rustup target add $WASM_TARGET' failed"
}

require_rust_source() {
  [[ -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]] || rustup component add rust-src >&2 ||
    fail "Rust needs the rust-src component, and 'rustup component add rust-src' failed"
}

# Takes `cargo install`'s arguments. These tools run for seconds, so they are compiled with little optimisation.
install_tool() {
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
    cargo install --locked --force --root "$VLHTRACK_CACHE/tools" "$@"
  hash -r
}

# conda-forge's binary saves compiling Trunk. The fallback compiles the same version.
require_trunk() {
  has_command trunk ||
    { has_command micromamba && micromamba create -y -q -p "$VLHTRACK_CACHE/trunk" -c conda-forge trunk=0.21.14 >&2; } ||
    install_tool trunk@0.21.14
}

# The executable must have the same version as the crate.
require_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' "$ROOT/Cargo.lock")
  has_command wasm-bindgen && [[ $(wasm-bindgen --version) == "wasm-bindgen $version" ]] && return
  install_tool --bin wasm-bindgen "wasm-bindgen-cli@$version"
}

require_node_modules() {
  has_command npm && (($(node -p 'parseInt(process.versions.node)') >= 26)) ||
    fail "install Node.js 26 or later (https://nodejs.org)"
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
}

require_chromium() {
  local browser
  for browser in "${CHROMIUM:-}" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if has_command "$browser"; then
      CHROMIUM=$(command -v "$browser")
      export CHROMIUM
      return
    fi
  done
  if [[ $EUID != 0 ]] || ! has_command apt-get; then
    fail "the tests need Chromium: put it on PATH as 'chromium', or set CHROMIUM to its path"
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
}
