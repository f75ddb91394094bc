//! Finds objects in a frame from a phrase, with any open-vocabulary detector that implements [`GroundingModel`].
//!
//! | Step | File |
//! |---|---|
//! | Split the phrase into what the detector understands and what it does not: colour, size and position | `phrase.rs` |
//! | Propose objects in the frame, or in tiles of it, once for all phrases | `search.rs` |
//! | Merge and rank the proposals | `ranking.rs` |
//! | Tighten the best boxes to the segmentation network's masks | `search.rs` |
//! | The inverse: choose a noun for a box | `naming.rs` |

mod model;
mod naming;
mod phrase;
mod ranking;
mod search;

pub use model::{GroundingModel, ObjectProposals};
pub use phrase::Phrase;
pub use ranking::FoundObject;
pub use search::{FindOptions, FrameSearch};
