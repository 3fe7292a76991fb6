//! A census across machines, on timely dataflow.
//!
//! Each process is one timely worker and owns a range of the buckets. Its threads expand and
//! deduplicate as they do alone, while the calling thread trades blocks of keys with the other workers.
//!
//! | Module | Context |
//! |---|---|
//! | `meeting`, `handshake` | connect every pair, prove the secret, compare the searches |
//! | `link` | notice a lost or frozen peer, and hide that from timely, which would panic |
//! | `post`, `parcel` | the dataflow: one parcel from each process to each other, each round |
//! | `mesh`, `router` | the phases of a search, as rounds of bounded size |

mod connect;
mod handshake;
mod link;
mod mesh;
mod parcel;
mod post;
mod router;

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use self::{mesh::Mesh, post::Post};
use crate::{
    Error,
    external::{
        halt::Halt,
        identity::Identity,
        peers::{Peers, Process},
    },
    run::Monitor,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// Each process has a socket and three threads for each other.
const MOST_HOSTS: usize = 256;

/// The processes that share a census, and which of them this one is. Needs the feature `cluster`.
///
/// Peers prove to each other that they know the secret, which is never sent. What they send
/// after that is neither encrypted nor signed, so use a network that you trust.
///
/// ```no_run
/// use tremaux::{Cluster, Search, Storage};
/// use tremaux_puzzles::tiles::{Goal, Tiles};
///
/// let rank = std::env::var("SLURM_PROCID")?.parse()?;
/// let secret = std::fs::read("secret")?;
/// let cluster = Cluster::new(["node1:7070", "node2:7070"], rank, &secret)?;
///
/// let tiles: Vec<u8> = (1..12).chain([0]).collect();
/// let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankLast).unwrap();
/// let storage = Storage::new("11-puzzle").cluster(cluster);
/// let census = Search::new(&puzzle).packed().explore_in(&storage)?;
/// assert_eq!(census.states(), 239_500_800);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Cluster {
    hosts: Vec<String>,
    rank: usize,
    secret: Vec<u8>,
    timeout: Duration,
}

impl Cluster {
    /// `hosts` has a `HOST:PORT` for each process, in the same order everywhere. This process
    /// listens on the one at `rank`, counted from 0, and on no other address.
    ///
    /// # Errors
    /// If an address has no port or is there twice, there are more than 256, `rank` is not one
    /// of them, or `secret` is empty.
    pub fn new(
        hosts: impl IntoIterator<Item = impl Into<String>>,
        rank: usize,
        secret: &[u8],
    ) -> Result<Self, Error> {
        let hosts: Vec<String> = hosts.into_iter().map(Into::into).collect();
        let count = hosts.len();
        let is_repeat = |&at: &usize| hosts[..at].contains(&hosts[at]);
        let fault = if !(1..=MOST_HOSTS).contains(&count) {
            format!("a cluster has from 1 to {MOST_HOSTS} hosts, not {count}")
        } else if let Some(host) = hosts.iter().find(|host| !is_address(host)) {
            format!("`{}` is not a host and a port, such as node1:7070", host.escape_debug())
        } else if let Some(at) = (0..count).find(is_repeat) {
            format!("two ranks have the address {}", hosts[at])
        } else if rank >= count {
            format!("there is no rank {rank}: the hosts have ranks 0 to {}", count - 1)
        } else if secret.is_empty() {
            "the cluster's secret is empty".to_owned()
        } else {
            return Ok(Self { hosts, rank, secret: secret.to_vec(), timeout: DEFAULT_TIMEOUT });
        };
        Err(Error::Refused(fault))
    }

    /// How long to wait for a peer to appear, or for a sign of life from one: 30 seconds unless
    /// set, and at least one. A busy peer still gives signs of life.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.clamp(SHORTEST_TIMEOUT, LONGEST_TIMEOUT), ..self }
    }

    pub(crate) fn process(&self) -> Process {
        Process { rank: self.rank, count: self.hosts.len() }
    }

    /// Meets the peers, who must have the same `identity`, and runs `search` with them.
    pub(crate) fn run(
        &self,
        monitor: &Monitor<'_>,
        identity: Identity,
        key_bytes: usize,
        search: &mut dyn FnMut(&dyn Peers) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let identity = identity.with("version", env!("CARGO_PKG_VERSION"));
        let post = Post::open(self, connect::connect_all(self, &identity, monitor)?)?;
        // Timely's threads panic in turn if its worker is dropped during a panic.
        let ending = panic::catch_unwind(AssertUnwindSafe(|| {
            let mesh = Mesh::new(&post, monitor, self.process(), key_bytes)?;
            match search(&mesh) {
                Err(Halt::Failed(error)) => Err(error.into()),
                ending => mesh.add_up_work().and(ending),
            }
        }));
        match &ending {
            Ok(Err(Halt::Failed(error))) => post.give_up(error),
            Err(_) => post.give_up(&Error::Failed("its search crashed".to_owned())),
            Ok(_) => {}
        }
        drop(post);
        ending.unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    /// A peer, as messages name it.
    fn name(&self, rank: usize) -> String {
        match self.hosts.get(rank) {
            Some(host) => format!("rank {rank} ({host})"),
            None => format!("rank {rank}"),
        }
    }
}

fn is_address(text: &str) -> bool {
    let (host, port) = text.rsplit_once(':').unwrap_or_default();
    let is_plain = !host.is_empty() && text.chars().all(|c| c.is_ascii_graphic());
    is_plain && port.parse::<u16>().is_ok_and(|port| port != 0)
}

/// Leaves out the secret.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster")
            .field("hosts", &self.hosts)
            .field("rank", &self.rank)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
