//! The text files that accompany frames: boxes, descriptions and challenge attributes.

pub mod attributes;
mod box_columns;
pub mod boxes;
pub mod descriptions;
pub mod ground_truth;
