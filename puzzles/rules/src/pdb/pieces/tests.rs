use fastrand::Rng;
use tremaux::heuristic::Tables;

use super::{Grouping, Plan, Sharing};
use crate::pdb::{
    Abstraction,
    tests::{Case, Tally, plain::Plain},
};

#[test]
fn every_plan_of_every_size_never_overestimates() {
    let mut random = Rng::with_seed(2);
    // All cases share the tables, so a key that leaves something out would show.
    let tables = Tables::new();
    let mut tally = Tally::default();
    let mut with_views = 0;
    let mut refuted = 0;
    for number in 0..300 {
        let plain = if number % 6 == 0 { Plain::bits } else { Plain::rearranging };
        let case = Case::new(plain(&mut random));
        let Abstraction::Pieces(pieces) = case.space.abstraction() else { continue };
        if pieces.is_unsolvable() {
            assert_eq!(case.distances[&case.plain.start], None, "{:?}", case.plain);
            refuted += 1;
        }
        with_views += usize::from(pieces.views().iter(1).count() > 1);
        for (level, size) in pieces.sizes().into_iter().enumerate() {
            case.check(
                &pieces.heuristic(level, &tables, &|_| true, &mut Vec::new()).unwrap().unwrap(),
                &mut tally,
            );
            for sharing in Sharing::ALL {
                let plan = Plan { grouping: random.choice(Grouping::ALL).unwrap(), sharing };
                let pdb = pieces.load(&tables, plan, &pieces.patterns(plan, size)).unwrap();
                case.check(&pdb, &mut tally);
            }
        }
    }
    assert!(tally.exact.min(tally.too_low).min(tally.dead_ends) > 1_000, "{tally:?}");
    assert!(with_views >= 20 && refuted >= 5, "{with_views} {refuted}");
}
