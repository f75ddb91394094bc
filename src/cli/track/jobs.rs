//! Runs several sequences or targets at once.

use std::sync::Mutex;

/// Returns `run_job(index)` for each index below `count`, in order, with at most `thread_count` running at once.
///
/// These are not rayon's threads, because the kernels do not split their work when they are called from one.
pub fn run_jobs<R: Send>(count: usize, thread_count: usize, run_job: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = (0..count).map(|_| None).collect();
    let queue = Mutex::new(results.iter_mut().enumerate());
    let take_job = || queue.lock().expect("no job runs while the lock is held").next();
    let run_queue =
        || std::iter::from_fn(take_job).for_each(|(index, result)| *result = Some(run_job(index)));
    std::thread::scope(|scope| {
        for _ in 1..thread_count.min(count) {
            scope.spawn(run_queue);
        }
        run_queue();
    });
    results.into_iter().flatten().collect()
}
