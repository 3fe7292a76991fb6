//! Connecting every pair of processes. Each calls the lower ranks and is called by the higher.
//!
//! Every handshake has a thread of its own, so a stray or silent connection holds up nobody.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind},
    net::{Shutdown, TcpListener, TcpStream, ToSocketAddrs},
    sync::{
        Arc, Weak,
        mpsc::{self, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    channel::Channel,
    handshake::{Greeting, Handshake, STEP_TIMEOUT, Side, shake},
    members::Cluster,
};
use crate::{
    Error,
    run::Monitor,
    storage::{halt::Halt, identity::Identity},
};

const POLL_EVERY: Duration = Duration::from_millis(2);
const CALL_EVERY: Duration = Duration::from_millis(20);
/// After a mismatch, the ranks not yet connected are given this long to learn of it.
const GRACE: Duration = Duration::from_secs(3);
/// Unproven callers beyond the real ones. One more drops the oldest.
const MOST_UNAUTHENTICATED: usize = 64;

/// What a handshake's thread reports.
enum Event {
    /// A peer proved the secret. `called` is the rank that this process called, if it did.
    Connected { channel: Box<Channel>, greeting: Greeting, called: Option<usize> },
    /// A call failed, and will be made again.
    Unanswered(usize, io::Error),
    /// The rank that was called is not trusted, and why.
    Declined(usize, &'static str),
    /// A caller is not trusted, and why. It may be anybody, so the wait for the peers goes on.
    Dropped(&'static str),
}

/// A connection to each rank but this one.
pub(super) fn connect_all(
    cluster: &Cluster,
    identity: &Identity,
    monitor: &Monitor<'_>,
) -> Result<Vec<Option<Channel>>, Halt> {
    let own = &cluster.hosts[cluster.rank];
    let listener = TcpListener::bind(own.as_str())
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|cause| {
            Error::Failed(format!("rank {} cannot listen on {own}: {cause}", cluster.rank))
        })?;
    let (reporter, events) = mpsc::channel();
    let connector =
        Connector { cluster: Arc::new(cluster.clone()), identity: identity.clone(), reporter };
    for rank in 0..cluster.rank {
        connector.spawn(move |connector| connector.call(rank))?;
    }
    let mut connections = Connections::new(cluster, identity);
    let mut unauthenticated = Unauthenticated::default();
    while connections.missing().next().is_some() && Instant::now() < connections.deadline {
        monitor.check()?;
        if let Ok((socket, _)) = listener.accept() {
            let socket = Arc::new(socket);
            unauthenticated.admit(&socket, MOST_UNAUTHENTICATED + cluster.hosts.len());
            connector.spawn(move |connector| connector.answer(socket))?;
        } else if let Ok(item) = events.recv_timeout(POLL_EVERY) {
            connections.record(item, &mut unauthenticated);
        }
        events.try_iter().for_each(|item| connections.record(item, &mut unauthenticated));
    }
    Ok(connections.outcome()?)
}

struct Connections<'a> {
    cluster: &'a Cluster,
    identity: &'a Identity,
    deadline: Instant,
    channels: Vec<Option<Channel>>,
    is_heard_from: Vec<bool>,
    last_errors: Vec<Option<io::Error>>,
    mismatch: Option<String>,
    dropped: Option<&'static str>,
}

impl<'a> Connections<'a> {
    fn new(cluster: &'a Cluster, identity: &'a Identity) -> Self {
        let ranks = 0..cluster.hosts.len();
        Self {
            cluster,
            identity,
            deadline: Instant::now() + cluster.timeout,
            channels: ranks.clone().map(|_| None).collect(),
            is_heard_from: ranks.clone().map(|rank| rank == cluster.rank).collect(),
            last_errors: ranks.map(|_| None).collect(),
            mismatch: None,
            dropped: None,
        }
    }

    fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.channels.len()).filter(|&rank| !self.is_heard_from[rank])
    }

    fn record(&mut self, event: Event, unauthenticated: &mut Unauthenticated) {
        let (rank, fault) = match event {
            Event::Unanswered(rank, cause) => return self.last_errors[rank] = Some(cause),
            Event::Dropped(clause) => return self.dropped = Some(clause),
            Event::Declined(rank, clause) => (rank, Some(clause.to_owned())),
            Event::Connected { channel, greeting, called } => {
                unauthenticated.release(&channel.socket);
                let rank = called.unwrap_or(greeting.rank);
                let fault = self.fault(&greeting, called);
                if fault.is_none() {
                    self.channels[rank] = Some(*channel);
                }
                (rank, fault)
            }
        };
        if let Some(is_heard_from) = self.is_heard_from.get_mut(rank) {
            *is_heard_from = true;
        }
        if let Some(fault) = fault {
            self.mismatch.get_or_insert(format!("{} {fault}", self.cluster.name(rank)));
            self.deadline = self.deadline.min(Instant::now() + GRACE);
        }
    }

    /// Why a peer that knows the secret cannot take part.
    fn fault(&self, peer: &Greeting, called: Option<usize>) -> Option<String> {
        let is_in_place = match called {
            Some(rank) => peer.rank == rank,
            None => {
                peer.called == self.cluster.rank
                    && (self.cluster.rank + 1..self.channels.len()).contains(&peer.rank)
            }
        };
        match self.identity.difference(&peer.identity) {
            Some(difference) => Some(format!("runs another search: {difference}")),
            None => (!is_in_place).then(|| "has the hosts in another order".to_owned()),
        }
    }

    fn outcome(self) -> Result<Vec<Option<Channel>>, Error> {
        if let Some(mismatch) = self.mismatch {
            return Err(Error::Refused(mismatch));
        }
        let describe = |rank: usize| match &self.last_errors[rank] {
            Some(cause) => format!("{} [{cause}]", self.cluster.name(rank)),
            None => self.cluster.name(rank),
        };
        let missing = self.missing().map(describe).collect::<Vec<_>>().join(", ");
        if missing.is_empty() {
            return Ok(self.channels);
        }
        let hint = self
            .dropped
            .map(|clause| format!("; a caller that {clause} was dropped"))
            .unwrap_or_default();
        Err(Error::Failed(format!("waited {:?} in vain for {missing}{hint}", self.cluster.timeout)))
    }
}

/// Callers that have not yet proved the secret, oldest first. Those left at the end are dropped.
#[derive(Default)]
struct Unauthenticated(VecDeque<Weak<TcpStream>>);

impl Unauthenticated {
    fn admit(&mut self, socket: &Arc<TcpStream>, most: usize) {
        self.0.retain(|other| other.strong_count() > 0);
        self.0.push_back(Arc::downgrade(socket));
        self.keep(most);
    }

    fn release(&mut self, socket: &Arc<TcpStream>) {
        self.0.retain(|other| other.as_ptr() != Arc::as_ptr(socket));
    }

    fn keep(&mut self, most: usize) {
        let oldest = self.0.drain(..self.0.len().saturating_sub(most));
        oldest
            .filter_map(|socket| socket.upgrade())
            .for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }
}

impl Drop for Unauthenticated {
    fn drop(&mut self) {
        self.keep(0);
    }
}

/// Makes handshakes on threads that end by themselves once nobody waits for their events.
#[derive(Clone)]
struct Connector {
    cluster: Arc<Cluster>,
    identity: Identity,
    reporter: Sender<Event>,
}

impl Connector {
    fn spawn(
        &self,
        handshake: impl FnOnce(&Self) -> Option<Event> + Send + 'static,
    ) -> Result<(), Error> {
        let connector = self.clone();
        let report =
            move || handshake(&connector).map(|event| connector.reporter.send(event).is_ok());
        let thread = thread::Builder::new().spawn(report);
        thread.map(drop).map_err(|cause| Error::Failed(format!("cannot start a thread: {cause}")))
    }

    fn call(&self, rank: usize) -> Option<Event> {
        loop {
            let socket = connect(&self.cluster.hosts[rank]);
            match socket.and_then(|socket| self.shake(Arc::new(socket), Side::Caller, rank)) {
                Ok(Handshake::Trusted(channel, greeting)) => {
                    return Some(Event::Connected { channel, greeting, called: Some(rank) });
                }
                Ok(Handshake::Declined(clause)) => return Some(Event::Declined(rank, clause)),
                Err(cause) => self.reporter.send(Event::Unanswered(rank, cause)).ok()?,
            }
            thread::sleep(CALL_EVERY);
        }
    }

    fn answer(&self, socket: Arc<TcpStream>) -> Option<Event> {
        Some(match self.shake(socket, Side::Listener, self.cluster.rank).ok()? {
            Handshake::Trusted(channel, greeting) => {
                Event::Connected { channel, greeting, called: None }
            }
            Handshake::Declined(clause) => Event::Dropped(clause),
        })
    }

    fn shake(&self, socket: Arc<TcpStream>, side: Side, called: usize) -> io::Result<Handshake> {
        let own = Greeting { rank: self.cluster.rank, called, identity: self.identity.clone() };
        shake(socket, side, &self.cluster.secret, &own)
    }
}

fn connect(host: &str) -> io::Result<TcpStream> {
    let mut failure = ErrorKind::NotFound.into();
    for address in host.to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, STEP_TIMEOUT) {
            // A call to a free port of this machine can be given that very port, and reach itself.
            Ok(socket) if socket.local_addr()? == address => {
                failure = ErrorKind::ConnectionRefused.into()
            }
            Ok(socket) => return Ok(socket),
            Err(cause) => failure = cause,
        }
    }
    Err(failure)
}
