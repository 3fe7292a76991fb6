//! The entry point of a census that outgrows memory or one machine.

use std::path::PathBuf;

use super::{census::count, fingerprint::fingerprint};
use crate::{
    Limits, Packed, Shape,
    external::{halt::Halt, identity::Identity, peers::SingleProcess},
    run::ASSUMED_MEMORY,
    search::Context,
};

/// Where a census keeps its states: in a work folder, across the machines of a cluster, or both.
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
    identity: Identity,
    workdir: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    cluster: Option<crate::Cluster>,
}

impl Storage {
    /// Storage in this process's memory, for the puzzle of this name.
    ///
    /// A checkpoint or a peer is accepted only if it has the same name, start, key type and
    /// [`Shape`], and the same keys for a few moves from the start. Put in the name any parameter
    /// of the rules that might show only later than that.
    pub fn new(name: &str) -> Self {
        Self {
            identity: Identity::default().with("puzzle", name),
            workdir: None,
            #[cfg(feature = "cluster")]
            cluster: None,
        }
    }

    /// Keeps the layers in files in `folder`, which is made if need be. The search then stays
    /// within its memory limit (1 GiB if there is none) however large the space is, and resumes
    /// from the last checkpoint that it finds there.
    pub fn workdir(self, folder: impl Into<PathBuf>) -> Self {
        Self { workdir: Some(folder.into()), ..self }
    }

    /// Shares the states among the processes of `cluster`, each of which makes the same call.
    #[cfg(feature = "cluster")]
    pub fn cluster(self, cluster: crate::Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Adds the start as people write it, so that a mismatch can show it.
    pub(crate) fn starting_from(mut self, text: &str) -> Self {
        self.identity = self.identity.with("instance", text);
        self
    }

    /// The limits of this process, for a search that has `limits`.
    pub(crate) fn share_of(&self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        limits.memory = limits.memory.or(self.workdir.is_some().then_some(ASSUMED_MEMORY));
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            limits.nodes = limits.nodes.map(|nodes| nodes / cluster.process().count as u64);
        }
        limits
    }
}

/// Pushes the size of each finished layer.
pub(crate) fn census_in<S: Packed + Sync>(
    context: Context<'_, S>,
    storage: &Storage,
    sizes: &mut Vec<u64>,
) -> Result<(), Halt> {
    let identity = identify(context, storage);
    #[cfg(feature = "cluster")]
    if let Some(cluster) = storage.cluster.as_ref().filter(|cluster| cluster.process().count > 1) {
        let identity = identity.with("number of processes", cluster.process().count);
        let shared = identity
            .clone()
            .with("storage", if storage.workdir.is_some() { "disk" } else { "memory" });
        let own = identity.with("rank", cluster.process().rank);
        let workdir = storage.workdir.as_deref().map(|root| (root, &own));
        return crate::external::cluster::run_with_peers(
            cluster,
            context.monitor,
            shared,
            &mut |peers| count(context, peers, workdir, sizes),
        );
    }
    count(context, &SingleProcess, storage.workdir.as_deref().map(|root| (root, &identity)), sizes)
}

/// Checkpoints hold these names and values.
fn identify<S: Packed>(context: Context<'_, S>, storage: &Storage) -> Identity {
    let shape = match context.space.shape() {
        Shape::Undirected => "undirected",
        Shape::Graded | Shape::Tree => "graded",
        Shape::Directed | Shape::Acyclic => "directed",
    };
    let order = if cfg!(target_endian = "little") { "little" } else { "big" };
    (storage.identity.clone())
        .with("symmetry", if context.uses_symmetry { "on" } else { "off" })
        .with("shape", shape)
        .with("key", format!("{} bytes, {order}-endian", size_of::<S::Key>()))
        .with(
            "fingerprint of the start, rules and key layout",
            format!("{:016x}", fingerprint(context)),
        )
}
