//! Where a search that outgrows memory, one run or one machine keeps its work: in a folder, or
//! among peers. [`Storage`] holds the user's choices.

pub(crate) mod disk;
pub(crate) mod halt;
pub(crate) mod identity;
pub(crate) mod peers;

use std::{path::PathBuf, time::Duration};

use crate::storage::halt::Halt;
use crate::storage::identity::Identity;
use crate::storage::peers::Peers;
use crate::storage::peers::Process;
use crate::storage::peers::SingleProcess;
use crate::{
    Limits,
    run::{ASSUMED_MEMORY, Monitor},
};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

/// Where a census or iterative deepening keeps its work: in a work folder, across the machines of
/// a cluster, or both.
///
/// ```
/// use tremaux::{Limits, Search, Storage};
/// use tremaux_puzzles::tiles::{Goal, Tiles};
///
/// # let folder = tempfile::tempdir()?;
/// let puzzle = Tiles::<u64>::new(3, &[1, 2, 3, 4, 5, 6, 7, 8, 0], Goal::BlankLast).unwrap();
/// let storage = Storage::new("8-puzzle").workdir(folder.path());
/// let search = Search::new(&puzzle).packed();
///
/// let limits = Limits::new().memory(4 << 20);
/// let first = search.clone().limits(limits.clone().depth(20)).explore_in(&storage)?;
/// assert_eq!(first.states(), 54_802);
///
/// // This goes on from depth 20.
/// let all = search.limits(limits).explore_in(&storage)?;
/// assert_eq!(all.states(), 181_440);
/// assert_eq!(all.stats.expanded, 181_440 - 37_809);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Storage {
    pub(crate) identity: Identity,
    pub(crate) workdir: Option<PathBuf>,
    pub(crate) checkpoint_every: Duration,
    /// The instance's place in its batch, from 1.
    pub(crate) instance: usize,
    #[cfg(feature = "cluster")]
    cluster: Option<crate::Cluster>,
}

impl Storage {
    /// Storage in this process's memory, for the puzzle of this name.
    ///
    /// A checkpoint or a peer is accepted only if it has the same name and start, and the same
    /// states for a few moves from there; for a census, also the same keys and
    /// [`Shape`](crate::Shape). Put in the name any parameter of the rules or the goal that might
    /// show only later than that.
    pub fn new(name: &str) -> Self {
        Self {
            identity: Identity::default().with("puzzle", name),
            workdir: None,
            checkpoint_every: CHECKPOINT_EVERY,
            instance: 1,
            #[cfg(feature = "cluster")]
            cluster: None,
        }
    }

    /// Keeps checkpoints in `folder`, which is made if need be, and resumes from the last that is
    /// there. A census keeps its layers there too, and then stays within its memory limit (1 GiB if
    /// there is none) however large the space is.
    pub fn workdir(self, folder: impl Into<PathBuf>) -> Self {
        Self { workdir: Some(folder.into()), ..self }
    }

    /// How often iterative deepening writes a checkpoint, beside when it stops: every 5 seconds
    /// unless set. A census writes one for each layer.
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: interval, ..self }
    }

    /// Shares the search among the processes of `cluster`, each of which makes the same call.
    #[cfg(feature = "cluster")]
    pub fn cluster(self, cluster: crate::Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Adds the start as people write it, so that a mismatch can show it.
    pub(crate) fn starting_from(mut self, text: &str) -> Self {
        self.identity = self.identity.with("instance", text);
        self
    }

    /// Gives each instance of a batch a checkpoint of its own.
    #[cfg(feature = "cli")]
    pub(crate) fn for_instance(self, instance: usize) -> Self {
        Self { instance, ..self }
    }

    pub(crate) fn process(&self) -> Process {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            return cluster.process();
        }
        Process::SINGLE
    }

    /// The limits of this process, for a census that has `limits`.
    pub(crate) fn share_of(&self, limits: &Limits) -> Limits {
        let memory = limits.memory.or(self.workdir.is_some().then_some(ASSUMED_MEMORY));
        Limits { memory, ..self.share_of_nodes(limits) }
    }

    pub(crate) fn share_of_nodes(&self, limits: &Limits) -> Limits {
        Limits {
            nodes: limits.nodes.map(|nodes| nodes / self.process().count as u64),
            ..limits.clone()
        }
    }

    /// Runs `search` with the other processes, if there are any. They must have the same `identity`.
    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    pub(crate) fn with_peers(
        &self,
        monitor: &Monitor<'_>,
        identity: &Identity,
        search: &mut dyn FnMut(&dyn Peers) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = self.cluster.as_ref().filter(|_| self.process().count > 1) {
            return crate::cluster::run_with_peers(cluster, monitor, identity, search);
        }
        search(&SingleProcess)
    }
}
