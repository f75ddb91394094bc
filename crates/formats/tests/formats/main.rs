//! Tests of every supported format, on files that the tests generate. Files from real tools are tested in the root
//! package's `tests/cli`.

mod archives;
mod arrays;
mod band_files;
mod calibration;
mod corruption;
mod discovery;
mod envi;
mod errors;
mod ground_truth;
mod images;
mod metadata;
mod support;
mod tiffs;
mod writers;
