//! The spectral signature: the target's materials over all bands, and where they occur in a frame.
//!
//! Three bands selected on the first frame cannot separate a look-alike that arrives later, so this uses all of them.

mod colour_model;
mod signature;
mod signature_map;
mod signature_view;
mod spectra;
mod whitened;

pub use colour_model::ColourModel;
pub use signature::Signature;
pub use signature_map::SignatureMap;
pub use signature_view::SignatureView;
pub use whitened::WhitenedSignature;
