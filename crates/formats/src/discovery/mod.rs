//! Finds the sequences in a list of paths, mostly from their names.

pub mod band_files;
mod band_names;
pub mod directory_roles;
pub mod file_names;
pub mod frame_list;
pub mod grouping;
mod layout;
mod previews;
mod series;

pub use layout::{SequenceLayout, find_sequences};
