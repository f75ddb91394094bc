//! Wall time of each stage of a frame.

use web_time::Instant;

/// Milliseconds by stage, in order of first use. A GPU runs asynchronously, so its time is counted in the stage
/// that reads its results back, `search`.
#[derive(Clone, Debug, Default)]
pub struct StageTimings(pub Vec<(&'static str, f64)>);

impl StageTimings {
    /// Adds `milliseconds` to the total of `stage`.
    pub fn add(&mut self, stage: &'static str, milliseconds: f64) {
        match self.0.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += milliseconds,
            None => self.0.push((stage, milliseconds)),
        }
    }
}

pub(crate) struct StageTimer {
    stage_start: Instant,
    pub timings: StageTimings,
}

impl StageTimer {
    pub fn start() -> Self {
        Self { stage_start: Instant::now(), timings: StageTimings::default() }
    }

    /// Attributes the time since the previous call to `stage`.
    pub fn end_stage(&mut self, stage: &'static str) {
        let now = Instant::now();
        self.timings.add(stage, (now - std::mem::replace(&mut self.stage_start, now)).as_secs_f64() * 1e3);
    }
}
