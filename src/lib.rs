//! Hyperspectral object tracking guided by language: an independent implementation of VLHTrack.
//!
//! [`formats`] reads frames as [`cube::Cube`]s. [`tracker::Target::mark`] analyses the first frame,
//! [`language`] embeds the target's description, and [`tracker::Tracker`] tracks it through the other frames.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use vlhtrack::formats::{Folder, ReadOptions};
//! use vlhtrack::network::{self, Network, Precision};
//! use vlhtrack::tracker::{Options, Target, Tracker};
//! use vlhtrack::{Rect, language};
//!
//! /// `sam` holds the bytes of SAM 2.1 tiny's `model.safetensors`.
//! async fn track(sam: &[u8]) -> vlhtrack::Result<()> {
//!     let network = Network::load(sam, network::SHIPPED, &network::cpu(), Precision::Integer)?;
//!     let sequence = Folder::at("HSI-VIS/car".as_ref())?.open(0, &ReadOptions::default())?;
//!     let first_box = Rect::new(90.0, 60.0, 30.0, 20.0);
//!     let target = Target::mark(Arc::new(network), &sequence.frame(1)?, &first_box).await?;
//!     let text = language::precomputed(&target.description().to_string()).expect("it was measured");
//!     let mut tracker = Tracker::init(&target, &text, &Options::default()).await?;
//!     for number in 2..=sequence.info().frames {
//!         println!("{}", tracker.update(&sequence.frame(number)?).await?.rect);
//!     }
//!     Ok(())
//! }
//! ```

#[cfg(feature = "pretrained")]
pub mod pretrained;

pub use vlhtrack_core::{Ambiguity, Error, Rect, Result, cube, error, metrics};
pub use vlhtrack_export as export;
pub use vlhtrack_formats as formats;
pub use vlhtrack_model as network;
pub use vlhtrack_model::text as language;
pub use vlhtrack_simulator as simulator;

/// The tracking algorithm, with [`network::Network`] as its default model.
pub mod tracker {
    pub use vlhtrack_tracker::*;

    /// A marked target. See [`vlhtrack_tracker::Target`].
    pub type Target<M = vlhtrack_model::Network> = vlhtrack_tracker::Target<M>;
    /// The tracker of one target. See [`vlhtrack_tracker::Tracker`].
    pub type Tracker<M = vlhtrack_model::Network> = vlhtrack_tracker::Tracker<M>;
}
