//! Tests of the adapters that need no pretrained model.

mod dtum;
mod file;
