//! The dataflow: an input, a probe, an exchange by rank, and a second probe.
//!
//! A timestamp is a phase of the search and a round in it. A process sends a bounded batch in each
//! round, and may run a window of rounds ahead of the second probe, which shows what all have
//! received. So a slow link or disk costs time and never memory, and latency costs neither.
//!
//! A phase is over when the first probe has passed it: every process has then sent all. What was
//! sent here has also arrived, since it went down the same connection as that news, and before it.
//! Waiting for the second probe would add half a round trip to every phase.

use std::{
    cell::RefCell,
    io,
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use timely::{
    WorkerConfig,
    communication::{
        Allocator, Hooks,
        allocator::{
            ProcessBuilder,
            zero_copy::initialize::{CommsGuard, initialize_networking_from_sockets},
        },
    },
    container::CapacityContainerBuilder,
    dataflow::{
        InputHandle, ProbeHandle,
        channels::pact::Exchange,
        operators::{Operator, Probe},
    },
    worker::{ProgressMode, Worker},
};

use super::{
    channel::Channel,
    link::{Fault, Link, LinkStream},
    members::Cluster,
};
use crate::{Error, schedule::TaskMessage, storage::peers::Values};

/// A phase in the high half, and a round of it in the low half.
type Time = u128;

fn start_of(phase: u64) -> Time {
    Time::from(phase) << 64
}

fn phase_of(time: Time) -> u64 {
    (time >> 64) as u64
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Message {
    Block {
        bucket: usize,
        keys: Bytes,
    },
    /// About iterative deepening's tasks, from this rank.
    Task(usize, TaskMessage),
    /// The sender has met a limit, which should stop the others too.
    Stop(u8),
    /// How a rank's work in the phase ended: with values, or at a limit.
    Report(usize, Result<Values, u8>),
    /// The sender has reached this round, so a process with less to send must keep up.
    Tick,
}

/// Messages, each with the rank that it is for.
pub(super) type Batch = Vec<(usize, Message)>;

/// Dropping it waits until every peer has been sent all, and has ended or is lost.
pub(super) struct Dataflow {
    input: InputHandle<Time, CapacityContainerBuilder<Batch>>,
    worker: Worker,
    sent: ProbeHandle<Time>,
    received: ProbeHandle<Time>,
    inbox: Rc<RefCell<Vec<(Time, Message)>>>,
    links: Vec<Arc<Link>>,
    pub(super) fault: Fault,
    /// Last, since its threads end only once the worker is gone.
    _threads: CommsGuard,
}

impl Dataflow {
    pub(super) fn start(cluster: &Cluster, channels: Vec<Option<Channel>>) -> io::Result<Self> {
        let fault = Fault::default();
        let link =
            |rank, channel| Link::open(cluster.name(rank), channel, cluster.timeout, fault.clone());
        let links = (channels.into_iter().enumerate())
            .map(|(rank, channel)| channel.map(|channel| link(rank, channel)).transpose())
            .collect::<io::Result<Vec<_>>>()?;
        let streams = links.iter().map(|link| link.clone().map(LinkStream::new)).collect();
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, streams, cluster.rank, 1, hooks)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        // The default mode holds progress back until the frontier needs it, which costs a trip.
        let config =
            WorkerConfig::default().progress_mode(ProgressMode::Eager).idle_spin(Duration::ZERO);
        // Without a clock, the worker would spin instead of sleep.
        let mut worker = Worker::new(config, allocator, Some(Instant::now()));

        let mut input = InputHandle::new();
        let sent = ProbeHandle::new();
        let received = ProbeHandle::new();
        let inbox = Rc::new(RefCell::new(Vec::new()));
        let arrivals = Rc::clone(&inbox);
        worker.dataflow::<Time, _, _>(|scope| {
            let by_rank = Exchange::new(|(rank, _): &(usize, Message)| *rank as u64);
            input
                .to_stream(scope)
                .probe_with(&sent)
                .unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(by_rank, "Receive", |_, _| {
                    move |batches, _| {
                        batches.for_each(|time, batch: &mut Batch| {
                            let time = *time.stamp().expect_singleton();
                            arrivals.borrow_mut().extend(batch.drain(..).map(|(_, it)| (time, it)));
                        });
                    }
                })
                .probe_with(&received);
        });
        let links = links.into_iter().flatten().collect();
        Ok(Self { input, worker, sent, received, inbox, links, fault, _threads: threads })
    }

    /// The phase that this process sends in.
    pub(super) fn phase(&self) -> u64 {
        phase_of(*self.input.time())
    }

    /// Whether fewer than `window` rounds are in flight.
    pub(super) fn has_room(&self, window: u64) -> bool {
        let earlier = self.input.time().checked_sub(window.into());
        earlier.is_none_or(|time| phase_of(time) < self.phase() || !self.received.less_equal(&time))
    }

    /// Sends `batch`, and `to_all` to every process, as one round.
    pub(super) fn send_round(&mut self, mut batch: Batch, to_all: &Message) {
        batch.extend((0..self.worker.peers()).map(|rank| (rank, to_all.clone())));
        self.input.send_batch(&mut batch);
        self.input.advance_to(self.input.time() + 1);
    }

    /// Promises to send no more in this phase.
    pub(super) fn end_phase(&mut self) {
        self.input.advance_to(start_of(self.phase() + 1));
    }

    pub(super) fn is_over(&self, phase: u64) -> bool {
        !self.sent.less_than(&start_of(phase + 1))
    }

    /// Lets timely work, or waits for some, and returns what has arrived for `phase`. A peer may be
    /// in the next already: its messages are kept until then, unless they are stops.
    pub(super) fn step(&mut self, phase: u64, longest_wait: Duration) -> Vec<Message> {
        let is_due = |(time, message): &(Time, Message)| {
            phase_of(*time) <= phase || matches!(message, Message::Stop(_))
        };
        let has_work = self.inbox.borrow().iter().any(is_due);
        self.worker.step_or_park(Some(if has_work { Duration::ZERO } else { longest_wait }));
        let due: Vec<_> = self.inbox.borrow_mut().extract_if(.., |it| is_due(it)).collect();
        let latest =
            due.iter().map(|(time, _)| *time).filter(|&time| phase_of(time) == phase).max();
        if let Some(latest) = latest.filter(|latest| latest > self.input.time()) {
            self.input.advance_to(latest);
        }
        due.into_iter().map(|(_, message)| message).collect()
    }

    /// Tells every peer why this process takes no further part.
    pub(super) fn give_up(&self, error: &Error) {
        self.links.iter().for_each(|link| link.give_up(error));
    }
}
