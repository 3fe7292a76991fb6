//! Breadth-first search over hash-partitioned layers of packed states.
//!
//! A step has two phases. *Expand* scatters a layer's successors into buckets by hash. *Settle*
//! takes one bucket at a time and keeps the keys not seen before. Both read and write memory in
//! order, and random access stays inside one cache-sized table. A layer is a set, whatever the
//! threads did, and every choice from it is by hash order: answers do not depend on scheduling.
//!
//! The same steps run wherever the buckets are: a [`Home`] keeps them in memory or in files, and
//! [`Peers`] shares them out among processes.

mod census;
mod crew;
mod expand;
mod fingerprint;
mod history;
mod lasting;
mod settle;
mod storage;
mod walk_back;

pub use self::storage::Storage;
pub(crate) use self::{census::census, storage::census_in};
use self::{crew::Crew, history::History};
use crate::search::Context;
use crate::{
    Packed, StopReason, Verdict,
    external::{Alone, Halt, Home, InMemory, Outbox, Peers, Place, Role, Sink},
    space::census_shape,
};

pub(crate) fn solve<S: Packed + Sync>(context: Context<'_, S>) -> Verdict<S::Move> {
    let home = InMemory::new(context.monitor);
    let mut layers = Layers::new(context, &home, Place::ALONE, true);
    let mut search = || -> Result<Verdict<S::Move>, Halt> {
        while !layers.history.is_complete() {
            if layers.history.sizes.len() > context.monitor.depth_limit() {
                return Err(StopReason::Depth.into());
            }
            if let Some(parent) = layers.advance(&Alone, |state| context.space.is_goal(state))? {
                return layers.walk_back(parent);
            }
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|halt| {
        context.stopped_before(layers.history.sizes.len().max(1), stop_reason(halt))
    })
}

fn stop_reason(halt: Halt) -> StopReason {
    match halt {
        Halt::Stopped(reason) => reason,
        Halt::Failed(error) => unreachable!("buckets in memory cannot fail: {error}"),
    }
}

/// The part of the search that knows the puzzle. The rest knows keys only, so it is compiled once
/// for each key type.
struct Layers<'a, S: Packed> {
    context: Context<'a, S>,
    history: History<'a, S::Key>,
}

impl<'a, S: Packed + Sync> Layers<'a, S> {
    /// If `keeps_all`, old layers are kept, to walk back through.
    fn new(context: Context<'a, S>, home: &'a dyn Home, place: Place, keeps_all: bool) -> Self {
        let crew = Crew::new(context.monitor, home, place);
        // A class that comes again at a greater depth spoils a count, but not a shortest path.
        let shape = census_shape(context.space, context.uses_symmetry && !keeps_all);
        Self { context, history: History::new(crew, shape, keeps_all) }
    }

    /// Makes the next layer, unless a successor `is_wanted`: then returns its first parent.
    fn advance(
        &mut self,
        peers: &dyn Peers,
        is_wanted: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<Option<S::Key>, Halt> {
        let home = self.history.crew.home;
        let candidates = home.new_shelf(Role::Candidates, self.history.next_split());
        let candidates = candidates.map_err(|halt| peers.withdraw(halt))?;
        let mut parent = None;
        peers.exchange(&*candidates, home.pool(), &mut |sink| match self.history.sizes.len() {
            0 => self.plant(sink),
            _ => self.expand(sink, &is_wanted).map(|hit| parent = hit),
        })?;
        if parent.is_none() {
            self.history.add_layer(peers, candidates)?;
        }
        Ok(parent)
    }

    /// The candidate for layer 0.
    fn plant(&self, candidates: &dyn Sink) -> Result<(), Halt> {
        let mut outbox = Outbox::new(candidates, self.history.crew.home.pool())?;
        outbox.push(self.context.space.pack(&self.context.canonical(self.context.space.start())));
        outbox.close_all()
    }
}
