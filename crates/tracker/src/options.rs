//! The user's choices for one run.

use serde::{Deserialize, Serialize};
use vlhtrack_core::{Error, Result};

use crate::model::TemplateUpdate;

/// How often the model runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// On every frame.
    #[default]
    Full,
    /// Every few frames, and whenever the correlation filter is unreliable.
    Fast,
}

/// A module that can be disabled for an ablation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Module {
    /// Without it, only false colour is used.
    Spectral,
    /// Without it, no model of the whole spectrum is used, but LBSM's three bands are.
    Signature,
    /// Without it, the three candidate bands of highest score are selected, and nothing is modulated.
    Language,
    /// Without it, only the first template is used.
    Dtum,
    /// Without it, the template is a plain running average.
    Mamba,
}

/// The defaults are full mode with every module enabled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "TrackOptions"))]
#[serde(default)]
pub struct Options {
    /// How often the model runs.
    pub mode: Mode,
    /// The disabled modules.
    pub without: Vec<Module>,
    /// Three band indices that replace LBSM's selection.
    pub bands: Option<[usize; 3]>,
    /// The fraction of the previous template that each DTUM step keeps. Overrides `template.alpha` (0.7).
    pub alpha: Option<f32>,
}

impl Options {
    pub(crate) fn is_enabled(&self, module: Module) -> bool {
        !self.without.contains(&module)
    }

    /// Returns the template update that these options select. Fails if `alpha` is outside `0..=1`.
    pub(crate) fn select_template_update(&self, default_alpha: f32) -> Result<TemplateUpdate> {
        let alpha = self.alpha.unwrap_or(default_alpha);
        if !(0.0..=1.0).contains(&alpha) {
            return Err(Error::Invalid(format!("alpha must be from 0 to 1, got {alpha}")));
        }
        Ok(match (self.is_enabled(Module::Dtum), self.is_enabled(Module::Mamba)) {
            (false, _) => TemplateUpdate::Fixed,
            (true, false) => TemplateUpdate::RunningAverage { alpha },
            (true, true) => TemplateUpdate::Mamba { alpha },
        })
    }
}
