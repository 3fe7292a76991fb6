//! The dataflow: an input, an exchange and a sink. A round is a timestamp, and in it each process
//! sends each other exactly one parcel.
//!
//! A fast peer's next parcel can arrive before a slow peer's last, so they are kept by timestamp.
//! No peer can be further ahead than that, which is what bounds timely's queues.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io, mem,
    net::TcpStream,
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use timely::{
    WorkerConfig,
    communication::{
        Allocator, Hooks, Push,
        allocator::{
            ProcessBuilder,
            zero_copy::initialize::{CommsGuard, initialize_networking_from_sockets},
        },
    },
    container::CapacityContainerBuilder,
    dataflow::{
        InputHandle,
        channels::{Message, pact::DistributorPact, pushers::exchange::Distributor},
        operators::Operator,
    },
    progress::Stamp,
    worker::Worker,
};

use super::{
    Cluster,
    link::{Fault, Link, Shield, error_of},
    parcel::Envelope,
};
use crate::Error;

const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Dropping it waits until every peer has been sent all, and has ended or is lost.
pub(super) struct Post {
    input: RefCell<InputHandle<u64, CapacityContainerBuilder<Envelope>>>,
    worker: RefCell<Worker>,
    arrived: Rc<RefCell<BTreeMap<u64, Vec<Envelope>>>>,
    links: Vec<Arc<Link>>,
    fault: Fault,
    /// Last, since its threads end only once the worker is gone.
    _threads: CommsGuard,
}

impl Post {
    pub(super) fn open(
        cluster: &Cluster,
        sockets: Vec<Option<Arc<TcpStream>>>,
    ) -> Result<Self, Error> {
        Self::start(cluster, sockets).map_err(|cause| {
            Error::Failed(format!("cannot set up the cluster's connections: {cause}"))
        })
    }

    fn start(cluster: &Cluster, sockets: Vec<Option<Arc<TcpStream>>>) -> io::Result<Self> {
        let fault = Fault::default();
        let link =
            |rank, socket| Link::open(cluster.name(rank), socket, cluster.timeout, fault.clone());
        let links = (sockets.into_iter().enumerate())
            .map(|(rank, socket)| socket.map(|socket| link(rank, socket)).transpose())
            .collect::<io::Result<Vec<_>>>()?;
        let streams = links.iter().map(|link| link.clone().map(Shield::new)).collect();
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, streams, cluster.rank, 1, hooks)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        // Without a clock, the worker would spin instead of sleep.
        let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));

        let mut input = InputHandle::new();
        let arrived = Rc::new(RefCell::new(BTreeMap::<u64, Vec<Envelope>>::new()));
        let inbox = Rc::clone(&arrived);
        worker.dataflow(|scope| {
            input.to_stream(scope).sink(
                DistributorPact(|_| ByAddress),
                "Parcels",
                move |(parcels, _)| {
                    parcels.for_each(|round, envelope| {
                        inbox
                            .borrow_mut()
                            .entry(*round.stamp().expect_singleton())
                            .or_default()
                            .push(mem::take(envelope));
                    });
                },
            );
        });
        let (input, worker) = (RefCell::new(input), RefCell::new(worker));
        let links = links.into_iter().flatten().collect();
        Ok(Self { input, worker, arrived, links, fault, _threads: threads })
    }

    /// Sends this round's parcel for `rank`, and leaves it empty.
    pub(super) fn send(&self, rank: usize, parcel: &mut Vec<u8>) {
        let mut envelope = Envelope::To(rank, mem::take(parcel));
        self.input.borrow_mut().send_batch(&mut envelope);
        // Timely has copied the bytes, and may hand back the buffer.
        if let Envelope::To(_, buffer) = envelope {
            *parcel = buffer;
            parcel.clear();
        }
    }

    /// Ends the round, and returns every peer's parcel. Calls `meanwhile` as it waits.
    pub(super) fn collect(&self, meanwhile: impl Fn()) -> Result<Vec<Envelope>, Error> {
        let round = *self.input.borrow().time();
        self.input.borrow_mut().advance_to(round + 1);
        self.worker.borrow_mut().step();
        while self.arrived.borrow().get(&round).map_or(0, Vec::len) < self.links.len() {
            error_of(&self.fault).map_or(Ok(()), Err)?;
            meanwhile();
            self.worker.borrow_mut().step_or_park(Some(LOOK_EVERY));
        }
        Ok(self.arrived.borrow_mut().remove(&round).unwrap_or_default())
    }

    /// Tells every peer why this process takes no further part.
    pub(super) fn give_up(&self, error: &Error) {
        self.links.iter().for_each(|link| link.give_up(error));
    }
}

/// Routes a whole envelope to the worker that it names.
struct ByAddress;

impl Distributor<Envelope> for ByAddress {
    fn partition<T: Clone, P: Push<Message<T, Envelope>>>(
        &mut self,
        envelope: &mut Envelope,
        stamp: &Stamp<T>,
        workers: &mut [P],
    ) {
        if let Envelope::To(rank, _) = *envelope {
            Message::push_at(envelope, stamp.clone(), &mut workers[rank]);
        }
    }

    fn flush<T: Clone, P: Push<Message<T, Envelope>>>(&mut self, _: &Stamp<T>, _: &mut [P]) {}
}
