//! The census: steps until a layer is empty, with checkpoints if there is a work folder.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Context, History, Layers, stop_reason};
use crate::{
    Error, Key, Packed, StopReason,
    external::{
        Backend, DiskBackend, Folder, Halt, Identity, MemoryBackend, Partition, Peers,
        SingleProcess, Values,
    },
    run::Monitor,
};

/// Layers that are finished sooner than this after a commit are committed with the next one.
/// A sync for each would take a deep, thin space thousands of times longer than its search.
const COMMIT_EVERY: Duration = Duration::from_millis(100);

/// Pushes the size of each finished layer.
pub(crate) fn census<S: Packed + Sync>(
    context: Context<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    count(context, &SingleProcess, None, sizes).map_err(stop_reason)
}

/// The census, shared among `peers`, and kept in a work folder if there is one.
pub(super) fn count<S: Packed + Sync>(
    context: Context<'_, S>,
    peers: &dyn Peers,
    workdir: Option<(&Path, &Identity)>,
    sizes: &mut Vec<u64>,
) -> Result<(), Halt> {
    let memory = MemoryBackend::new(context.monitor);
    let opened =
        workdir.map(|(root, id)| open(context.monitor, peers, root, id, size_of::<S::Key>()));
    let (mut checkpoints, disk) = opened.transpose()?.unzip();
    let backend = disk.as_ref().map_or(&memory as &dyn Backend, |disk| disk);
    let mut layers = Layers::new(context, backend, peers.process(), false);

    // The tightest bounds of any process hold for all.
    let own =
        [context.monitor.depth_limit() as u64, layers.history.plan.finest_partition.bits.into()];
    let bounds = peers.all_gather(&mut || Ok(own.to_vec()))?;
    let least = |at: usize| bounds.iter().map(|values| values[at]).fold(own[at], u64::min);
    let depth_limit = least(0) as usize;
    layers.history.plan.finest_partition = Partition::new(least(1) as u32);

    if let (Some(checkpoints), Some(disk)) = (&mut checkpoints, &disk) {
        checkpoints.resume(peers, disk, &mut layers.history)?;
    }
    let mut search = || {
        while !layers.history.is_complete() && layers.history.sizes.len() <= depth_limit {
            layers.advance(peers, |_| false)?;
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

/// Checks every process's folder before any of them changes one.
fn open(
    monitor: &Monitor<'_>,
    peers: &dyn Peers,
    root: &Path,
    identity: &Identity,
    key_bytes: usize,
) -> Result<(Checkpoints, DiskBackend), Halt> {
    let (process, mut opened) = (peers.process(), None);
    let stages = peers.all_gather(&mut || {
        let folder = Folder::inspect(root, process, identity)?;
        let disk = DiskBackend::new(&folder, key_bytes, monitor);
        disk.verify(&folder, monitor)?;
        Ok(opened.insert((folder, disk)).0.stages().map(|stage| stage as u64).collect())
    })?;
    let (folder, disk) = opened.expect("the work succeeded");
    Ok((Checkpoints { folder, stage: common_stage(&stages)?, committed: Instant::now() }, disk))
}

/// The latest checkpoint that every process has.
fn common_stage(stages: &[Values]) -> Result<usize, Error> {
    let is_common = |stage: &&u64| stages.iter().all(|own| own.contains(stage));
    stages[0].iter().filter(is_common).max().map(|&stage| stage as usize).ok_or_else(|| {
        let latest = stages.iter().map(|own| own.last().unwrap_or(&0)).enumerate();
        let list: Vec<_> =
            latest.map(|(rank, layers)| format!("rank {rank} has {layers}")).collect();
        Error::Refused(format!(
            "the ranks' work folders are not of one run: of finished layers, {}",
            list.join(", ")
        ))
    })
}

struct Checkpoints {
    folder: Folder,
    /// How many layers the last checkpoint has.
    stage: usize,
    committed: Instant,
}

impl Checkpoints {
    fn resume<'a, K: Key>(
        &mut self,
        peers: &dyn Peers,
        disk: &'a DiskBackend,
        history: &mut History<'a, K>,
    ) -> Result<(), Halt> {
        peers.all_gather(&mut || {
            let (sizes, files) = self.folder.resume(self.stage)?;
            let bucket_sets = files.into_iter().map(|entry| disk.reopen(entry));
            history.restore(&sizes, bucket_sets.collect::<Result<_, _>>()?).map(|()| Values::new())
        })?;
        Ok(())
    }

    fn commit_if_due<K: Key>(
        &mut self,
        peers: &dyn Peers,
        history: &mut History<'_, K>,
    ) -> Result<(), Halt> {
        let is_due = self.committed.elapsed() >= COMMIT_EVERY;
        let votes = peers.all_gather(&mut || Ok(vec![is_due.into()]))?;
        if votes.iter().any(|values| values[0] != 0) { self.commit(peers, history) } else { Ok(()) }
    }

    /// No process deletes a checkpoint until all have the next, so one is always common to all.
    fn commit<K: Key>(
        &mut self,
        peers: &dyn Peers,
        history: &mut History<'_, K>,
    ) -> Result<(), Halt> {
        let (stage, is_shared) = (history.sizes.len(), peers.process().count > 1);
        if stage == self.stage {
            return Ok(());
        }
        peers.all_gather(&mut || {
            let files = history
                .bucket_sets
                .iter_mut()
                .filter_map(|bucket_set| bucket_set.persist().transpose());
            let files = files.collect::<Result<_, _>>()?;
            self.folder.commit(&history.sizes, files, is_shared).map(|()| Values::new())
        })?;
        self.folder.keep_only(stage)?;
        (self.stage, self.committed) = (stage, Instant::now());
        Ok(())
    }
}
