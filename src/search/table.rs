//! Strategies as a table. A table is a type, so that each puzzle gets its own copy of each
//! strategy's code, and a name is looked up once a search.

pub(crate) use self::sealed::Lookup;
use super::{
    context::Context,
    info::{Needs, StrategyInfo},
    mode::{Mode, ModeWith},
};
use crate::{
    Backward, StateSpace, StopReason, Verdict,
    heuristic::{Heuristic, Zero},
};

/// A search algorithm, written once for every space and heuristic. `docs/writing-a-strategy.md`
/// has a worked example.
pub trait Strategy: 'static {
    /// Its name, help, parameters and needs.
    const INFO: StrategyInfo;

    /// Searches. No start is a goal, since the engine settles that case itself.
    ///
    /// # Errors
    /// If a limit is met. The outcome is then [stopped](Verdict::Stopped), with the bound that was
    /// [proven](Context::prove), or else solved by the best solution [so far](Context::improve).
    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason>;
}

/// A list of strategies: `()`, one [`Strategy`], or a pair of lists such as `(A, (B, C))`.
pub trait Strategies: Lookup {}

impl<T: Lookup> Strategies for T {}

/// A strategy's code for one space, mode and heuristic.
pub(crate) type Solve<S, M, H = Zero> =
    fn(&Context<'_, S, M>, &H) -> Result<Verdict<<S as StateSpace>::Move>, StopReason>;

mod sealed {
    use super::{Backward, Heuristic, Mode, ModeWith, Solve, StateSpace, StrategyInfo};

    /// One look-up for each capability, called where its bound is known.
    pub trait Lookup: 'static {
        fn list(all: &mut Vec<StrategyInfo>);

        fn blind<S: StateSpace, M: Mode<S>>(_name: &str) -> Option<Solve<S, M>> {
            None
        }

        fn backward<S: Backward, M: Mode<S>>(_name: &str) -> Option<Solve<S, M>> {
            None
        }

        fn informed<S: StateSpace, H: Heuristic<S>, M: ModeWith<S, H>>(
            _name: &str,
        ) -> Option<Solve<S, M, H>> {
            None
        }
    }
}

// The conditions are constants, so code that a strategy does not need is not compiled.
impl<T: Strategy> Lookup for T {
    fn list(all: &mut Vec<StrategyInfo>) {
        all.push(T::INFO);
    }

    fn blind<S: StateSpace, M: Mode<S>>(name: &str) -> Option<Solve<S, M>> {
        if const { matches!(T::INFO.needs, Needs::Heuristic) } {
            return None;
        }
        (name == T::INFO.name).then_some(T::solve::<S>)
    }

    fn informed<S: StateSpace, H: Heuristic<S>, M: ModeWith<S, H>>(
        name: &str,
    ) -> Option<Solve<S, M, H>> {
        if const { T::INFO.uses_heuristic() } {
            return (name == T::INFO.name).then_some(T::solve::<S>);
        }
        None
    }
}

impl Lookup for () {
    fn list(_: &mut Vec<StrategyInfo>) {}
}

impl<A: Lookup, B: Lookup> Lookup for (A, B) {
    fn list(all: &mut Vec<StrategyInfo>) {
        A::list(all);
        B::list(all);
    }

    fn blind<S: StateSpace, M: Mode<S>>(name: &str) -> Option<Solve<S, M>> {
        A::blind(name).or(B::blind(name))
    }

    fn backward<S: Backward, M: Mode<S>>(name: &str) -> Option<Solve<S, M>> {
        A::backward(name).or(B::backward(name))
    }

    fn informed<S: StateSpace, H: Heuristic<S>, M: ModeWith<S, H>>(
        name: &str,
    ) -> Option<Solve<S, M, H>> {
        A::informed(name).or(B::informed(name))
    }
}
