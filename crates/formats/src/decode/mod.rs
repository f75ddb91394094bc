//! Reads the samples of a frame as they are stored, from any supported format.

pub mod array;
mod band_stack;
mod frame_array;
mod frame_file;
mod frame_reader;
mod image_file;
mod raw_frame;
mod transpose;

pub use band_stack::may_be_band;
pub use frame_file::read_single_frame;
pub use frame_reader::FrameReader;
pub use raw_frame::{RawFrame, SampleType};
