//! SAM 2.1's image encoder: the Hiera-tiny backbone and its feature pyramid.

use burn::tensor::module::interpolate;
use burn::tensor::ops::{InterpolateMode, InterpolateOptions};
use burn::tensor::{Device, Tensor};
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, ColumnSlice, FusedOps, Norm, add, attention, max_pool, upload_input};

use super::{CROP_SIZE, MASK_SIZE};
use crate::nn::{Affine, Convolution, ConvolutionShape, Linear, Mlp, load_layer_norm};
use crate::weights::Weights;
use crate::z_order::{list_z_order_coordinates, upload_indices, z_order_from_row_major};

const PIXEL_MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const PIXEL_STD: [f32; 3] = [0.229, 0.224, 0.225];
const PATCH_SHAPE: ConvolutionShape = ConvolutionShape { kernel_size: 7, stride: 4, padding: 3 };
const BLOCK_COUNT: usize = 12;
const HEAD_DIM: usize = 96;
/// The index of the last block of each stage.
const STAGE_ENDS: [usize; 4] = [0, 2, 9, 11];
/// Earlier blocks attend within each of `WINDOW_COUNT` windows. From this block on, one window covers the crop.
const FIRST_GLOBAL_BLOCK: usize = 4;
const WINDOW_COUNT: usize = 7 * 7;

/// The encoding of one crop. Tokens are in Z-order.
#[derive(Clone)]
pub struct Features {
    /// The image embedding: `[14², 256]`.
    pub tokens: Tensor<2>,
    /// The skip connections of the mask decoder's two upscaling steps: `[28², 64]` and `[56², 32]`.
    pub high_resolution: [Tensor<2>; 2],
}

pub struct ImageEncoder {
    patch_embedding: Convolution,
    position_embedding: Tensor<2>,
    blocks: Vec<MultiScaleBlock>,
    /// The feature pyramid's lateral projection of each stage, from the finest to the coarsest.
    laterals: [Linear; 4],
}

impl ImageEncoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        let backbone = weights.scope("vision_encoder.backbone");
        let read_neck = |index: usize| Affine::read(weights, &format!("vision_encoder.neck.convs.{index}"));
        // Each of the two fine levels feeds only a second 1 × 1 convolution, so the pair merges into one layer.
        let laterals = [
            read_neck(3)?.then(&Affine::read(weights, "mask_decoder.conv_s0")?),
            read_neck(2)?.then(&Affine::read(weights, "mask_decoder.conv_s1")?),
            read_neck(1)?,
            read_neck(0)?,
        ];
        Ok(Self {
            patch_embedding: Convolution::load(
                &backbone.scope("patch_embed.projection").unquantised(),
                PATCH_SHAPE,
                CROP_SIZE,
                &list_z_order_coordinates(MASK_SIZE),
            )?,
            position_embedding: load_position_embedding(&backbone)?,
            blocks: backbone.load_list("blocks", BLOCK_COUNT, MultiScaleBlock::load)?,
            laterals: laterals.map(|lateral| Linear::from_affine(weights, &lateral)),
        })
    }

    /// Returns the output of each of the backbone's four stages.
    pub fn forward_backbone(&self, image: &[[f32; 3]], device: &Device) -> Vec<Tensor<2>> {
        let standardise =
            |rgb: &[f32; 3]| -> [f32; 3] { std::array::from_fn(|c| (rgb[c] - PIXEL_MEAN[c]) / PIXEL_STD[c]) };
        let pixels = image.iter().map(standardise).collect::<Vec<_>>().into_flattened();
        let mut x = (self.patch_embedding).forward(
            &upload_input(pixels, [CROP_SIZE * CROP_SIZE, 3], device),
            Some(&self.position_embedding),
        );
        let mut stages = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            x = block.forward(&x);
            if STAGE_ENDS.contains(&index) {
                stages.push(x.clone());
            }
        }
        stages
    }

    /// Encodes a row-major `CROP_SIZE²` RGB `image` with values in `0..=1`.
    pub fn forward(&self, image: &[[f32; 3]], device: &Device) -> Features {
        let stages = self.forward_backbone(image, device);
        let project = |stage: usize| self.laterals[stage].forward(&stages[stage]);
        // In Z-order, each coarse token covers four consecutive fine ones.
        Features { tokens: add(&project(2), &project(3)), high_resolution: [project(1), project(0)] }
    }
}

/// Returns Hiera's position embedding in Z-order: the 7 × 7 global embedding, interpolated over the crop, plus the
/// 8 × 8 window embedding, tiled. It is computed once, on the CPU.
fn load_position_embedding(backbone: &Weights) -> Result<Tensor<2>> {
    let host = backbone.on_cpu();
    let options = InterpolateOptions::new(InterpolateMode::Bicubic)
        .with_align_corners(false)
        .with_output_size([MASK_SIZE; 2]);
    let global = interpolate(host.load_tensor("pos_embed", [1, -1, 7, 7])?, options);
    let tiled =
        host.load_tensor("pos_embed_window", [1, -1, 8, 8])?.repeat(&[1, 1, MASK_SIZE / 8, MASK_SIZE / 8]);
    let row_major = (global + tiled).reshape([-1, (MASK_SIZE * MASK_SIZE) as i64]).transpose();
    let reordered = row_major.select(0, upload_indices(z_order_from_row_major(MASK_SIZE), &host.device));
    Ok(Tensor::from_data(reordered.into_data(), &backbone.device))
}

struct MultiScaleBlock {
    norm1: Norm,
    /// True for the first block of each stage after the first. It halves the grid and doubles the channels.
    pools_queries: bool,
    /// Outputs the shortcut if `pools_queries`, and then the queries, the keys and the values.
    input_projection: Linear,
    output_projection: Linear,
    norm2: Norm,
    mlp: Mlp,
    window_count: usize,
}

impl MultiScaleBlock {
    fn load(weights: &Weights, index: usize) -> Result<Self> {
        let pools_queries = weights.contains("proj.weight");
        let names = ["proj", "attn.qkv"].into_iter().skip(usize::from(!pools_queries));
        let projections = names.map(|name| Affine::read(weights, name)).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            norm1: load_layer_norm(weights, "layer_norm1", 1e-6)?,
            pools_queries,
            input_projection: Linear::from_affine(weights, &Affine::concatenate_outputs(&projections)),
            output_projection: Linear::load(weights, "attn.proj")?,
            norm2: load_layer_norm(weights, "layer_norm2", 1e-6)?,
            mlp: Mlp::load(weights, ["mlp.proj_in", "mlp.proj_out"], Activation::Gelu)?,
            window_count: if index < FIRST_GLOBAL_BLOCK { WINDOW_COUNT } else { 1 },
        })
    }

    fn forward(&self, x: &Tensor<2>) -> Tensor<2> {
        let projected = self
            .input_projection
            .forward_fused(x, FusedOps { norm: Some(&self.norm1), ..FusedOps::default() });
        let chunk_count = 3 + usize::from(self.pools_queries);
        let get_chunk = |index| ColumnSlice::chunk(&projected, index, chunk_count);
        let [query, key, value] = [3, 2, 1].map(|from_end| get_chunk(chunk_count - from_end));
        let pooled = self.pools_queries.then(|| [get_chunk(0), query].map(max_pool));
        let (shortcut, query) = pooled.as_ref().map_or((x, query), |[x, query]| (x, ColumnSlice::all(query)));
        let attended = attention([query, key, value], key.width / HEAD_DIM, self.window_count);
        self.mlp.forward(&self.output_projection.forward_residual(&attended, shortcut), Some(&self.norm2))
    }
}
