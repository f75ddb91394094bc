//! Times the network on one device, for a report that contains nothing about the user's files.

use std::fmt;
use std::sync::Arc;

use vlhtrack_core::Result;
use vlhtrack_kernels::{KernelTiming, get_thread_count, profile_kernels};
use vlhtrack_tracker::grounding::GroundingModel;
use vlhtrack_tracker::model::Model;
use web_time::{Duration, Instant};

use crate::{Network, Warmup};

/// A GPU has recorded the dispatches of a steady frame after this many frames.
const WARMUP_FRAME_COUNT: usize = 8;
/// A dispatch of this many threads fills a discrete GPU.
const LARGE_DISPATCH_THREADS: usize = 16_000;

/// Returns the median milliseconds of `operation`, which runs at least once and then until `duration` has passed.
async fn measure_median(duration: Duration, mut operation: impl AsyncFnMut() -> Result<()>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || start.elapsed() < duration {
        let run_start = Instant::now();
        operation().await?;
        times.push(1e3 * run_start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// Returns the median milliseconds of a network frame. It warms up for at most `duration`, and measures for as long.
pub async fn measure_frame(warmup: &mut Warmup, duration: Duration) -> Result<f64> {
    let start = Instant::now();
    for _ in 0..WARMUP_FRAME_COUNT {
        warmup.run_frame().await?;
        if start.elapsed() > duration {
            break;
        }
    }
    measure_median(duration, async || warmup.run_frame().await.map(drop)).await
}

/// The timings of one device. It displays as Markdown.
pub struct Report {
    frame_milliseconds: f64,
    /// `None` on a GPU.
    thread_count: Option<usize>,
    /// `None` unless the grounding model is loaded.
    grounding_milliseconds: Option<f64>,
    /// Empty on the CPU.
    kernels: Vec<KernelTiming>,
}

impl Report {
    /// Measures a network frame and, if its model is loaded, the encoding of a frame for grounding, each for `duration`.
    pub async fn measure(network: Arc<Network>, duration: Duration) -> Result<Self> {
        let mut warmup = Warmup::new(network.clone()).await?;
        let frame_milliseconds = measure_frame(&mut warmup, duration).await?;
        let (output, kernels) = profile_kernels(warmup.run_frame()).await;
        output?;
        let mut grounding_milliseconds = None;
        if let Some(grounding) = network.grounding() {
            let image = vec![[0.5; 3]; grounding.image_size().pow(2)];
            let encode = async || grounding.propose_objects(&image).await.map(drop);
            encode().await?;
            grounding_milliseconds = Some(measure_median(duration, encode).await?);
        }
        let thread_count = kernels.is_empty().then(get_thread_count);
        Ok(Self { frame_milliseconds, thread_count, grounding_milliseconds, kernels })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = self.frame_milliseconds;
        write!(formatter, "A network frame takes {milliseconds:.1} ms: {:.1} a second", 1e3 / milliseconds)?;
        match self.thread_count {
            Some(count) => write!(formatter, ", on {count} CPU thread(s).")?,
            None => write!(formatter, ".")?,
        }
        if let Some(milliseconds) = self.grounding_milliseconds {
            write!(formatter, "\nEncoding a frame for grounding takes {milliseconds:.0} ms.")?;
        }
        if self.kernels.is_empty() {
            return Ok(());
        }
        let count_multiply_adds = |min_thread_count: usize| {
            let kernels = self.kernels.iter().filter(|kernel| kernel.thread_count >= min_thread_count);
            kernels.map(|kernel| kernel.multiply_add_count).sum::<u64>() as f64
        };
        write!(
            formatter,
            "\nIt has {} dispatches, and {:.1} % of its arithmetic is in those of {LARGE_DISPATCH_THREADS} threads or more.\n\n\
             | Kernel, rows×columns×depth | Dispatches | Threads | GPU ms |\n|---|--:|--:|--:|",
            self.kernels.iter().map(|kernel| kernel.dispatch_count).sum::<usize>(),
            100.0 * count_multiply_adds(LARGE_DISPATCH_THREADS) / count_multiply_adds(0),
        )?;
        self.kernels.iter().try_for_each(
            |KernelTiming { label, dispatch_count, thread_count, milliseconds, .. }| {
                let time = milliseconds.map(|milliseconds| format!("{milliseconds:.3}")).unwrap_or_default();
                write!(formatter, "\n| {label} | {dispatch_count} | {thread_count} | {time} |")
            },
        )
    }
}
