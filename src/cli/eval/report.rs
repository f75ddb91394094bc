//! Writes a comparison's tables and plots.

use std::path::Path;

use anyhow::{Context, Result};
use resvg::{tiny_skia, usvg};
use vlhtrack_core::atomic_file::write_atomically;
use vlhtrack_export::comparison::{Comparison, TableFormat};

/// A PNG's pixels for each unit of the SVG.
const PNG_SCALE: f32 = 2.5;

/// Writes `scores.EXTENSION`, and each plot as SVG and PNG.
pub fn write_report(comparison: &Comparison, directory: &Path) -> Result<()> {
    let write_file = |name: String, bytes: &[u8]| write_atomically(&directory.join(name), bytes);
    for (format, extension) in TableFormat::ALL {
        write_file(format!("scores.{extension}"), comparison.format_table(format).as_bytes())?;
    }
    let fonts = usvg::FontdbResolver::new(|| {
        let mut database = usvg::fontdb::Database::new();
        database.load_font_data(dejavu::sans::regular().to_vec());
        // For names in scripts that DejaVu lacks.
        database.load_system_fonts();
        database
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    for (stem, svg) in comparison.list_plots() {
        write_file(format!("{stem}.svg"), svg.as_bytes())?;
        write_file(format!("{stem}.png"), &render_png(&svg, &resolvers)?)?;
    }
    Ok(())
}

fn render_png(svg: &str, resolvers: &usvg::Resolvers) -> Result<Vec<u8>> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), resolvers)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * PNG_SCALE) as u32);
    let mut pixmap = tiny_skia::Pixmap::new(width, height).context("the plot is too large")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE), &mut pixmap.as_mut());
    Ok(pixmap.encode_png()?)
}
