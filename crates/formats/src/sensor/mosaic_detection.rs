//! Decides whether frames are snapshot mosaics, and from which sensor.

use ndarray::s;
use vlhtrack_core::cube::{Sensor, mosaic};
use vlhtrack_core::error::{AmbiguityCause, ChoiceLabel, FileError};
use vlhtrack_core::{Choice, Error, Result};

use super::period::{estimate_period, is_icon, is_large, is_smooth};
use crate::ReadOptions;
use crate::context::OpenContext;
use crate::decode::{RawFrame, SampleType};
use crate::discovery::SequenceLayout;

/// The height and width of an uncropped imec sensor.
const IMEC_SENSOR_SIZE: (usize, usize) = (1088, 2048);

/// How a stored frame holds its bands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BandLayout {
    /// One channel for each band.
    Channels,
    /// The mosaic of a HOT camera.
    Sensor(Sensor),
    /// A mosaic with this period, from any other camera.
    Mosaic(usize),
}

impl BandLayout {
    /// Returns the layout that `options` requests, if any.
    pub fn from_options(options: &ReadOptions) -> Result<Option<Self>> {
        match (options.sensor, options.mosaic) {
            (Some(sensor), Some(period)) if period != sensor.period() => Err(Error::Invalid(format!(
                "the {} sensor has a mosaic period of {}, not {period}",
                sensor.display_name(),
                sensor.period()
            ))),
            (Some(sensor), _) => Ok(Some(Self::Sensor(sensor))),
            (None, Some(1)) => Ok(Some(Self::Channels)),
            (None, Some(period)) => mosaic::check_period(period).map(|()| Some(Self::Mosaic(period))),
            (None, None) => Ok(None),
        }
    }

    /// Returns the layout that the pixels of `frame` show, if it is a mosaic.
    pub fn detect_mosaic(frame: &RawFrame) -> Option<Self> {
        let grey = frame.as_grey()?;
        let is_lossless = frame.sample_type == SampleType::U16Image && frame.channel_count() == 1;
        Some(match estimate_period(grey, is_lossless)? {
            4 if grey.slice(s![3..;4, 3..;4]).iter().all(|value| *value == 0.0) => {
                Self::Sensor(Sensor::Rednir)
            }
            4 => Self::Sensor(Sensor::Vis),
            5 => Self::Sensor(Sensor::Nir),
            // A few stripes or blocks are enough to give a small image a period.
            _ if !is_large(grey) => return None,
            period => Self::Mosaic(period),
        })
    }

    pub fn period(self) -> usize {
        match self {
            Self::Channels => 1,
            Self::Sensor(sensor) => sensor.period(),
            Self::Mosaic(period) => period,
        }
    }
}

/// Returns the layout that the options request, or else the one that `first_frame` and the directory names imply.
/// Errors name `path`.
pub fn resolve_band_layout(
    first_frame: &RawFrame,
    path: &str,
    layout: &SequenceLayout,
    context: &mut OpenContext,
) -> Result<BandLayout> {
    use BandLayout::{Channels, Mosaic};
    let requested = BandLayout::from_options(&context.options)?;
    let (detected, channel_count) = (BandLayout::detect_mosaic(first_frame), first_frame.channel_count());
    let is_mosaic = matches!(detected, Some(BandLayout::Sensor(_)))
        || requested.is_some_and(|requested| requested != Channels);
    let Some(grey) = first_frame.as_grey().filter(|_| channel_count == 1 || is_mosaic) else {
        if channel_count == 3 && (layout.is_named_hyperspectral || layout.is_named_preview) {
            context.warnings.push("these are colour images, not hyperspectral frames".into());
        }
        return match requested {
            Some(Mosaic(_)) => Err(Error::file(path, FileError::NotGreyscale { shape: first_frame.shape() })),
            _ => Ok(Channels),
        };
    };
    let fail = |cause| Err(Error::ambiguous(path, cause, list_choices(detected)));
    let (band_layout, evidence) = match (requested, layout.named_sensor, detected) {
        (Some(requested), ..) => (requested, None),
        (_, Some(sensor), Some(detected)) if !sensor.period().is_multiple_of(detected.period()) => {
            return fail(AmbiguityCause::SensorConflict { sensor, period: detected.period() });
        }
        (_, Some(sensor), _) if first_frame.sample_type != SampleType::U8 || detected.is_some() => {
            (BandLayout::Sensor(sensor), Some("the directory name".to_owned()))
        }
        (.., Some(Mosaic(period))) => return fail(AmbiguityCause::UnknownPeriod { period }),
        (.., Some(detected)) => {
            (detected, Some(format!("a pattern that repeats every {} pixels", detected.period())))
        }
        _ if !layout.is_named_hyperspectral && first_frame.sample_type != SampleType::U16Image => {
            (Channels, None)
        }
        _ if !layout.is_named_hyperspectral && (is_smooth(grey) || is_icon(grey)) => {
            let warning = "no mosaic pattern was detected, so the frames are read as greyscale photos; if they are \
                mosaics, specify the sensor";
            context.warnings.push(warning.into());
            (Channels, None)
        }
        _ => return fail(AmbiguityCause::NoMosaicPattern),
    };
    if let (BandLayout::Sensor(sensor), Some(evidence)) = (band_layout, evidence) {
        let name = sensor.display_name();
        context.inferred.push(format!("the frames are mosaics like the {name} sensor's, by {evidence}"));
        if grey.dim() == IMEC_SENSOR_SIZE {
            let warning = "the frames cover a whole imec sensor: without its calibration file, the band order and \
                the wavelengths may be wrong";
            context.warnings.push(warning.into());
        }
    }
    if let Some(BandLayout::Sensor(sensor)) = detected
        && ![BandLayout::Sensor(sensor), Mosaic(sensor.period())].contains(&band_layout)
    {
        let name = sensor.display_name();
        context
            .warnings
            .push(format!("the frames resemble the {name} sensor's mosaics, but are not read as such"));
    }
    Ok(band_layout)
}

/// Lists the `detected` period if no HOT camera has it, then each HOT camera, and then no mosaic.
fn list_choices(detected: Option<BandLayout>) -> impl Iterator<Item = Choice> {
    let other_period =
        detected.filter(|detected| matches!(detected, BandLayout::Mosaic(_))).map(BandLayout::period);
    let other = other_period.map(|period| {
        Choice::new(ChoiceLabel::Mosaic { sensor: None, period, band_count: period * period }, period)
    });
    let sensors = Sensor::ALL.map(|sensor| {
        let (period, band_count) = (sensor.period(), sensor.wavelengths_nm().len());
        Choice::new(ChoiceLabel::Mosaic { sensor: Some(sensor), period, band_count }, sensor.name())
    });
    other.into_iter().chain(sensors).chain([Choice::new(ChoiceLabel::NotMosaic, 1)])
}
