//! Dispatches shaders so that a steady frame creates no buffer and no bind group.
//!
//! Each output takes the first free buffer of its size, so every frame binds the same few buffers. A dispatch that
//! recurs with the same buffers is recorded as a CubeCL graph, which holds its bind group, and is then replayed. It
//! stays on CubeCL's stream, in order with burn's own operations.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use burn::tensor::{Bytes, Device, Tensor};
use burn_cubecl::CubeBackend;
use burn_cubecl::cubecl::client::{Client, Graph};
use burn_cubecl::cubecl::prelude::CubeCount;
use burn_cubecl::cubecl::server::{Handle, KernelArguments};
use burn_cubecl::tensor::CubeTensor;
use cubecl_environment::stream::{StreamPolicy, set_policy};

use super::profiler;
use super::source::ShaderSource;

/// The caches are emptied at this many entries. A frame has about 200 dispatches.
const MAX_CACHED_DISPATCHES: usize = 8192;

/// A shader, and the ID and the offset of each of its buffers. An ID is never reused.
type DispatchKey = (ShaderSource, Vec<(usize, Option<u64>)>);

#[derive(Default)]
struct Caches {
    /// By element count. A buffer is free if this is its only handle.
    buffers: HashMap<usize, Vec<Handle>>,
    /// `None` for a dispatch that has run only once.
    graphs: HashMap<DispatchKey, Option<Graph>>,
    /// A tensor on each device, from which its client is taken.
    prototypes: Vec<(Device, CubeTensor)>,
}

fn lock_caches() -> MutexGuard<'static, Caches> {
    static CACHES: LazyLock<Mutex<Caches>> = LazyLock::new(Mutex::default);
    CACHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Puts every thread's GPU work on one stream. Call it before a GPU is opened: CubeCL does not order a replay with
/// the work of other streams.
pub fn use_single_stream() {
    set_policy(StreamPolicy::Single);
}

pub fn release_caches() {
    *lock_caches() = Caches::default();
}

pub fn to_primitive<const D: usize>(tensor: &Tensor<D>) -> CubeTensor {
    tensor.clone().try_into_primitive::<CubeBackend>().expect("the tensor is on the GPU")
}

/// Returns an uninitialised, contiguous matrix with the device and the type of `prototype`.
pub fn allocate_matrix(prototype: &CubeTensor, shape: [usize; 2]) -> CubeTensor {
    let CubeTensor { client, device, dtype, .. } = prototype;
    let (mut caches, length) = (lock_caches(), shape[0] * shape[1]);
    let buffers = caches.buffers.entry(length).or_default();
    let handle = match buffers.iter().find(|handle| handle.can_mut() && handle.service == client.service_id())
    {
        Some(handle) => handle.clone(),
        None => buffers.push_mut(client.empty(length * dtype.size())).clone(),
    };
    CubeTensor::new_contiguous(client.clone(), device.clone(), shape.into(), handle, *dtype)
}

pub fn upload_input(values: Vec<f32>, shape: [usize; 2], device: &Device) -> Tensor<2> {
    assert_eq!(values.len(), shape[0] * shape[1]);
    let prototype = {
        let prototypes = &mut lock_caches().prototypes;
        match prototypes.iter().find(|(other, _)| other == device) {
            Some((_, prototype)) => prototype.clone(),
            None => prototypes
                .push_mut((device.clone(), to_primitive(&Tensor::<1>::empty([1], device))))
                .1
                .clone(),
        }
    };
    let matrix = allocate_matrix(&prototype, shape);
    matrix.client.write(&matrix.handle, Bytes::from_elems(values));
    Tensor::from_primitive::<CubeBackend>(matrix)
}

/// Dispatches `source` with `buffers`, in binding order.
pub fn launch_shader(client: &Client, source: ShaderSource, buffers: &[Handle]) {
    let launch = |source: &ShaderSource| {
        let [x, y, z] = source.workgroup_counts.map(|count| count as u32);
        let bindings = buffers.iter().map(|handle| handle.clone().binding()).collect();
        client.launch(
            Box::new(source.clone()),
            CubeCount::Static(x, y, z),
            KernelArguments::new().with_buffers(bindings),
        );
    };
    // The lock also keeps other threads' dispatches out of a recording.
    let mut caches = lock_caches();
    if profiler::try_measure(client, &source, || launch(&source)) {
        return;
    }
    if caches.graphs.len() >= MAX_CACHED_DISPATCHES {
        *caches = Caches::default();
    }
    let ids =
        buffers.iter().map(|handle| (handle.memory.descriptor().id.value, handle.offset_start)).collect();
    match caches.graphs.entry((source, ids)) {
        Entry::Vacant(entry) => {
            launch(&entry.key().0);
            entry.insert(None);
        }
        Entry::Occupied(mut entry) => {
            if entry.get().is_none() && client.graph_prepare().and_then(|()| client.start_capture()).is_ok() {
                launch(&entry.key().0);
                *entry.get_mut() = client.stop_capture().ok();
            }
            // SAFETY: the graph binds exactly `buffers`, which are alive, and all work is on one stream.
            if entry.get().as_ref().is_none_or(|graph| unsafe { graph.replay() }.is_err()) {
                launch(&entry.key().0);
            }
        }
    }
}
