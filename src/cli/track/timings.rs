//! The table that `track --timings` prints.

use std::time::Duration;

use vlhtrack_tracker::StageTimings;

#[derive(Default)]
pub struct TimingReport {
    frames: Vec<StageTimings>,
    /// Wall-clock time. It is less than the sum of the stages, because frames are decoded on another thread.
    pub elapsed: Duration,
}

impl TimingReport {
    pub fn record_frame(&mut self, decode_time: Duration, mut timings: StageTimings) {
        timings.0.insert(0, ("decode", decode_time.as_secs_f64() * 1e3));
        self.frames.push(timings);
    }

    /// Formats each stage's median time over the frames on which it ran, and the mean time of a frame.
    pub fn format_table(&self) -> String {
        let samples = self.frames.iter().flat_map(|frame| &frame.0);
        // `totals` lists each stage once, in order of first appearance.
        let mut totals = StageTimings::default();
        samples.clone().for_each(|(stage, ms)| totals.add(stage, *ms));
        let mut table = "stage      median ms  frames\n".to_owned();
        for (stage, _) in &totals.0 {
            let mut times: Vec<f64> =
                samples.clone().filter(|(name, _)| name == stage).map(|(_, ms)| *ms).collect();
            times.sort_by(f64::total_cmp);
            table += &format!("{stage:10} {:9.1}  {:6}\n", times[times.len() / 2], times.len());
        }
        let mean_ms = 1e3 * self.elapsed.as_secs_f64() / self.frames.len().max(1) as f64;
        table + &format!("mean frame {mean_ms:9.1}  {:6}", self.frames.len())
    }
}
