//! Runs the model on a region of a frame, and turns its masks into boxes.

mod detection;
mod encoded_crop;
mod localiser;
mod mask;
mod point_prompt;
mod split_detection;

pub use detection::{Detection, TargetReference};
pub use encoded_crop::EncodedCrop;
pub use localiser::{Localisation, Localiser, SavedLocaliser, SearchRequest};
pub use mask::{Mask, list_neighbours};
pub use point_prompt::{find_box_at, find_boxes_at};
pub use split_detection::SplitDetector;
