//! A census: every reachable state, counted by its distance from the start. It takes the leanest
//! store that the space allows: two bits a rank, buckets of keys, or a table of states.

use super::ranked_bfs;
use crate::{
    Census, Error, Packed, Ranked, Search, Shape, StateSpace, StopReason, Storage, bucket_bfs,
    mode,
    mode::{ByMode, Mode, Shareable},
    run::Monitor,
    search::{Capabilities, LayerWalk, Problem, SearchGraph, SpaceGraph},
    space::census_shape,
    storage::halt::Halt,
    store::{AsKey, AsState, Encoding},
};

impl<S: Ranked + Sync> Capabilities<S> {
    pub(crate) fn ranked(mut self) -> Self {
        self.ranked_census = Some(ranked_bfs::census);
        self
    }
}

impl<S: StateSpace, M> Search<'_, S, M> {
    /// Lets [`explore`](Self::explore) use two bits a state, on all cores, when it has no depth
    /// limit and the bits fit the memory limit (1 GiB if there is none).
    pub fn ranked(mut self) -> Self
    where
        S: Ranked + Sync,
    {
        self.capabilities = self.capabilities.ranked();
        self
    }
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Counts every reachable state by its distance from the start. Nothing is pruned, and goals
    /// are passed through.
    ///
    /// ```
    /// let clock = tremaux::from_fn(0_u8, |&hour| [(hour + 1) % 12, (hour + 5) % 12], |_| false);
    /// let census = tremaux::Search::new(&clock).explore();
    /// assert_eq!((census.states(), &census.layers[..3]), (12, &[1, 2, 3][..]));
    /// ```
    pub fn explore(&self) -> Census {
        self.census(false)
    }

    /// [`explore`](Self::explore), counting each class of [symmetric](StateSpace::canonicalize)
    /// states once.
    pub fn explore_classes(&self) -> Census {
        self.census(true)
    }

    pub(crate) fn census(&self, by_classes: bool) -> Census {
        let mut layers = Vec::new();
        let (result, stats) = self.run(|problem| {
            let problem = problem.unpruned(by_classes);
            let is_whole = problem.monitor.depth_limit() == usize::MAX;
            let ranked = self.capabilities.ranked_census;
            let ranked =
                ranked.filter(|_| is_whole && !by_classes && problem.other_starts.is_none());
            let result = ranked.and_then(|census| census(problem, &mut layers));
            result.unwrap_or_else(|| M::dispatch(InMemory { problem, sizes: &mut layers }))
        });
        Census { layers, stopped: self.checked(result).err(), stats }
    }

    pub(crate) fn census_in(&self, storage: &Storage, by_classes: bool) -> Result<Census, Error> {
        let mut layers = Vec::new();
        let (ending, stats) = self.clone().limits(storage.share_of(&self.limits)).run(|problem| {
            M::dispatch(InStorage {
                problem: problem.unpruned(by_classes),
                storage,
                sizes: &mut layers,
            })
        });
        match ending {
            Ok(()) => Ok(Census { layers, stopped: None, stats }),
            Err(Halt::Stopped(reason)) => Ok(Census { layers, stopped: Some(reason), stats }),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl<S: Packed + Shareable> Search<'_, S, mode::Packed> {
    /// [`explore`](Self::explore), on disk or across machines. The statistics are of this run
    /// alone. In a cluster, every process gets the same layers.
    ///
    /// # Errors
    /// [`Error::Refused`] if the work folder is another search's, in use or damaged, or a peer runs
    /// another search. [`Error::Failed`] if the disk or the network fails, or a peer is lost.
    pub fn explore_in(&self, storage: &Storage) -> Result<Census, Error> {
        self.census_in(storage, false)
    }

    /// [`explore_classes`](Self::explore_classes), on disk or across machines.
    ///
    /// # Errors
    /// As for [`explore_in`](Self::explore_in).
    pub fn explore_classes_in(&self, storage: &Storage) -> Result<Census, Error> {
        self.census_in(storage, true)
    }
}

/// Pushes the size of each finished layer.
struct InMemory<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    sizes: &'a mut Vec<u64>,
}

impl<S: StateSpace> ByMode<S> for InMemory<'_, S> {
    type Output = Result<(), StopReason>;

    fn plain(self) -> Self::Output {
        in_table::<S, AsState>(self.problem, self.sizes)
    }

    fn packed(self) -> Self::Output
    where
        S: Shareable + Packed,
    {
        match self.problem.other_starts {
            Some(_) => in_table::<S, AsKey>(self.problem, self.sizes),
            None => bucket_bfs::census(self.problem, self.sizes),
        }
    }
}

fn in_table<S: StateSpace, E: Encoding<S>>(
    problem: Problem<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let shape = match problem.shape() {
        shape if shape.is_graded() => census_shape(problem.space, problem.uses_symmetry),
        shape => shape,
    };
    in_graph(&mut SpaceGraph::<S, E>::new(problem), problem.monitor, shape, sizes)
}

fn in_graph(
    graph: &mut dyn SearchGraph,
    monitor: &Monitor<'_>,
    shape: Shape,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let mut walk = LayerWalk::new(graph, monitor, shape)?;
    let mut lease = monitor.lease();
    while walk.layer().len() > 0 {
        lease.push(sizes, walk.layer().len() as u64)?;
        walk.advance(None)?;
    }
    Ok(())
}

struct InStorage<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    storage: &'a Storage,
    sizes: &'a mut Vec<u64>,
}

impl<S: StateSpace> ByMode<S> for InStorage<'_, S> {
    type Output = Result<(), Halt>;

    fn plain(self) -> Self::Output {
        let cause = "only a puzzle whose states are packed into keys can be explored on disk or \
                     across machines, and this one's are not";
        Err(Error::Refused(cause.to_owned()).into())
    }

    fn packed(self) -> Self::Output
    where
        S: Shareable + Packed,
    {
        if self.problem.other_starts.is_some() {
            let cause = "a census on disk or across machines takes only the space's own start";
            return Err(Error::Refused(cause.to_owned()).into());
        }
        bucket_bfs::census_in(self.problem, self.storage, self.sizes)
    }
}
