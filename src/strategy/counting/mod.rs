//! Counting the solutions with the fewest moves.
//!
//! Where paths merge, each layer maps a state to the number of shortest paths that reach it.
//! Where they do not, the same layers supply a few thousand subtrees, and threads walk those.

mod paths;
mod subtrees;
mod tally;

use num_bigint::BigUint;

use self::{paths::PathCounts, subtrees::Subtrees};
use super::{Context, backtracking::Walker};
use crate::{StateSpace, StopReason, run::in_parallel};

/// Enough to keep threads evenly busy, and few enough to be made at once.
const SUBTREES: usize = 2_048;

/// The solutions found, and whether that is all.
pub(crate) type Counted = (BigUint, Result<(), StopReason>);

/// Counts layer by layer, up to the first layer with a goal.
pub(crate) fn by_layers<S: StateSpace>(context: Context<'_, S>) -> Counted {
    let count = || {
        let mut paths = PathCounts::new(context)?;
        while paths.to_goals().is_none() && !paths.layer().is_empty() {
            paths.advance()?;
        }
        Ok(paths.to_goals().unwrap_or_default())
    };
    count().map_or_else(|reason| (BigUint::ZERO, Err(reason)), |solutions| (solutions, Ok(())))
}

/// What to count by backtracking.
pub(crate) struct Question<S: StateSpace> {
    /// The moves in a shortest solution, if there is one.
    pub(crate) length: usize,
    pub(crate) enough: Option<u64>,
    pub(crate) walker: Walker<S>,
}

pub(crate) fn by_backtracking<S: StateSpace>(
    context: Context<'_, S>,
    question: &Question<S>,
) -> Counted {
    split(context, question, |subtrees| subtrees.count())
}

pub(crate) fn by_backtracking_on_threads<S>(
    context: Context<'_, S>,
    question: &Question<S>,
) -> Counted
where
    S: StateSpace<State: Sync> + Sync,
{
    split(context, question, |subtrees| {
        in_parallel(context.monitor, context.monitor.threads(), &|| subtrees.count()).map(drop)
    })
}

fn split<S: StateSpace>(
    context: Context<'_, S>,
    question: &Question<S>,
    count: impl FnOnce(&Subtrees<'_, S>) -> Result<(), StopReason>,
) -> Counted {
    // Layers copy states, which is what stepping in place is there to avoid.
    let is_cheap_to_copy =
        !question.walker.is_in_place || context.space.heap_bytes(&context.space.start()) == 0;
    let top = || {
        let mut paths = PathCounts::new(context)?;
        while is_cheap_to_copy
            && paths.depth() < question.length
            && (1..SUBTREES).contains(&paths.layer().len())
        {
            paths.advance()?;
        }
        Ok(paths)
    };
    match top() {
        Ok(paths) if paths.depth() == question.length || paths.layer().is_empty() => {
            (paths.to_goals().unwrap_or_default(), Ok(()))
        }
        Ok(paths) => {
            let subtrees = Subtrees::new(context, question, &paths);
            let result = count(&subtrees);
            (subtrees.into_total(), result)
        }
        Err(reason) => (BigUint::ZERO, Err(reason)),
    }
}
