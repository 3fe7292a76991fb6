//! When a census commits its layers to the work folder, and from which it resumes.

use std::{path::Path, time::Duration};

use super::history::History;
use crate::{
    Error,
    run::{Instant, Monitor},
    storage::{
        disk::{DiskBackend, Folder},
        halt::Halt,
        identity::Identity,
        peers::{Peers, Values},
    },
};

/// BucketSearch that are finished sooner than this after a commit are committed with the next one.
/// A sync for each would take a deep, thin space thousands of times longer than its search.
const COMMIT_EVERY: Duration = Duration::from_millis(100);

/// Checks every process's folder before any of them changes one.
pub(super) fn open(
    monitor: &Monitor<'_>,
    peers: &dyn Peers,
    root: &Path,
    identity: &Identity,
    key_bytes: usize,
) -> Result<(Checkpoints, DiskBackend), Halt> {
    let process = peers.process();
    let mut opened = None;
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

pub(super) struct Checkpoints {
    folder: Folder,
    /// How many layers the last checkpoint has.
    stage: usize,
    committed: Instant,
}

impl Checkpoints {
    pub(super) fn resume<'a>(
        &mut self,
        peers: &dyn Peers,
        disk: &'a DiskBackend,
        history: &mut History<'a>,
    ) -> Result<(), Halt> {
        peers.all_gather(&mut || {
            let (sizes, files) = self.folder.resume(self.stage)?;
            let bucket_sets = files.into_iter().map(|entry| disk.reopen(entry));
            history.restore(&sizes, bucket_sets.collect::<Result<_, _>>()?).map(|()| Values::new())
        })?;
        Ok(())
    }

    pub(super) fn commit_if_due(
        &mut self,
        peers: &dyn Peers,
        history: &mut History<'_>,
    ) -> Result<(), Halt> {
        let is_due = self.committed.elapsed() >= COMMIT_EVERY;
        let votes = peers.all_gather(&mut || Ok(vec![is_due.into()]))?;
        if votes.iter().any(|values| values[0] != 0) { self.commit(peers, history) } else { Ok(()) }
    }

    /// No process deletes a checkpoint until all have the next, so one is always common to all.
    pub(super) fn commit(
        &mut self,
        peers: &dyn Peers,
        history: &mut History<'_>,
    ) -> Result<(), Halt> {
        let stage = history.sizes.len();
        let is_shared = peers.process().count > 1;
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
