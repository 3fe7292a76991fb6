//! The census: steps until a layer is empty, with checkpoints if there is a work folder.

use std::path::Path;

use super::{checkpoints, expand::BucketSearch, fingerprint::fingerprint, keyed::Keyed};
use crate::{
    Packed, Shape, StopReason,
    buckets::{backend::Backend, in_memory::MemoryBackend, partition::Partition},
    search::Problem,
    storage::{
        Storage,
        halt::Halt,
        identity::Identity,
        peers::{Peers, SingleProcess},
    },
};

/// Pushes the size of each finished layer.
pub(crate) fn census<S: Packed + Sync>(
    problem: Problem<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    count(&problem, &SingleProcess, None, sizes).map_err(Halt::in_memory)
}

/// [`census`], on disk or across machines.
pub(crate) fn census_in<S: Packed + Sync>(
    problem: Problem<'_, S>,
    storage: &Storage,
    sizes: &mut Vec<u64>,
) -> Result<(), Halt> {
    count_in(&problem, storage, sizes)
}

fn count_in(space: &dyn Keyed, storage: &Storage, sizes: &mut Vec<u64>) -> Result<(), Halt> {
    let mut own = identify(space, storage);
    let process = storage.process();
    let shared =
        own.clone().with("storage", if storage.workdir.is_some() { "disk" } else { "memory" });
    if process.count > 1 {
        own = own.with("number of processes", process.count).with("rank", process.rank);
    }
    let workdir = storage.workdir.as_deref().map(|root| (root, &own));
    storage.with_peers(space.monitor(), &shared, &mut |peers| count(space, peers, workdir, sizes))
}

/// Checkpoints hold these names and values.
fn identify(space: &dyn Keyed, storage: &Storage) -> Identity {
    let shape = match space.shape(false) {
        Shape::Undirected => "undirected",
        Shape::Graded | Shape::Tree => "graded",
        Shape::Directed | Shape::Acyclic => "directed",
    };
    let order = if cfg!(target_endian = "little") { "little" } else { "big" };
    (storage.identity.clone())
        .with("symmetry", if space.uses_symmetry() { "on" } else { "off" })
        .with("shape", shape)
        .with("key", format!("{} bytes, {order}-endian", space.key_type().bytes()))
        .with(
            "fingerprint of the start, rules and key layout",
            format!("{:016x}", fingerprint(space)),
        )
}

/// The census, shared among `peers`, and kept in a work folder if there is one.
fn count(
    space: &dyn Keyed,
    peers: &dyn Peers,
    workdir: Option<(&Path, &Identity)>,
    sizes: &mut Vec<u64>,
) -> Result<(), Halt> {
    let memory = MemoryBackend::new(space.monitor());
    let opened = workdir.map(|(root, id)| {
        checkpoints::open(space.monitor(), peers, root, id, space.key_type().bytes())
    });
    let (mut checkpoints, disk) = opened.transpose()?.unzip();
    let backend = disk.as_ref().map_or(&memory as &dyn Backend, |disk| disk);
    let mut layers = BucketSearch::new(space, backend, peers.process(), false);

    // The tightest bounds of any process hold for all.
    let own =
        [space.monitor().depth_limit() as u64, layers.history.plan.finest_partition.bits.into()];
    let bounds = peers.all_gather(&mut || Ok(own.to_vec()))?;
    let least = |at: usize| bounds.iter().map(|values| values[at]).fold(own[at], u64::min);
    let depth_limit = least(0) as usize;
    layers.history.plan.finest_partition = Partition::new(least(1) as u32);

    if let (Some(checkpoints), Some(disk)) = (&mut checkpoints, &disk) {
        checkpoints.resume(peers, disk, &mut layers.history)?;
    }
    let mut search = || {
        while !layers.history.is_complete() && layers.history.sizes.len() <= depth_limit {
            layers.advance(peers, false)?;
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.commit_if_due(peers, &mut layers.history)?;
            }
        }
        Ok(())
    };
    let ending = search();
    if let (Some(checkpoints), Ok(()) | Err(Halt::Stopped(_))) = (&mut checkpoints, &ending) {
        checkpoints.commit(peers, &mut layers.history)?;
    }

    // A checkpoint may reach deeper than this run was asked to.
    *sizes = layers.history.sizes;
    sizes.pop_if(|size| *size == 0);
    if sizes.len() > depth_limit {
        sizes.truncate(depth_limit + 1);
        return ending.and(Err(StopReason::Depth.into()));
    }
    ending
}
