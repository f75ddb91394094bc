# Builds and tests the Python package for ./run.

PYTHON_PACKAGE=$ROOT/crates/python
PYTHON_BIN=$VLHTRACK_CACHE/python/bin
# The interpreter that imports the module provides libpython's symbols.
export PYO3_BUILD_EXTENSION_MODULE=1

require_python() {
  has_command python3 && python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "install Python 3.11 or later, as python3"
}

# Takes a directory for the virtual environment, then the name of a dependency group of pyproject.toml.
install_python_group() {
  require_python
  [[ -x $1/bin/pip ]] || python3 -m venv --upgrade-deps "$1" >&2
  "$1/bin/pip" install --quiet --disable-pip-version-check --group "$PYTHON_PACKAGE/pyproject.toml:$2" >&2
}

build_wheel() {
  require_rust
  install_python_group "$VLHTRACK_CACHE/python" build
  claim_target_directory
  rm -rf build/wheels
  "$PYTHON_BIN/maturin" build --release --locked --manifest-path "$PYTHON_PACKAGE/Cargo.toml" \
    --target-dir "$VLHTRACK_CACHE/target/native" --out build/wheels
}

lint_python() {
  install_python_group "$VLHTRACK_CACHE/python" test
  (
    cd "$PYTHON_PACKAGE"
    "$PYTHON_BIN/ruff" check --no-cache
    "$PYTHON_BIN/ruff" format --no-cache --check
    "$PYTHON_BIN/mypy" --cache-dir "$VLHTRACK_CACHE/mypy"
  )
}

# Uses the extension module of the workspace's build, because maturin would compile burn again with other features.
test_python() {
  rm -rf build/python
  mkdir -p build/python
  cp -R "$PYTHON_PACKAGE/vlhtrack" build/python
  cp "$VLHTRACK_CACHE"/target/native/release/libvlhtrack_python.[sd][oy]* build/python/vlhtrack/_native.abi3.so
  PYTHONPATH=build/python VLHTRACK_CLI=$CLI "$PYTHON_BIN/pytest" -q -p no:cacheprovider \
    "$PYTHON_PACKAGE/tests/test_package.py"
}
