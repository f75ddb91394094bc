# Installs the CLI, the npm package and the wheel as users do, outside the checkout, and tracks with each.

# Takes a name for this installation, then `cargo install`'s source arguments.
check_cli_install() {
  local install_directory=$TEMP_DIRECTORY/$1 target_directory=$VLHTRACK_CACHE/target/installs auc
  mkdir "$install_directory"
  # Only third-party crates are reused: Cargo would take an earlier source's build for this one's.
  cargo clean --quiet --release --workspace --target-dir "$target_directory"
  (
    cd "$install_directory"
    cargo install --locked --quiet --root . --target-dir "$target_directory" "${@:2}"
    # An empty cache, so that the pretrained model is downloaded on first use.
    export VLHTRACK_CACHE=$install_directory/cache
    bin/vlhtrack simulate --out scenes --frames 20
    bin/vlhtrack track scenes --out results
    auc=$(bin/vlhtrack eval --results results --truth scenes | awk '$1 == "mean" { print $2 }')
    awk "BEGIN { exit !($auc > 0.6) }" || fail "the CLI installed from $1 scored an AUC of $auc"
    echo "The CLI installed from $1 tracks, with an AUC of $auc."
  )
}

# Packages each crate, and installs the root crate with the other packages standing in for the registry's.
check_crate_install() {
  local crates_directory=$TEMP_DIRECTORY/crates patch_file=$TEMP_DIRECTORY/patch.toml archive name
  cargo package --quiet --locked --allow-dirty --no-verify --workspace --exclude vlhtrack-wasm \
    --exclude vlhtrack-python --target-dir "$TEMP_DIRECTORY"
  echo "[patch.crates-io]" >"$patch_file"
  for archive in "$TEMP_DIRECTORY"/package/*.crate; do
    name=$(basename "${archive%-*}")
    mkdir -p "$crates_directory/$name"
    tar -xzf "$archive" --strip-components 1 -C "$crates_directory/$name"
    [[ $name == vlhtrack ]] || echo "$name.path = '$crates_directory/$name'" >>"$patch_file"
  done
  # Points the lock file at the patched crates, and leaves every other version as it is.
  cargo update --quiet --workspace --config "$patch_file" --manifest-path "$crates_directory/vlhtrack/Cargo.toml"
  check_cli_install crate --path "$crates_directory/vlhtrack" --config "$patch_file"
}

# Also has other tools read the command's label files, and got10k run the tracker.
check_wheel_install() {
  local environment=$TEMP_DIRECTORY/python
  build_wheel
  install_python_group "$environment" interop
  "$environment/bin/pip" install --quiet --disable-pip-version-check build/wheels/*.whl
  cp -R "$PYTHON_PACKAGE/tests" "$TEMP_DIRECTORY/python-tests"
  (cd "$TEMP_DIRECTORY" && VLHTRACK_CLI=$CLI "$environment/bin/pytest" -q python-tests)
}

# The git installation takes the last commit, and the others take the working tree.
check_installs() {
  TEMP_DIRECTORY=$(mktemp -d)
  trap 'rm -rf "$TEMP_DIRECTORY"' EXIT
  require_rust
  check_cli_install git --git "file://$ROOT" vlhtrack
  check_crate_install
  require_chromium
  build_site
  build_cli
  VLHTRACK_CLI=$CLI npm run check-package
  check_wheel_install
}
