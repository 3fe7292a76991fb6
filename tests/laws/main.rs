//! The law checker passes honest plugins, and catches each flaw by the law that it breaks.

mod lamps;
mod plugin;
mod stopping;

use std::time::Duration;

use tremaux::{
    Cancel, Limits, Shape, StopReason,
    plugin::{Checker, Coverage, Finding, Input, Law, Report, Request, check},
};

use self::plugin::Plugin;

macro_rules! flaws {
    ($($law:ident: $($flaw:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Flaw {
            None,
            Claims(Shape),
            $($($flaw,)*)*
        }

        const FLAWS: &[(Law, Flaw)] = &[$($((Law::$law, Flaw::$flaw),)*)*];
    };
}

// Each flaw, after the first law that it breaks.
flaws! {
    Examples: NoExamples BadExample PanicInParse;
    Names: RepeatedName Preference;
    Deterministic: Order HiddenState PanicInRules;
    DistinctMoves: RepeatedMove;
    EqHash: Hash;
    MoveText: AlikeMoves SpacedMove;
    InstanceText: UnreadableText OtherText;
    Pack: Pack PanicInUnpack;
    Rank: RankCount Unrank OneWayRank;
    InPlace: MoveOrder Apply;
    Undo: Undo;
    Predecessors: MissingPredecessor StrayPredecessor;
    Goals: MissingGoal StrayGoal;
    Inverse: FartherInverse;
    Undirected: Uphill;
    SolutionLength: Length;
    Undoes: Undoes;
    Pruning: Redundant Filter MissedLabel StrayLabel;
    DeadEnds: DeadEnd;
    Unsolvable: Unsolvable;
    Symmetry: FalseSymmetry SymmetricGoal;
    Abstraction: ProjectedMove ProjectedGoal EntryAfter;
    Admissible: Overestimate;
    Consistent: Jump;
    Updates: Update StaleMemo StaleLookUp;
    LookAhead: FarLookAhead FarLookAheadAfterAMove;
    TableKeys: Key;
    Strategies: Detour ShortSolution GivesUp;
    Generate: Unseeded GeneratesUnsolvable;
}

/// The law, the rules in force, and the shape claimed for them.
const FALSE_SHAPES: [(Law, Shape, Shape); 4] = [
    (Law::Undirected, Shape::Graded, Shape::Undirected),
    (Law::Acyclic, Shape::Undirected, Shape::Acyclic),
    (Law::Graded, Shape::Undirected, Shape::Graded),
    (Law::Tree, Shape::Graded, Shape::Tree),
];

fn broken(report: &Report) -> Vec<Law> {
    let broken = report.findings().filter(|finding| finding.counterexample.is_some());
    broken.map(|finding| finding.law).collect()
}

fn finding(report: &Report, law: Law) -> &Finding {
    report.findings().find(|finding| finding.law == law).unwrap()
}

fn check_one(flaw: Flaw, instance: &str, limits: Limits) -> Report {
    let plugin = Plugin(Shape::Undirected, flaw);
    let checker = Checker::new(&plugin).request(Request::new().limits(limits));
    checker.instances(Input::new(instance)).unwrap()
}

#[test]
fn every_puzzle_in_the_list_keeps_the_laws() {
    for &puzzle in tremaux_puzzles::ALL {
        let report = check(puzzle);
        assert!(report.holds(), "{}:\n{report}", puzzle.name());
        assert_ne!(finding(&report, Law::Strategies).coverage, Coverage::Skipped);
    }
}

#[test]
fn an_honest_plugin_passes_in_every_shape() {
    for shape in [Shape::Undirected, Shape::Directed, Shape::Acyclic, Shape::Graded, Shape::Tree] {
        let report = check(&Plugin(shape, Flaw::None));
        assert!(report.holds(), "{shape:?}:\n{report}");
        for finding in report.findings().filter(|finding| finding.law != Law::Generate) {
            assert_eq!(finding.coverage, Coverage::Exhaustive, "{shape:?}: {}", finding.law);
        }
    }
}

#[test]
fn each_flaw_is_caught_first_by_its_own_law() {
    let flaws = FLAWS.iter().map(|&(law, flaw)| (law, Shape::Undirected, flaw));
    let shapes = FALSE_SHAPES.map(|(law, rules, claim)| (law, rules, Flaw::Claims(claim)));
    let cases: Vec<_> = flaws.chain(shapes).collect();
    for &(law, rules, flaw) in &cases {
        let report = check(&Plugin(rules, flaw));
        assert_eq!(broken(&report).first(), Some(&law), "{flaw:?}:\n{report}");
    }
    for law in Law::ALL {
        assert!(cases.iter().any(|case| case.0 == *law), "no flaw breaks {law}");
    }
}

#[test]
fn a_counterexample_gives_the_instance_the_moves_and_the_state() {
    let said = |flaw, law| {
        finding(&check(&Plugin(Shape::Undirected, flaw)), law).counterexample.clone().unwrap()
    };
    assert_eq!(
        said(Flaw::Overestimate, Law::Admissible),
        "in the example `4 15`: after 0 1, at `12`: `lit` estimates 3, but a goal can be reached for 2"
    );
    assert_eq!(
        said(Flaw::PanicInUnpack, Law::Pack),
        "in the example `4 15`: after 1 2, at `9`: a panic: no such key"
    );
}

/// Thirty lamps have a billion states, and this goal is far outside the layers near the start.
#[test]
fn a_large_instance_is_sampled_and_says_so() {
    let instance = "30 1073741823";
    let limits = Limits::new().nodes(400);
    let report = check_one(Flaw::None, instance, limits.clone());
    assert!(report.holds(), "{report}");
    assert_eq!(finding(&report, Law::Admissible).coverage, Coverage::Sampled);
    assert_eq!(broken(&check_one(Flaw::Overestimate, instance, limits))[0], Law::Admissible);
}

#[test]
fn a_cancelled_check_claims_nothing() {
    let cancel = Cancel::new();
    cancel.cancel();
    let limits = [
        (Limits::new().cancelled_by(&cancel), StopReason::Cancelled),
        (Limits::new().time(Duration::ZERO), StopReason::Time),
    ];
    for (limits, reason) in limits {
        let report = check_one(Flaw::Pack, "4 15", limits);
        assert_eq!(report.stopped(), Some(reason));
        assert_eq!(finding(&report, Law::Pack).coverage, Coverage::Skipped);
    }
}
