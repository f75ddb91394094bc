//! Reads spectral video and its annotations from files, on disk or in a browser.
//!
//! Data flows through the modules in this order:
//!
//! | Module | Job |
//! |---|---|
//! | `io` | Random access to the files of a [`Source`], including those inside its ZIPs |
//! | `discovery` | Finds the sequences in a list of paths, and orders their frames |
//! | `decode` | Reads one frame's samples as they are stored |
//! | `sensor` | Turns stored samples into a cube: mosaic, references and calibration |
//! | `annotations` | Box files, descriptions files and attributes |
//! | `export` | Writes a cube in a format that this crate reads |
//!
//! Start with [`Folder`], which opens a [`Sequence`].

mod annotations;
mod context;
mod decode;
mod discovery;
mod error;
mod export;
mod folder;
mod io;
mod limits;
mod options;
mod sensor;
mod sequence;

pub use annotations::ground_truth::GroundTruth;
pub use annotations::{boxes, descriptions::Descriptions};
pub use decode::array::{
    axes::parse_axes,
    selection::{read_mat_strings, read_variable},
};
pub use discovery::file_names::is_input_file_name;
pub use export::encode_mosaic;
pub use folder::Folder;
#[cfg(not(target_arch = "wasm32"))]
pub use io::disk::{DiskSource, to_absolute_path};
pub use io::{ByteRange, ReadAt, Source, decode_text};
pub use options::{ReadOptions, StackMode};
pub use sequence::{Sequence, SequenceInfo};
