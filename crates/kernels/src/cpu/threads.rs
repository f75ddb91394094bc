//! Splits an operation's output rows among a pool of threads. A row's values do not depend on the split.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

/// Each thread streams all of a layer's weights for its few rows, so more threads than this gain little.
pub const MAX_THREAD_COUNT: usize = 8;
/// An operation with fewer multiply-adds ends before another thread has woken.
const MIN_PARALLEL_COST: usize = 2_000_000;

/// The cost of a multiply-add in f32, relative to one in the integer kernel.
pub const FLOAT_COST: usize = 4;

/// A waiting thread polls this many times, for a few hundred microseconds, before it sleeps. Waking a thread can take
/// as long as a whole operation.
const MAX_POLL_COUNT: usize = 10_000;

/// The number of calls to [`run_in_pool`] that are in progress.
static BATCH_COUNT: AtomicUsize = AtomicUsize::new(0);
static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();

/// Makes the kernels use `pool`, or only their caller's thread. Returns false, and changes nothing, after an earlier
/// call or once a kernel has run. By default there is a thread for each core, up to [`MAX_THREAD_COUNT`].
pub fn set_thread_pool(pool: Option<ThreadPool>) -> bool {
    POOL.set(pool).is_ok()
}

/// Returns a pool of `thread_count` threads. Returns `None` if that is 1, or if no thread can be spawned.
pub fn build_thread_pool(thread_count: usize) -> Option<ThreadPool> {
    (thread_count > 1).then(|| ThreadPoolBuilder::new().num_threads(thread_count).build().ok())?
}

/// Returns `None` on a thread of another rayon pool. Its cores are in use already, and while it waited it would start
/// another of its own pool's jobs, possibly with a lock held.
fn get_pool() -> Option<&'static ThreadPool> {
    let count_cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let pool = POOL.get_or_init(|| build_thread_pool(count_cores().min(MAX_THREAD_COUNT))).as_ref()?;
    (pool.current_thread_index().is_some() || rayon::current_thread_index().is_none()).then_some(pool)
}

/// Returns the number of threads among which an operation that is called from this thread can be split.
pub fn get_thread_count() -> usize {
    get_pool().map_or(1, ThreadPool::current_num_threads)
}

/// Runs `operations` on a thread of the pool, while the other threads poll for their share of each.
pub fn run_in_pool<R: Send>(operations: impl FnOnce() -> R + Send) -> R {
    let Some(pool) = get_pool() else { return operations() };
    let is_done = AtomicBool::new(false);
    pool.scope(|scope| {
        let (owner, is_done) = (rayon::current_thread_index(), &is_done);
        if BATCH_COUNT.fetch_add(1, Relaxed) == 0 {
            for _ in 1..pool.current_num_threads() {
                // With several batches every thread has work, and a poller could be suspending another batch's owner.
                let should_poll = move || !is_done.load(Relaxed) && BATCH_COUNT.load(Relaxed) == 1;
                scope.spawn(move |_| {
                    run_pending_jobs(|| rayon::current_thread_index() != owner && should_poll())
                });
            }
        }
        let output = operations();
        is_done.store(true, Relaxed);
        BATCH_COUNT.fetch_sub(1, Relaxed);
        output
    })
}

/// Runs the pool's jobs as they appear, until `should_poll` is false or none has appeared for a long time.
fn run_pending_jobs(should_poll: impl Fn() -> bool) {
    let mut idle_count = 0;
    while should_poll() && idle_count < 10 * MAX_POLL_COUNT {
        idle_count = if rayon::yield_now() == Some(Yield::Executed) { 0 } else { idle_count + 1 };
    }
}

/// Calls `run_task` for each of `tasks`, on the calling thread and on those of `pool` that are free.
fn share_tasks<T>(
    pool: &ThreadPool,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    run_task: impl Fn(T) + Sync,
) {
    let helper_count = pool.current_num_threads().min(tasks.len()) - 1;
    let (queue, running_count) = (Mutex::new(tasks), AtomicUsize::new(0));
    let take_task = || queue.lock().expect("no task runs while the lock is held").next();
    let run_queue = || std::iter::from_fn(take_task).for_each(&run_task);
    pool.scope(|scope| {
        for _ in 0..helper_count {
            scope.spawn(|_| {
                running_count.fetch_add(1, Relaxed);
                run_queue();
                running_count.fetch_sub(1, Relaxed);
            });
        }
        run_queue();
        (0..MAX_POLL_COUNT).take_while(|_| running_count.load(Relaxed) > 0).for_each(|_| pause_thread());
    });
}

/// Takes some tens of nanoseconds. WebAssembly has no pause instruction.
fn pause_thread() {
    (0..64).for_each(|index| _ = std::hint::black_box(index));
}

/// How an operation's output may be divided into blocks of rows.
pub struct RowSplit {
    /// A block's row count is a multiple of this, except for the last block.
    pub row_multiple: usize,
    /// The largest efficient row count of a block.
    pub max_rows: usize,
    /// The multiply-adds of one output value, scaled to the speed of the integer kernel.
    pub value_cost: usize,
}

/// Returns a row-major matrix. `fill_block` receives the index of a block's first row, and its values as zeros.
pub fn fill_blocks(
    [row_count, column_count]: [usize; 2],
    split: RowSplit,
    fill_block: impl Fn(usize, &mut [f32]) + Sync,
) -> Vec<f32> {
    let length = row_count * column_count;
    let is_large = length.saturating_mul(split.value_cost) >= MIN_PARALLEL_COST;
    let pool = get_pool().filter(|_| is_large);
    let thread_count = pool.map_or(1, ThreadPool::current_num_threads);
    let block_count = row_count.div_ceil(split.max_rows).next_multiple_of(thread_count).max(1);
    let block_rows = row_count.div_ceil(block_count).next_multiple_of(split.row_multiple);
    let mut values = Vec::with_capacity(length);
    // Zeroing a block only now leaves it in the cache of the thread that writes it.
    let run_block = |(index, block): (usize, &mut [MaybeUninit<f32>])| {
        block.fill(MaybeUninit::new(0.0));
        // SAFETY: the line above has initialised the block.
        fill_block(index * block_rows, unsafe { block.assume_init_mut() });
    };
    let (output, block_length) =
        (&mut values.spare_capacity_mut()[..length], (block_rows * column_count).max(1));
    let blocks = output.chunks_mut(block_length).enumerate();
    match pool {
        Some(pool) if blocks.len() > 1 => share_tasks(pool, blocks, run_block),
        _ => blocks.for_each(run_block),
    }
    // SAFETY: the blocks cover `length` values, and `run_block` has initialised each.
    unsafe { values.set_len(length) };
    values
}
