//! The `vlhtrack` command.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let Err(error) = cli::Command::parse().run() else { return ExitCode::SUCCESS };
    cli::report_error(&error);
    ExitCode::FAILURE
}
