//! Trains the adapters, with both pretrained networks frozen. See `docs/training.md`.
//!
//! | Module | Trains | On |
//! |---|---|---|
//! | `text_alignment` | the band projection (LBSM) and the appearance projection | single frames and their descriptions |
//! | `network` | the fusion, LoRA and DTUM | rollouts of the tracker, with the encoder's features |
//! | `box_refiner` | the box correction and the confidence | new rollouts, made with the trained network |

mod augmentation;
mod box_refiner;
mod clip;
mod config;
mod data;
mod losses;
mod network;
mod optimiser;
mod phrases;
mod rollout;
mod tensor_io;
mod text_alignment;
mod trainer;
mod work_directory;

pub use config::{DataSources, TrainConfig};
pub use trainer::Trainer;

/// A callback that receives lines of progress.
pub type Log<'a> = &'a (dyn Fn(String) + Sync);

/// A named algorithm, so that a seed gives the same numbers on every platform.
type SeededRng = rand::rngs::Xoshiro256PlusPlus;
