//! The exit status and the messages of the `pack-weights` binary.

use std::process::Command;

/// Runs the binary with empty models and cache directories. Returns its exit status and its standard error.
fn run_pack_weights(arguments: &[&str]) -> (Option<i32>, String) {
    let directory = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_pack-weights"))
        .args(arguments)
        .current_dir(&directory)
        .envs([("VLHTRACK_MODELS", "local-models"), ("VLHTRACK_CACHE", "cache")])
        .output()
        .unwrap();
    assert!(!directory.path().join("site/manifest.json").exists());
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn invalid_arguments_print_the_usage() {
    for arguments in [&[][..], &[""], &["--out"], &["site", "extra"]] {
        let (status, message) = run_pack_weights(arguments);
        assert!(status == Some(2) && message.starts_with("Usage:"), "{arguments:?}: {message}");
    }
}

#[test]
fn a_missing_model_is_an_error_that_names_its_path() {
    let (status, message) = run_pack_weights(&["site"]);
    assert_eq!(status, Some(1));
    assert!(message.contains("local-models") && message.contains("sam2.1-hiera-tiny"), "{message}");
}
