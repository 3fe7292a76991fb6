//! The phases of a search, on the dataflow.
//!
//! A phase's work runs on other threads, while this one feeds what they send to timely and stores
//! what arrives. Each process ends the phase with a report to all, so all draw the same conclusion.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{Receiver, Sender, TryRecvError},
    thread::{self, ScopedJoinHandle},
    time::Duration,
};

use super::{
    connect::connect_all,
    dataflow::{Batch, Dataflow, Message},
    members::Cluster,
    send_buffer::{ROUND_BYTES, SendBuffer, ToOwners},
};
use crate::{
    Error, StopReason,
    buckets::{backend::BucketSink, pool::Pool},
    run::{Lease, Monitor},
    schedule::TaskMessage,
    storage::{
        halt::Halt,
        identity::Identity,
        peers::{Messaging, Peers, Process, Scatter, Values},
    },
};

/// Raise it with any change to the messages, the phases, or timely's own wire format.
const PROTOCOL_VERSION: u32 = 2;
/// The rounds in flight: enough for 400 MB a second over a round trip of 40 ms, if memory allows.
const WINDOW: Range<usize> = 2..64;
/// The buffers of timely and of the link, for each peer: a few of 1 MiB each way.
const BYTES_PER_PEER: usize = 5 << 20;
/// How long a limit or a lost peer can go unnoticed.
const CHECK_EVERY: Duration = Duration::from_millis(20);
/// The reasons for which a phase can stop. A message has one's index.
const REASONS: [StopReason; 6] = [
    StopReason::Cancelled,
    StopReason::Time,
    StopReason::Memory,
    StopReason::Nodes,
    StopReason::Depth,
    StopReason::CostOverflow,
];

type Work<'a> = &'a mut (dyn FnMut(&SendBuffer) -> Result<Values, Halt> + Send);
type Receive<'a> = &'a dyn Fn(Message) -> Result<(), Halt>;

/// Connects to the peers, who must have the same `identity`, and runs `search` with them.
pub(crate) fn run_with_peers(
    cluster: &Cluster,
    monitor: &Monitor<'_>,
    identity: &Identity,
    search: &mut dyn FnMut(&dyn Peers) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let identity = Identity::default()
        .with("protocol version", PROTOCOL_VERSION)
        .and(identity)
        .with("number of processes", cluster.hosts.len());
    let dataflow =
        Dataflow::start(cluster, connect_all(cluster, &identity, monitor)?).map_err(|cause| {
            Error::Failed(format!("cannot set up the cluster's connections: {cause}"))
        })?;
    let dataflow = RefCell::new(dataflow);
    // Timely's threads panic in turn if its worker is dropped during a panic.
    let ending = panic::catch_unwind(AssertUnwindSafe(|| {
        let phases = Phases::new(&dataflow, monitor, cluster.process())?;
        match search(&phases) {
            Err(Halt::Failed(error)) => Err(error.into()),
            ending => phases.add_up_work().and(ending),
        }
    }));
    match &ending {
        Ok(Err(Halt::Failed(error))) => dataflow.borrow().give_up(error),
        Err(_) => dataflow.borrow().give_up(&Error::Failed("its search crashed".to_owned())),
        Ok(_) => {}
    }
    drop(dataflow);
    ending.unwrap_or_else(|cause| panic::resume_unwind(cause))
}

struct Phases<'a> {
    dataflow: &'a RefCell<Dataflow>,
    monitor: &'a Monitor<'a>,
    process: Process,
    window: u64,
    /// Whether every peer has been told of a stop, by this process or another.
    is_stop_known: Cell<bool>,
    _buffers: Lease,
}

impl<'a> Phases<'a> {
    fn new(
        dataflow: &'a RefCell<Dataflow>,
        monitor: &'a Monitor<'a>,
        process: Process,
    ) -> Result<Self, Halt> {
        let window = (monitor.free_bytes() / 32 / ROUND_BYTES).clamp(WINDOW.start, WINDOW.end);
        // A window each way, and the rounds that are being filled and emptied.
        let bytes = (process.count - 1) * BYTES_PER_PEER + (2 * window + 4) * ROUND_BYTES;
        let mut buffers = monitor.lease();
        buffers.grow(bytes).map_err(|_| {
            let mib = bytes >> 20;
            Error::Refused(format!(
                "the memory limit leaves no room for {mib} MiB of network buffers"
            ))
        })?;
        let window = window as u64;
        let is_stop_known = Cell::new(false);
        let phases = Self { dataflow, monitor, process, window, is_stop_known, _buffers: buffers };
        let windows = phases.all_gather(&mut || Ok(vec![window]))?;
        Ok(Self { window: windows.iter().map(|values| values[0]).fold(window, u64::min), ..phases })
    }

    /// Makes this process's statistics those of the whole cluster.
    fn add_up_work(&self) -> Result<(), Halt> {
        let own = self.monitor.stats();
        let mut all = self.all_gather(&mut || Ok(vec![own.expanded, own.generated]))?;
        all.remove(self.process.rank);
        all.iter().for_each(|values| self.monitor.add_work(values[0], values[1]));
        Ok(())
    }

    fn phase(&self, receive: Receive<'_>, work: Work<'_>) -> Result<Vec<Values>, Halt> {
        let (buffer, batches) = SendBuffer::new();
        thread::scope(|scope| {
            let working = thread::Builder::new().spawn_scoped(scope, move || {
                let values = work(&buffer)?;
                buffer.flush()?;
                Ok(values)
            });
            let working = working
                .map_err(|cause| Error::Failed(format!("cannot start a thread: {cause}")))?;
            let reports = self.step_until_over(batches, working, receive);
            let reports = reports.inspect_err(|_| _ = self.monitor.stop(StopReason::Cancelled))?;
            Ok(reports.into_iter().collect::<Result<_, _>>().map_err(reason_of)?)
        })
    }

    /// Returns the report of every process, by rank.
    fn step_until_over(
        &self,
        batches: Receiver<Batch>,
        working: ScopedJoinHandle<'_, Result<Values, Halt>>,
        receive: Receive<'_>,
    ) -> Result<Vec<Result<Values, u8>>, Error> {
        let dataflow = &mut *self.dataflow.borrow_mut();
        let phase = dataflow.phase();
        let mut working = Some(working);
        let mut reports = vec![None; self.process.count];
        while !dataflow.is_over(phase) {
            dataflow.fault.check()?;
            if let Err(reason) = self.monitor.check()
                && !self.is_stop_known.replace(true)
            {
                dataflow.send_round(Batch::new(), &Message::Stop(code_of(reason)));
            }
            while working.is_some() && dataflow.has_room(self.window) {
                match batches.try_recv() {
                    Ok(batch) => dataflow.send_round(batch, &Message::Tick),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => {
                        let ending = working.take().expect("it is working").join();
                        let ending = ending.unwrap_or_else(|cause| panic::resume_unwind(cause));
                        let report = self.stop_at_limit(ending)?.map_err(code_of);
                        dataflow
                            .send_round(Batch::new(), &Message::Report(self.process.rank, report));
                        dataflow.end_phase();
                    }
                }
            }
            for message in dataflow.step(phase, CHECK_EVERY) {
                match message {
                    Message::Tick => {}
                    Message::Report(rank, report) => reports[rank] = Some(report),
                    Message::Stop(code) => {
                        self.is_stop_known.set(true);
                        self.monitor.stop(reason_of(code));
                    }
                    // A stop lasts, so a layer that lacks these keys is never finished.
                    message => _ = self.stop_at_limit(receive(message))?,
                }
            }
        }
        let reports = reports.into_iter().collect::<Option<_>>();
        reports.ok_or_else(|| Error::Failed("a peer's messages came out of order".to_owned()))
    }

    /// Passes a limit on to the monitor, and sets a failure apart.
    fn stop_at_limit<T>(&self, result: Result<T, Halt>) -> Result<Result<T, StopReason>, Error> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Halt::Stopped(reason)) => Ok(Err(self.monitor.stop(reason))),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl Peers for Phases<'_> {
    fn process(&self) -> Process {
        self.process
    }

    fn all_gather(
        &self,
        work: &mut (dyn FnMut() -> Result<Values, Halt> + Send),
    ) -> Result<Vec<Values>, Halt> {
        // Blocks come only if this process has aborted an exchange, and are then of no use.
        self.phase(&|_| Ok(()), &mut |_| work())
    }

    fn exchange(
        &self,
        sink: &dyn BucketSink,
        pool: &Pool,
        key_bytes: usize,
        work: Scatter<'_>,
    ) -> Result<(), Halt> {
        let receive = |message| {
            let Message::Block { bucket, keys } = message else { return Ok(()) };
            // A peer's blocks may be larger than this pool's.
            keys.chunks(pool.block_bytes() / key_bytes * key_bytes).try_for_each(|keys| {
                let mut block = pool.take()?;
                block.extend_from_slice(keys);
                sink.put(bucket, block)
            })
        };
        let process = self.process;
        self.phase(&receive, &mut |buffer| {
            work(&ToOwners { local: sink, pool, buffer, process }).map(|()| Values::new())
        })?;
        Ok(())
    }

    fn exchange_tasks(
        &self,
        arrivals: &Sender<(usize, TaskMessage)>,
        work: Messaging<'_>,
    ) -> Result<Vec<Values>, Halt> {
        let receive = |message| {
            if let Message::Task(from, message) = message {
                // If the work has ended, it needs no more.
                _ = arrivals.send((from, message));
            }
            Ok(())
        };
        let own = self.process.rank;
        self.phase(&receive, &mut |buffer| {
            work(&|messages| {
                let mut messages = messages.into_iter();
                let pushed = messages
                    .try_for_each(|(rank, it)| buffer.push(rank, Message::Task(own, it), 0));
                // This fails only when a peer is lost, which stops the monitor too.
                _ = pushed.and_then(|()| buffer.flush());
            })
        })
    }
}

fn code_of(reason: StopReason) -> u8 {
    REASONS.iter().position(|&known| known == reason).unwrap_or(0) as u8
}

fn reason_of(code: u8) -> StopReason {
    REASONS[usize::from(code)]
}
