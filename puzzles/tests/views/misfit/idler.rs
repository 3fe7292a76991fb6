//! A strategy from outside the tree, whose count of expansions shows the parameters that it got.

use tremaux::{
    Heuristic, StateSpace, StopReason, Verdict,
    mode::Mode,
    strategy::{Context, Parameter, Strategy, StrategyInfo},
};

pub struct Idler;

impl Strategy for Idler {
    const INFO: StrategyInfo = StrategyInfo::new("idler", "goes nowhere").parameters(&[
        Parameter::whole("laps", 2, "how many laps").at_most(9.0),
        Parameter::whole("steps", 10, "the expansions in a lap"),
    ]);

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        _: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let mut meter = context.meter();
        for _ in 0..(context.parameter("laps") * context.parameter("steps")) as u64 {
            meter.expand()?;
        }
        Err(StopReason::Width)
    }
}
