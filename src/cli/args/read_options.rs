//! The flags that say how to decode a sequence's files.

use clap::builder::{RangedU64ValueParser, TypedValueParser};
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::cube::mosaic::MAX_PERIOD;
use vlhtrack_formats::{ReadOptions, StackMode, parse_axes, to_absolute_path};

use super::{build_enum_parser, build_sensor_parser};

const HEADING: &str = "Reading the files";

#[derive(Clone, clap::Args)]
pub struct ReadOptionArgs {
    /// The HOT camera that recorded the frames
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = build_sensor_parser())]
    sensor: Option<Sensor>,
    /// The side of the mosaic's cell (1: not a mosaic)
    #[arg(long, help_heading = HEADING, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=MAX_PERIOD as u64))]
    mosaic: Option<usize>,
    /// The variable that holds the frames, in a MAT, NPZ or HDF5 file
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    var: Option<String>,
    /// An array's axes in order: h for height, w for width, b for bands and t for frames, as in hwb, bhw or thwb
    #[arg(long, help_heading = HEADING, value_name = "ORDER", value_parser = parse_axes)]
    axes: Option<String>,
    /// What a directory's greyscale images are
    #[arg(long, help_heading = HEADING, ignore_case = true, value_parser = build_stack_parser())]
    stack: Option<StackMode>,
    /// The imec sensor's calibration file
    #[arg(long, help_heading = HEADING, value_name = "FILE", value_parser = to_absolute_path)]
    calibration: Option<String>,
    /// A frame taken with the lens covered, to subtract
    #[arg(long, help_heading = HEADING, value_name = "FILE", value_parser = to_absolute_path)]
    dark: Option<String>,
    /// A frame of a white surface, to divide by
    #[arg(long, help_heading = HEADING, value_name = "FILE", value_parser = to_absolute_path)]
    white: Option<String>,
    /// The centre of each band in nanometres, instead of what the files state or imply
    #[arg(long, help_heading = HEADING, value_name = "A,B,…", value_delimiter = ',')]
    wavelengths: Option<Vec<f32>>,
    /// A name for each band, for the spectra table and the project file
    #[arg(long, help_heading = HEADING, value_name = "A,B,…", value_delimiter = ',')]
    band_names: Option<Vec<String>>,
}

impl ReadOptionArgs {
    pub fn to_options(&self) -> ReadOptions {
        let Self { sensor, mosaic, var, axes, stack, calibration, dark, white, wavelengths, band_names } =
            self.clone();
        ReadOptions { sensor, mosaic, var, axes, stack, calibration, dark, white, wavelengths, band_names }
    }
}

fn build_stack_parser() -> impl TypedValueParser<Value = StackMode> {
    build_enum_parser([
        (StackMode::Frames, "frames", "Each is a frame"),
        (StackMode::Bands, "bands", "Each is a band"),
    ])
}
