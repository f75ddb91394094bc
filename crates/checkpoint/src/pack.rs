//! Converts a published checkpoint to the smaller file that the page downloads.

use safetensors::Dtype;
use vlhtrack_core::Result;

use crate::quantise::quantise_weights;
use crate::tensor_file::{SCALES_SUFFIX, TensorEntry, TensorFile, serialise};

/// Increment this whenever the output of [`pack`] changes, so that cached copies are not reused.
pub const PACK_VERSION: u32 = 3;

/// The name prefixes of the tensors that are never used: SAM 2.1's object pointers and mask prompts, BERT's pooler
/// and CLIP's whole-image embedding.
const UNUSED_PREFIXES: [&str; 12] = [
    "object_pointer_proj",
    "no_object_pointer",
    "temporal_positional_encoding_projection_layer",
    "occlusion_spatial_embedding_parameter",
    "mask_downsample.",
    "prompt_encoder.mask_embed",
    "pooler",
    "embeddings.position_ids",
    "owlvit.visual_projection",
    "owlvit.logit_scale",
    "owlvit.text_model.embeddings.position_ids",
    "owlvit.vision_model.embeddings.position_ids",
];
/// A matrix with fewer elements saves too few bytes to justify the quantisation error.
const MIN_QUANTISED_ELEMENTS: usize = 1 << 15;
/// A tensor with two or more axes and this many elements that is not quantised is stored as f16.
const MIN_HALVED_ELEMENTS: usize = 1 << 12;

/// Drops the unused tensors of the safetensors file `published`, and stores each large matrix as 8-bit levels with an
/// f32 scale for each row. Medium-sized tensors become f16.
pub fn pack(published: &[u8]) -> Result<Vec<u8>> {
    let file = TensorFile::parse(published)?;
    let mut entries = Vec::new();
    for name in file.names() {
        if UNUSED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }
        let view = file.get_view(&name)?;
        let shape = view.shape().to_vec();
        match shape[..] {
            [rows, columns] | [rows, columns, 1, 1] if rows * columns >= MIN_QUANTISED_ELEMENTS => {
                let matrix = file.read_matrix(&name)?;
                let mut levels = vec![0; matrix.len()];
                let scales: Vec<f32> = (matrix.as_slice().expect("the matrix is row-major").chunks(columns))
                    .zip(levels.chunks_mut(columns))
                    .map(|(row, levels)| quantise_weights(row, levels))
                    .collect();
                entries.push(TensorEntry::f32(&format!("{name}{SCALES_SUFFIX}"), &[rows], &scales));
                entries.push(TensorEntry {
                    name,
                    dtype: Dtype::I8,
                    shape,
                    bytes: bytemuck::cast_vec(levels),
                });
            }
            [_, _, ..] if shape.iter().product::<usize>() >= MIN_HALVED_ELEMENTS => {
                let matrix = file.read_matrix(&name)?;
                entries.push(TensorEntry::f16(
                    &name,
                    &shape,
                    matrix.as_slice().expect("the matrix is row-major"),
                ));
            }
            _ => entries.push(TensorEntry { name, dtype: view.dtype(), shape, bytes: view.data().to_vec() }),
        }
    }
    Ok(serialise(&entries))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_matrices_are_quantised_small_ones_kept_and_unused_ones_dropped() {
        let values: Vec<f32> = (0..MIN_QUANTISED_ELEMENTS).map(|index| (index as f32).sin()).collect();
        let published = serialise(&[
            TensorEntry::f32("large", &[256, 128, 1, 1], &values),
            TensorEntry::f32("small", &[2, 2], &values[..4]),
            TensorEntry::f32("pooler.weight", &[2, 2], &values[..4]),
        ]);
        let packed = pack(&published).unwrap();
        assert!(packed.len() < published.len() / 3);

        let file = TensorFile::parse(&packed).unwrap();
        assert_eq!(file.names(), ["large", "large.scales", "small"]);
        assert_eq!(file.read_matrix("small").unwrap().as_slice().unwrap(), &values[..4]);
        let large = file.read_matrix("large").unwrap();
        assert_eq!(large.dim(), (256, 128));
        assert!(large.iter().zip(&values).all(|(actual, expected)| (actual - expected).abs() < 0.006));
    }
}
