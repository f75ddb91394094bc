//! Every tuned value of the tracker, with its default and its valid range.
//!
//! A target's *side* is the square root of its box's area. A *rate* is the fraction of the way that a running mean
//! moves on each update. A *size distance* is `|ln(w₁/w₂)| + |ln(h₁/h₂)|`.

mod grounding;
mod localise;
mod motion;
mod policy;
mod preprocess;
mod section;
mod spectral;

pub use grounding::GroundingConfig;
pub use localise::{DetectionConfig, MaskConfig, PointPromptConfig, SplitConfig, TemplateConfig};
pub use motion::{CameraConfig, FilterConfig, MotionConfig};
pub use policy::{BoxFusionConfig, ConfirmationConfig, FrameEntryConfig, RedetectionConfig, ScheduleConfig};
pub use preprocess::{PreprocessConfig, RepairConfig};
pub use spectral::{BandConfig, ColourConfig, SpectralConfig, WhitenedConfig};

use serde::{Deserialize, Serialize};
use vlhtrack_core::{Error, Result};

use section::Parameter;

const TOML_HEADER: &str = "\
# vlhtrack's tracker configuration. Every key is optional, and its valid range follows its value.
# A target's side is the square root of its box's area.
# A rate is the fraction of the way that a running mean moves on each update.
# A size distance is |ln(w1/w2)| + |ln(h1/h2)|.
";

pub(crate) struct Section {
    pub name: &'static str,
    documentation: &'static [&'static str],
    pub parameters: Vec<Parameter>,
}

macro_rules! tracker_config {
    ($($name:ident: $section:ident,)+) => {
        /// The tracker's parameters. When deserialised, a missing key has its default and an unknown key is an error.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct TrackerConfig {
            $(#[doc = concat!("See [`", stringify!($section), "`].")] pub $name: $section,)+
        }

        impl TrackerConfig {
            pub(crate) fn list_sections(&self) -> Vec<Section> {
                vec![$(Section {
                    name: stringify!($name),
                    documentation: $section::DOCUMENTATION,
                    parameters: self.$name.list_parameters(),
                }),+]
            }
        }
    };
}

tracker_config! {
    repair: RepairConfig,
    preprocess: PreprocessConfig,
    bands: BandConfig,
    spectral: SpectralConfig,
    whitened: WhitenedConfig,
    colour: ColourConfig,
    filter: FilterConfig,
    motion: MotionConfig,
    camera: CameraConfig,
    schedule: ScheduleConfig,
    mask: MaskConfig,
    detection: DetectionConfig,
    confirmation: ConfirmationConfig,
    redetection: RedetectionConfig,
    box_fusion: BoxFusionConfig,
    frame_entry: FrameEntryConfig,
    template: TemplateConfig,
    split: SplitConfig,
    point_prompt: PointPromptConfig,
    grounding: GroundingConfig,
}

impl TrackerConfig {
    /// Fails, naming the key, if a value is outside its range.
    pub fn validate(&self) -> Result<()> {
        for section in self.list_sections() {
            for Parameter { name, value, literal, range, .. } in section.parameters {
                // Compared as f32, so that an f32 field can equal a bound that f32 cannot represent exactly.
                let (min, max) = range.into_inner();
                if !(min as f32..=max as f32).contains(&(value as f32)) {
                    let key = format!("{}.{name}", section.name);
                    return Err(Error::Invalid(format!("{key} must be from {min} to {max}, got {literal}")));
                }
            }
        }
        Ok(())
    }

    /// Returns every key as TOML, with its documentation and range in comments.
    pub fn to_documented_toml(&self) -> String {
        let format_comment =
            |lines: &[&str]| lines.iter().map(|line| format!("#{line}\n")).collect::<String>();
        let mut toml = TOML_HEADER.to_owned();
        for section in self.list_sections() {
            toml += &format!("\n{}[{}]\n", format_comment(section.documentation), section.name);
            for Parameter { name, documentation, literal, range, .. } in section.parameters {
                let (comment, (min, max)) = (format_comment(documentation), range.into_inner());
                toml += &format!("{comment}{name} = {literal}  # {min} to {max}\n");
            }
        }
        toml
    }
}
