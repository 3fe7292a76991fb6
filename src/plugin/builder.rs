//! Registration: each call names an opt-in where its bounds are known, and stores the code for it.

use std::{fmt, marker::PhantomData};

use super::{
    Instance, Notation,
    guide::{Guide, Guided},
    model::Model,
    playing::Playing,
};
use crate::{
    Backward, Heuristic, InPlace, Meter, Packed, Ranked, StopReason, Verdict,
    check::OptIns,
    heuristic::Tables,
    mode::{self, Mode, ModeWith},
    strategy::Abilities,
};

/// Says what an instance's space can do. Made by [`Instance::of`].
#[must_use]
pub struct InstanceBuilder<S: Notation, M = mode::Threaded>(Model<S, M>);

impl Instance {
    /// Starts to describe an instance. `bfs`, `iddfs`, `backtracking` and `dijkstra` come free.
    pub fn of<S: Notation>(space: S) -> InstanceBuilder<S> {
        InstanceBuilder::new(space)
    }

    /// [`of`](Self::of), for a space that is searched as by [`Search::packed`](crate::Search::packed).
    pub fn packed<S: Notation + Packed>(space: S) -> InstanceBuilder<S, mode::Packed> {
        let mut builder = InstanceBuilder::new(space);
        builder.0.opt_ins.packed();
        builder
    }
}

impl<S: Notation, M: Mode<S> + 'static> InstanceBuilder<S, M> {
    fn new(space: S) -> Self {
        Self(Model {
            space,
            abilities: Abilities::new(),
            playing: Playing::by_copy(),
            opt_ins: OptIns::new(),
            bidirectional: None,
            heuristics: Vec::new(),
            solvers: Vec::new(),
            preferred: None,
            note: None,
            mode: PhantomData,
        })
    }

    /// Backtracks and replays without copying states.
    pub fn in_place(mut self) -> Self
    where
        S: InPlace,
    {
        self.0.abilities = self.0.abilities.in_place();
        self.0.playing = Playing::in_place();
        self.0.opt_ins.in_place();
        self
    }

    /// Explores in two bits a state, when that fits.
    pub fn ranked(mut self) -> Self
    where
        S: Ranked,
    {
        self.0.abilities = self.0.abilities.ranked();
        self.0.opt_ins.ranked();
        self
    }

    /// Adds `bidirectional`.
    pub fn backward(mut self) -> Self
    where
        S: Backward,
    {
        self.0.bidirectional = Some(|search| search.bidirectional());
        self.0.opt_ins.backward();
        self
    }

    /// Adds a heuristic, and with it `astar`, `idastar` and `beam`. It is made only when it is
    /// used. The first one added is the default.
    pub fn heuristic<H>(
        mut self,
        name: &'static str,
        make: impl Fn(&S, &Tables) -> Result<H, StopReason> + Send + Sync + 'static,
    ) -> Self
    where
        H: Heuristic<S> + 'static,
        M: ModeWith<S, H>,
    {
        let make = move |space: &S, tables: &Tables| {
            Ok(Box::new(Guided(make(space, tables)?)) as Box<dyn Guide<S, M>>)
        };
        self.0.heuristics.push((name, Box::new(make)));
        self
    }

    /// Adds a solver of the puzzle's own, as a strategy. It obeys limits by calling the [`Meter`].
    pub fn solver(
        mut self,
        name: &'static str,
        solve: fn(&S, &mut Meter<'_>) -> Verdict<S::Move>,
    ) -> Self {
        self.0.solvers.push((name, solve));
        self
    }

    /// Names the default strategy. Otherwise it is the first of: the puzzle's own solver, `astar`,
    /// `dijkstra` if moves have costs, `backtracking` if all solutions are equally long, and `bfs`.
    pub fn prefer(mut self, strategy: &'static str) -> Self {
        self.0.preferred = Some(strategy);
        self
    }

    /// A remark to show if the instance proves unsolvable, such as a likely mistake in the input.
    pub fn if_unsolvable(mut self, note: impl Into<String>) -> Self {
        self.0.note = Some(note.into());
        self
    }

    /// The finished instance.
    #[must_use]
    pub fn build(self) -> Instance {
        Instance(Box::new(self.0), Default::default())
    }

    /// Makes the named heuristic the default, where that depends on the instance.
    pub fn prefer_heuristic(mut self, name: &str) -> Self {
        self.0.heuristics.sort_by_key(|&(other, _)| other != name);
        self
    }
}

impl<S: Notation, M> fmt::Debug for InstanceBuilder<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstanceBuilder").finish_non_exhaustive()
    }
}
