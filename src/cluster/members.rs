//! Which processes make up a cluster, and what they need to connect.

use std::{fmt, time::Duration};

use crate::{Error, storage::peers::Process};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// Each process has a socket and three threads for each other.
const MOST_HOSTS: usize = 256;
/// Whoever records a connection can test guesses at the secret, and would soon find a short one.
const SHORTEST_SECRET: usize = 16;

/// The processes that share a search, and which of them this one is. Needs the feature `cluster`.
///
/// Every byte between them is authenticated and encrypted, under keys that only those who know the
/// secret can make. Use a random secret: whoever records a connection can test guesses at it.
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
    pub(super) hosts: Vec<String>,
    pub(super) rank: usize,
    pub(super) secret: Vec<u8>,
    pub(super) timeout: Duration,
}

impl Cluster {
    /// `hosts` has a `HOST:PORT` for each process, in the same order everywhere. This process
    /// listens on the one at `rank`, counted from 0, and on no other address.
    ///
    /// # Errors
    /// If an address has no port or is there twice, there are more than 256, `rank` is not one
    /// of them, or `secret` has fewer than 16 bytes.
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
        } else if secret.len() < SHORTEST_SECRET {
            format!(
                "the cluster's secret needs at least {SHORTEST_SECRET} bytes, and has {}; make one \
                 with `(umask 077; head -c 32 /dev/urandom | base64 > secret)`",
                secret.len()
            )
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

    /// A peer, as messages name it.
    pub(super) fn name(&self, rank: usize) -> String {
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
