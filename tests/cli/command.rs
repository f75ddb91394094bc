//! Runs the `vlhtrack` executable. `arguments` is split at spaces, so no argument can contain one.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn run_command(working_directory: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vlhtrack"));
    command.args(arguments.split(' ')).current_dir(working_directory).output().unwrap()
}

/// Asserts exit status 0, and returns standard output and standard error.
#[track_caller]
pub fn expect_success(working_directory: impl AsRef<Path>, arguments: &str) -> (String, String) {
    let output = run_command(working_directory.as_ref(), arguments);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {stderr}");
    (String::from_utf8(output.stdout).unwrap(), stderr)
}

/// Appends `--json`, asserts exit status 0, and parses standard output.
#[track_caller]
pub fn expect_json(working_directory: impl AsRef<Path>, arguments: &str) -> Value {
    let (stdout, _) = expect_success(working_directory, &format!("{arguments} --json"));
    serde_json::from_str(&stdout).unwrap()
}

/// Asserts that the exit status is `exit_code`, standard error contains `message`, and standard output is empty.
/// Returns standard error.
#[track_caller]
pub fn expect_error(
    working_directory: impl AsRef<Path>,
    arguments: &str,
    exit_code: i32,
    message: &str,
) -> String {
    let output = run_command(working_directory.as_ref(), arguments);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{arguments}: {stderr}");
    assert!(stderr.contains(message), "{arguments}: expected {message:?} in {stderr:?}");
    assert!(output.stdout.is_empty(), "{arguments} wrote to standard output");
    stderr
}
