//! Strategies and solvers from outside the engine, through the public API alone.

use tremaux::{
    Heuristic, Limits, Search, Solution, StateSpace, StopReason, Verdict, from_fn,
    heuristic::Zero,
    mode::Mode,
    plugin::{
        self, AnyStrategy, Input, Instance, InstanceBuilder, Notation, Options, Request,
        WithStrategies,
    },
    strategy::{Context, Parameter, Strategy, StrategyInfo},
};

/// Takes the move with the least estimate, until a goal or so many `steps`.
struct Climb;

impl Strategy for Climb {
    const INFO: StrategyInfo = StrategyInfo::new("climb", "downhill, with no way back")
        .parameters(&[Parameter::whole("steps", 50, "the most moves").at_least(1.0).at_most(99.0)]);

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let space = context.space();
        let mut meter = context.meter();
        let mut lease = context.lease();
        let mut state = space.start();
        let mut moves = Vec::new();
        let mut cost = 0;
        context.prove(1);
        while !space.is_goal(&state) {
            meter.expand()?;
            let mut children = Vec::new();
            space.successors(&state, |step, child| children.push((step, child)));
            let best =
                children.into_iter().min_by_key(|(_, child)| heuristic.estimate(space, child).0);
            let (step, child) = best
                .filter(|_| moves.len() < context.parameter("steps") as usize)
                .ok_or(StopReason::Depth)?;
            (cost, state) = (cost + context.cost(&state, &step), child);
            lease.push(&mut moves, step)?;
        }
        Ok(Verdict::Solved(Solution::new(moves, cost, false)))
    }
}

/// Counts up to a number, by ones and twos.
struct Stairs(u32);

impl StateSpace for Stairs {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, &n: &u32) -> bool {
        n == self.0
    }

    fn successors(&self, &n: &u32, mut emit: impl FnMut(u32, u32)) {
        (1..=2).filter(|step| n + step <= self.0).for_each(|step| emit(step, n + step));
    }
}

impl Notation for Stairs {
    fn move_text(&self, step: &u32) -> String {
        step.to_string()
    }

    fn state_text(&self, n: &u32) -> String {
        n.to_string()
    }
}

#[test]
fn the_library_runs_one_with_its_parameters() {
    let search = Search::new(&Stairs(60));
    let left = |n: &u32| u64::from(60 - n).div_ceil(2);
    assert_eq!(search.solve::<Climb>(&left, &[]).unwrap().solution().unwrap().cost, 30);
    let stopped = search.solve::<Climb>(&Zero, &[]).unwrap();
    assert_eq!(
        (stopped.stop_reason(), stopped.lower_bound(), stopped.stats.expanded),
        (Some(StopReason::Depth), Some(1), 51)
    );
    assert_eq!(
        search.solve::<Climb>(&Zero, &[("steps", 60.0)]).unwrap().solution().unwrap().cost,
        60
    );
    for (parameter, fault) in [
        (("steps", 0.0), "from 1 to 99"),
        (("steps", 1.5), "whole"),
        (("width", 1.0), "takes no width"),
    ] {
        assert!(
            search.solve::<Climb>(&Zero, &[parameter]).unwrap_err().to_string().contains(fault)
        );
    }
    let tight = search.limits(Limits::new().memory(16));
    assert_eq!(tight.solve::<Climb>(&left, &[]).unwrap().stop_reason(), Some(StopReason::Memory));
}

#[test]
fn a_puzzle_offers_one_with_its_heuristic_or_with_zero() {
    let puzzle =
        *tremaux_puzzles::offering::<Climb>().iter().find(|it| it.name() == "pancake").unwrap();
    let stack = Input::new("4 3 2 1 5").instances(puzzle, &Options::new()).next().unwrap().unwrap();
    let answer = stack.solve(&Request::new().parameter("steps", 3.0)).unwrap();
    assert_eq!(
        (answer.strategy(), answer.heuristic(), answer.moves()),
        ("climb", Some("gap"), Some(vec!["4".to_owned()]))
    );

    let stairs = plugin::from_fn("stairs", "Climb", &["5"], |input| {
        Ok(Instance::of(Stairs(input.number(0..=9, "a stair")?)).build())
    });
    let puzzle = WithStrategies::new(&stairs, &[AnyStrategy::of::<Climb>()]);
    let blind = Input::new("5").instances(&puzzle, &Options::new()).next().unwrap().unwrap();
    let answer = blind.solve(&Request::new().strategy("climb")).unwrap();
    assert_eq!((answer.heuristic(), answer.moves().unwrap().len()), (None, 5));
    assert!(blind.check(&Request::new()).holds());
}

#[test]
fn a_solver_keeps_its_name_from_a_built_in_strategy() {
    let by_ones = |context: &Context<'_, Stairs, _>| {
        let stairs = context.space();
        Ok(Verdict::Solved(Solution::new(vec![1; stairs.0 as usize], stairs.0.into(), false)))
    };
    let instance = Instance::of(Stairs(4))
        .heuristic("zero", |_, _| Ok(Zero))
        .solver_with("greedy", by_ones)
        .build();
    assert_eq!(instance.strategies().iter().filter(|&&name| name == "greedy").count(), 1);
    let answer = instance.solve(&Request::new().strategy("greedy")).unwrap();
    assert_eq!((answer.heuristic(), answer.moves().unwrap().len()), (None, 4));
    assert!(instance.check(&Request::new()).holds());
}

#[test]
fn a_misspelt_preferred_heuristic_breaks_a_law() {
    let stairs =
        || -> InstanceBuilder<_> { Instance::of(Stairs(4)).heuristic("zero", |_, _| Ok(Zero)) };
    assert!(stairs().prefer_heuristic("zero").build().check(&Request::new()).holds());
    let report = stairs().prefer_heuristic("zeor").build().check(&Request::new());
    assert!(!report.holds() && report.to_string().contains("`zeor`"), "{report}");
}

/// Climbs `top` stairs in two halves, each a search of its own.
fn in_halves(top: u32) -> Instance {
    let half = Stairs(top / 2);
    let solve = move |context: &Context<'_, Stairs, _>| {
        let mut moves = Vec::new();
        for _ in 0..2 {
            match context.search(&half)?.bfs().verdict {
                Verdict::Solved(found) => moves.extend(found.moves),
                Verdict::Stopped { reason, .. } => return Err(reason),
                Verdict::Unsolvable => return Ok(Verdict::Unsolvable),
            }
        }
        let cost = moves.len() as u64;
        Ok(Verdict::Solved(Solution::new(moves, cost, false)))
    };
    Instance::of(Stairs(top)).solver_with("halves", solve).build()
}

#[test]
fn a_nested_search_shares_the_limits_and_the_statistics() {
    let instance = in_halves(20_000);
    let alone = Search::new(&Stairs(10_000)).bfs().stats;
    let outcome =
        |limits| instance.solve(&Request::new().limits(limits)).unwrap().outcome().clone();
    let whole = outcome(Limits::new());
    assert_eq!(
        (whole.solution().unwrap().cost, whole.stats.expanded),
        (10_000, 2 * alone.expanded)
    );
    assert_eq!(
        (whole.stats.generated, whole.stats.peak_bytes),
        (2 * alone.generated, alone.peak_bytes)
    );

    let nodes = outcome(Limits::new().nodes(15_000));
    assert_eq!((nodes.stop_reason(), nodes.stats.expanded), (Some(StopReason::Nodes), 15_000));
    assert_eq!(outcome(Limits::new().memory(20_000)).stop_reason(), Some(StopReason::Memory));
    assert_eq!(outcome(Limits::new().depth(10)).stop_reason(), Some(StopReason::Depth));
    assert_eq!(
        outcome(Limits::new().time(std::time::Duration::ZERO)).stop_reason(),
        Some(StopReason::Time)
    );
}

#[test]
fn a_nested_search_stopped_by_its_own_limit_leaves_the_solver_running() {
    let solve = |context: &Context<'_, Stairs, _>| {
        let endless = from_fn(0_u64, |&n| [n + 1], |_| false);
        let trial = context.search(&endless)?.limits(Limits::new().nodes(100)).bfs();
        assert_eq!(trial.stop_reason(), Some(StopReason::Nodes));
        Ok(context.search(context.space())?.bfs().verdict)
    };
    let instance = Instance::of(Stairs(2)).solver_with("trial", solve).build();
    let answer = instance.solve(&Request::new().limits(Limits::new().nodes(101))).unwrap();
    assert_eq!((answer.moves().unwrap().len(), answer.outcome().stats.expanded), (1, 101));
}

#[test]
fn a_cost_is_past_the_depth_limit_only_if_every_move_costs_one() {
    /// Gives the least such cost below 10 as its lower bound, or else 0.
    struct LeastPastLimit;

    impl Strategy for LeastPastLimit {
        const INFO: StrategyInfo = StrategyInfo::new("least", "no solution");

        fn solve<S: StateSpace>(
            context: &Context<'_, S, impl Mode<S>>,
            _: &impl Heuristic<S>,
        ) -> Result<Verdict<S::Move>, StopReason> {
            context.prove((0..10).find(|&cost| context.is_past_depth_limit(cost)).unwrap_or(0));
            Err(StopReason::Depth)
        }
    }

    fn least(space: &impl StateSpace, limits: Limits) -> Option<u64> {
        let search = Search::new(space).limits(limits);
        search.solve::<LeastPastLimit>(&Zero, &[]).unwrap().lower_bound()
    }

    let weighted = tremaux::from_weighted_fn(0_u32, |&n| [(n + 1, 5)], |&n| n == 9);
    assert_eq!(least(&Stairs(60), Limits::new().depth(3)), Some(4));
    assert_eq!(least(&Stairs(60), Limits::new()), Some(0));
    assert_eq!(least(&weighted, Limits::new().depth(3)), Some(0));
}
