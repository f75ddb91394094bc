//! End-to-end tests of the `vlhtrack` command on generated input. Those on real data are in `real_data.rs`.

mod accuracy;
mod command;
mod config;
mod eval;
mod export;
mod find;
mod fixture;
mod formats;
mod inspect;
mod llm;
mod track;
mod train;
#[allow(dead_code, reason = "only the formats crate's tests use every encoder")]
#[path = "../../crates/formats/tests/formats/writers.rs"]
mod writers;
