//! Masks and annotated frames, as PNG files.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use vlhtrack_core::cube::FalseColour;
use vlhtrack_core::{Rect, Result};

use crate::format::{WriteFile, format_image_name};
use crate::{FrameKind, FrameRecord, FrameSource, Project};

/// The page's colours, which are distinguishable under every common colour vision deficiency.
const TARGET_COLOURS: [[u8; 3]; 5] =
    [[255, 176, 0], [238, 85, 85], [255, 255, 238], [136, 119, 255], [170, 255, 136]];
const MASK_OPACITY: f32 = 0.35;
/// A box's outline is one pixel wider for each multiple of this in the frame's longer side.
const PIXELS_PER_LINE_WIDTH: usize = 500;

fn encode_png(project: &Project, pixels: &[u8], colour_type: ExtendedColorType) -> Vec<u8> {
    let ([width, height], mut png) =
        ([project.sequence.width, project.sequence.height].map(|side| side as u32), Vec::new());
    PngEncoder::new(&mut png)
        .write_image(pixels, width, height, colour_type)
        .expect("the pixels fill the frame");
    png
}

/// Writes `target-ID/NUMBER.png` for each mask: 255 on the target and 0 elsewhere.
pub fn write_masks(project: &Project, write_file: WriteFile) -> Result<()> {
    for target in &project.targets {
        for record in &target.frames {
            let Some(mask) = &record.mask else { continue };
            let pixels = mask.render_pixels(project.sequence.width, project.sequence.height);
            let levels: Vec<u8> = pixels.into_iter().map(|is_set| 255 * u8::from(is_set)).collect();
            let path = format!("target-{}/{}", target.id, format_image_name(project, record.frame));
            write_file(&path, &encode_png(project, &levels, ExtendedColorType::L8))?;
        }
    }
    Ok(())
}

/// Writes each frame that has a box, in false colour. A lost target's box is dotted.
pub fn write_frames(project: &Project, source: &dyn FrameSource, write_file: WriteFile) -> Result<()> {
    let false_colour = FalseColour::new(&source.read_frame(1)?);
    for number in 1..=project.sequence.frames {
        if project.list_results(number).all(|(.., record)| record.kind == FrameKind::Skipped) {
            continue;
        }
        let mut rgba = false_colour.render_rgba(&source.read_frame(number)?);
        for (_, target, record) in project.list_results(number) {
            let colour = TARGET_COLOURS[(target.id - 1) % TARGET_COLOURS.len()];
            draw_result(rgba.as_chunks_mut().0, project.sequence.width, record, colour);
        }
        write_file(
            &format_image_name(project, number),
            &encode_png(project, &rgba, ExtendedColorType::Rgba8),
        )?;
    }
    Ok(())
}

fn draw_result(pixels: &mut [[u8; 4]], width: usize, record: &FrameRecord, colour: [u8; 3]) {
    let height = pixels.len() / width;
    let line_width = 1 + width.max(height) / PIXELS_PER_LINE_WIDTH;
    let interior = Rect::from_centre(
        record.rect.centre(),
        record.rect.size().map(|side| side - 2.0 * line_width as f64),
    );
    let mask = record.mask.as_ref().filter(|_| !record.lost).map(|mask| mask.render_pixels(width, height));
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let [x, y] = [index % width, index / width];
        let point = [x as f64 + 0.5, y as f64 + 0.5];
        let is_gap = record.lost && ((x + y) / (2 * line_width)).is_multiple_of(2);
        let opacity = match &mask {
            _ if record.rect.contains(point) && !interior.contains(point) && !is_gap => 1.0,
            Some(mask) if mask[index] => MASK_OPACITY,
            _ => continue,
        };
        for (level, target) in pixel.iter_mut().zip(colour) {
            *level = ((1.0 - opacity) * f32::from(*level) + opacity * f32::from(target)).round() as u8;
        }
    }
}
