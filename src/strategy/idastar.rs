//! IDA* and IDDFS: [iterative deepening](super::deepening) by cost and an estimate, or by moves.

use std::hash::Hash;

use super::deepening::{self, Deepened};
use crate::{
    Error, Heuristic, Outcome, Search, StateSpace, StopReason, Storage, Verdict,
    mode::{Mode, ModeWith},
    resumable::{Resumable, fingerprint},
    search::{Context, StrategyInfo},
    space::{has_unit_costs, priced_children},
};

pub(crate) const IDDFS: StrategyInfo =
    StrategyInfo::new("iddfs", "the fewest moves, in memory for one path")
        .blind()
        .depth_first()
        .parallel()
        .fixed_answer();

pub(crate) const IDASTAR: StrategyInfo =
    StrategyInfo::new("idastar", "the least cost, in memory for one path")
        .informed()
        .depth_first()
        .parallel()
        .fixed_answer();

pub(crate) fn iddfs<S: StateSpace, M: Mode<S>>(
    context: &Context<'_, S, M>,
) -> Result<Verdict<S::Move>, StopReason> {
    context.note_move_pruning();
    Ok(deepening::by_moves::<S, M>(context.problem))
}

pub(crate) fn idastar<S: StateSpace, H: Heuristic<S>, M: ModeWith<S, H>>(
    context: &Context<'_, S, M>,
    heuristic: &H,
) -> Result<Verdict<S::Move>, StopReason> {
    context.note_move_pruning();
    let Deepened { verdict, closest } =
        deepening::by_cost::<S, H, M>(context.problem, heuristic, context.side_search());
    context.set_closest(closest);
    Ok(verdict)
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Iterative deepening: the fewest moves, in memory for one path. It repeats work wherever
    /// paths merge. It can prove a cyclic space unsolvable only up to four million states.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// assert_eq!(tremaux::Search::new(&space).iddfs().solution().unwrap().cost, 7);
    /// ```
    pub fn iddfs(&self) -> Outcome<S::Move> {
        self.solve_by(iddfs)
    }

    /// IDA*: the least cost, if `heuristic` never overestimates, in memory for one path. It suits
    /// spaces with few distinct costs and few merging paths.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let sevens = |&n: &u64| 30_u64.saturating_sub(n) / 7;
    /// assert_eq!(tremaux::Search::new(&space).idastar(&sevens).solution().unwrap().cost, 6);
    /// ```
    pub fn idastar<H: Heuristic<S>>(&self, heuristic: &H) -> Outcome<S::Move>
    where
        M: ModeWith<S, H>,
    {
        self.solve_by(|context| idastar(context, heuristic))
    }

    /// [`iddfs`](Self::iddfs), with checkpoints or across machines.
    ///
    /// # Errors
    /// As for [`idastar_in`](Self::idastar_in).
    pub fn iddfs_in(&self, storage: &Storage) -> Result<Outcome<S::Move>, Error> {
        self.deepen_in(storage, true, &Self::iddfs)
    }

    /// [`idastar`](Self::idastar), with checkpoints or across machines. It gives the same moves,
    /// to every process, however often it is stopped. The heuristic may differ between runs and
    /// processes, so long as none overestimates. The statistics are of this run alone.
    ///
    /// ```
    /// use tremaux::{Limits, Search, Storage};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let space = tremaux::from_fn(1_u64, |&n| [n + 1, n * 3], |&n| n == 2_000);
    /// let (search, storage) = (Search::new(&space), Storage::new("sums").workdir(folder.path()));
    /// let brief = search.clone().limits(Limits::new().nodes(1_000));
    /// assert!(brief.idastar_in(&|_: &_| 0, &storage)?.stop_reason().is_some());
    /// assert_eq!(search.idastar_in(&|_: &_| 0, &storage)?.verdict, search.iddfs().verdict);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Refused`] if the work folder is another search's, in use or damaged, if a peer runs
    /// another search, or if this one has [other starts](Self::starts). [`Error::Failed`] if the
    /// disk or the network fails, or a peer is lost.
    pub fn idastar_in<H: Heuristic<S>>(
        &self,
        heuristic: &H,
        storage: &Storage,
    ) -> Result<Outcome<S::Move>, Error>
    where
        M: ModeWith<S, H>,
    {
        self.deepen_in(storage, false, &|search| search.idastar(heuristic))
    }

    fn deepen_in(
        &self,
        storage: &Storage,
        by_moves: bool,
        deepen: &dyn Fn(&Self) -> Outcome<S::Move>,
    ) -> Result<Outcome<S::Move>, Error> {
        if self.starts.is_some() {
            let cause =
                "a search with checkpoints or across machines takes only the space's own start";
            return Err(Error::Refused(cause.to_owned()));
        }
        let fingerprint = fingerprint(
            self.space.start(),
            &|state, emit| priced_children(self.space, state, emit),
            &|state, mut hasher| {
                state.hash(&mut hasher);
                self.space.is_goal(state)
            },
        );
        let resumable = Resumable {
            storage,
            limits: &self.limits,
            by_moves,
            has_costs: !has_unit_costs::<S>(),
            prunes: self.prunes,
            heuristic: None,
            fingerprint,
        };
        resumable.run(
            &mut |limits, tasks| Ok(deepen(&self.clone().limits(limits).with_tasks(Some(tasks)))),
            |outcome| outcome,
        )
    }
}
