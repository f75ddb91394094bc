# Builds the CLI, the wasm bundles and the site for ./run.

CLI=$VLHTRACK_CACHE/target/native/release/vlhtrack

run_native_cargo() {
  (cd "$ROOT" && cargo "$1" --release --locked --target-dir "$VLHTRACK_CACHE/target/native" "${@:2}")
}

run_wasm_cargo() {
  cargo "$1" --release --locked --target-dir "$VLHTRACK_CACHE/target/wasm" --target $WASM_TARGET \
    --package vlhtrack-wasm "${@:2}"
}

# Cargo compares modification times only, so it would take another checkout's newer build for this one's.
claim_target_directory() {
  local owner_file=$VLHTRACK_CACHE/target/checkout
  [[ ! -f $owner_file || $(<"$owner_file") != "$ROOT" ]] || return 0
  touch "$ROOT"/{.,weights,crates/*}/src/lib.rs
  mkdir -p "$VLHTRACK_CACHE/target"
  echo "$ROOT" >"$owner_file"
}

# Takes the CLI's arguments. WebGPU triples the first build's time, so it is compiled only if they select it.
build_cli() {
  local features=cli
  [[ " $* " != *" --device"[\ =]"webgpu "* ]] || features=cli,webgpu
  require_rust
  claim_target_directory
  run_native_cargo build --no-default-features --features $features
}

# Shared memory needs a standard library that is compiled with atomics. Rust ships none, and Cargo's option to build
# one is unstable. The variable that unlocks it invalidates build scripts, hence the separate target directory.
run_threaded_wasm_cargo() {
  local flags="-C target-feature=+simd128,+atomics" argument
  for argument in --shared-memory --import-memory --max-memory=4294967296 \
    --export={__wasm_init_tls,__tls_size,__tls_align,__tls_base,__heap_base}; do
    flags+=" -C link-arg=$argument"
  done
  require_rust_source
  RUSTC_BOOTSTRAP=1 RUSTFLAGS=$flags cargo "$1" -Z build-std=std,panic_abort --release --locked \
    --target-dir "$VLHTRACK_CACHE/target/wasm-threads" --target $WASM_TARGET --package vlhtrack-wasm "${@:2}"
}

# Takes the bundle's name: cpu, cpu-relaxed, cpu-threads or webgpu.
build_bundle() {
  local output_directory=pkg/wasm/$1 stamp_file=build/bundle-$1.cksum features=${1/cpu-relaxed/relaxed-simd}
  local run_cargo=run_wasm_cargo target_directory=wasm thread_entry=/dev/null
  if [[ $1 == cpu-threads ]]; then
    run_cargo=run_threaded_wasm_cargo target_directory=wasm-threads features=threads thread_entry=pkg/src/threadEntry.js
  fi
  local wasm=$VLHTRACK_CACHE/target/$target_directory/$WASM_TARGET/release/vlhtrack_wasm.wasm checksum
  # wasm-bindgen reads sections that a full strip removes, and removes the names itself.
  $run_cargo rustc --features "${features#cpu}" -- -C strip=debuginfo
  checksum=$(cat "$wasm" $thread_entry | cksum)
  if [[ ! -d $output_directory || ! -f $stamp_file || $(<"$stamp_file") != "$checksum" ]]; then
    wasm-bindgen --target web --remove-name-section --remove-producers-section --out-name vlhtrack \
      --out-dir "$output_directory" "$wasm"
    cat $thread_entry >>"$output_directory/vlhtrack.js"
    echo "$checksum" >"$stamp_file"
  fi
}

# Builds all that a site needs to track on the CPU of a browser with relaxed SIMD.
build_minimal_site_inputs() {
  require_node_modules
  require_wasm_target
  require_trunk
  require_wasm_bindgen
  claim_target_directory
  rm -rf build/weights
  run_native_cargo run --package vlhtrack-checkpoint --features hub --bin pack-weights -- build/weights
  build_bundle cpu-relaxed
  node scripts/licences/crates.js >build/crates.json
}

# Builds the other bundles, and writes dist/.
complete_site() {
  build_bundle cpu-threads
  build_bundle cpu
  build_bundle webgpu
  trunk build --release --offline
}

build_site() {
  build_minimal_site_inputs
  complete_site
}

# The WebGPU bundle takes longer to compile than all the rest, so the first run serves the page without it.
serve_site() {
  local served_directory=build/served bundle
  local server=(trunk serve --release --offline --port "${PORT:-8080}")
  if [[ -d pkg/wasm/webgpu ]]; then
    build_site
    exec "${server[@]}"
  fi
  rm -rf pkg/wasm/cpu{,-threads} "$served_directory"
  build_minimal_site_inputs
  "${server[@]}" --dist "$served_directory" &
  SERVER_PID=$!
  trap 'kill $SERVER_PID 2>/dev/null' EXIT
  until [[ -f $served_directory/index.html ]]; do
    kill -0 $SERVER_PID 2>/dev/null || fail "the server did not start"
    sleep 1
  done
  renice -n 10 -p $$ >/dev/null || true
  for bundle in cpu-threads cpu webgpu; do
    echo "The page is being served. Compiling its $bundle bundle."
    CARGO_TERM_QUIET=true build_bundle $bundle
    trunk --quiet build --release --offline
    # An open page keeps loading files from its own release's directory, so that is left in place.
    cp -R dist/release-* "$served_directory"
    cp dist/index.html "$served_directory/next.html"
    mv "$served_directory"/{next,index}.html
  done
  echo "All bundles are built. Reload the page to use every core, or WebGPU."
  wait $SERVER_PID
}

# Exports the network as ONNX for the benchmark, and sets VLHTRACK_PEER to its directory.
build_peer() {
  local python=$VLHTRACK_CACHE/peer/venv/bin/python
  export VLHTRACK_PEER=$VLHTRACK_CACHE/peer
  has_command python3 || fail "the benchmark needs Python 3.11 or later, to export the network as ONNX"
  [[ -x $python ]] || python3 -m venv "$VLHTRACK_PEER/venv"
  "$python" -m pip install --quiet --disable-pip-version-check -r benches/peer/requirements.txt
  "$python" benches/peer/export.py "${VLHTRACK_MODELS:-$VLHTRACK_CACHE/models}/sam2.1-hiera-tiny/model.safetensors" \
    weights/additions.safetensors "$VLHTRACK_PEER"
}
