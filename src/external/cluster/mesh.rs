//! The phases of a search, as rounds of the post.
//!
//! A phase's work runs on other threads while this one keeps the rounds going. Every parcel says
//! how its sender's work stands, and the phase ends with the first round in which all have ended.
//! Every process reads the same notes in that round, so all draw the same conclusion.

use std::{panic, thread};

use super::{
    parcel::{self, Note},
    post::Post,
    router::{Router, Tray},
};
use crate::{
    Error, StopReason,
    external::{
        backend::BucketSink,
        halt::Halt,
        peers::{Peers, Process, Scatter, Values},
        pool::Pool,
    },
    run::{Lease, Monitor},
};

/// The keys that a process sends in a round, to all its peers together.
const ROUND_BYTES: usize = 512 << 10;
/// Timely's buffers for each peer: a few of 1 MiB each way.
const BYTES_PER_PEER: usize = 5 << 20;

type Work<'a> = &'a mut (dyn FnMut() -> Result<Values, Halt> + Send);

pub(super) struct Mesh<'a> {
    post: &'a Post,
    monitor: &'a Monitor<'a>,
    process: Process,
    key_bytes: usize,
    _buffers: Lease,
}

impl<'a> Mesh<'a> {
    pub(super) fn new(
        post: &'a Post,
        monitor: &'a Monitor<'a>,
        process: Process,
        key_bytes: usize,
    ) -> Result<Self, Error> {
        let (mut buffers, bytes) =
            (monitor.lease(), (process.count - 1) * BYTES_PER_PEER + 4 * ROUND_BYTES);
        if buffers.grow(bytes).is_err() {
            let cause = format!(
                "the memory limit leaves no room for {} MiB of network buffers",
                bytes >> 20
            );
            return Err(Error::Refused(cause));
        }
        Ok(Self { post, monitor, process, key_bytes, _buffers: buffers })
    }

    /// Makes this process's statistics those of the whole cluster.
    pub(super) fn add_up_work(&self) -> Result<(), Halt> {
        let own = self.monitor.stats();
        let mut all = self.all_gather(&mut || Ok(vec![own.expanded, own.generated]))?;
        all.remove(self.process.rank);
        all.iter().for_each(|values| self.monitor.add_work(values[0], values[1]));
        Ok(())
    }

    fn phase(
        &self,
        tray: &Tray,
        router: Option<&Router<'_>>,
        work: Work<'_>,
    ) -> Result<Vec<Values>, Halt> {
        thread::scope(|scope| {
            let _closer = tray.closer();
            let working = thread::Builder::new().spawn_scoped(scope, || {
                let _closer = tray.closer();
                work()
            });
            let mut working = Some(
                working
                    .map_err(|cause| Error::Failed(format!("cannot start a thread: {cause}")))?,
            );
            let (mut parcels, mut ending) = (vec![Vec::new(); self.process.count], None);
            let mut rounds = || loop {
                if tray.take(&mut parcels)
                    && let Some(working) = working.take()
                {
                    ending = Some(
                        match working.join().unwrap_or_else(|cause| panic::resume_unwind(cause)) {
                            Ok(values) => Ok(values),
                            Err(Halt::Stopped(reason)) => Err(self.monitor.stop(reason)),
                            Err(Halt::Failed(error)) => return Err(error),
                        },
                    );
                }
                let note = Note { alarm: self.monitor.check().err(), ending: ending.clone() };
                let notes = self.round(&mut parcels, note, router)?;
                if let Some(endings) =
                    notes.into_iter().map(|note| note.ending).collect::<Option<Vec<_>>>()
                {
                    return Ok(endings);
                }
            };
            let endings = rounds().inspect_err(|_| _ = self.monitor.stop(StopReason::Cancelled))?;
            Ok(endings.into_iter().collect::<Result<_, _>>()?)
        })
    }

    /// Trades parcels with every peer. Returns every process's note, by rank.
    fn round(
        &self,
        parcels: &mut [Vec<u8>],
        own: Note,
        router: Option<&Router<'_>>,
    ) -> Result<Vec<Note>, Error> {
        for (rank, parcel) in
            parcels.iter_mut().enumerate().filter(|(rank, _)| *rank != self.process.rank)
        {
            parcel::sign(parcel, self.process.rank, &own);
            self.post.send(rank, parcel);
        }
        let mut notes = vec![own; self.process.count];
        let garbled = || Error::Failed("a peer sent a garbled message".to_owned());
        for envelope in self.post.collect(|| _ = self.monitor.check())? {
            let (rank, note, mut blocks) = parcel::open(envelope.parcel()).ok_or_else(garbled)?;
            if let Some(reason) = note.alarm {
                self.monitor.stop(reason);
            }
            *notes.get_mut(rank).ok_or_else(garbled)? = note;
            // Blocks come with no router only if this process withdrew, which stops the phase.
            while let Some(router) = router.filter(|_| !blocks.is_empty()) {
                let (bucket, keys) = parcel::next_block(&mut blocks).ok_or_else(garbled)?;
                if !router.owns(bucket) {
                    return Err(garbled());
                }
                match router.receive(bucket, keys, self.key_bytes) {
                    // A stop lasts, so the layer that lacks these keys is never deduplicated.
                    Err(Halt::Stopped(reason)) => _ = self.monitor.stop(reason),
                    Err(Halt::Failed(error)) => return Err(error),
                    Ok(()) => {}
                }
            }
        }
        Ok(notes)
    }
}

impl Peers for Mesh<'_> {
    fn process(&self) -> Process {
        self.process
    }

    fn all_gather(&self, work: Work<'_>) -> Result<Vec<Values>, Halt> {
        self.phase(&Tray::new(self.process, ROUND_BYTES), None, work)
    }

    fn exchange(&self, sink: &dyn BucketSink, pool: &Pool, work: Scatter<'_>) -> Result<(), Halt> {
        let tray = Tray::new(self.process, ROUND_BYTES);
        let router = Router::new(sink, pool, &tray, self.process);
        self.phase(&tray, Some(&router), &mut || work(&router).map(|()| Values::new())).map(drop)
    }
}
