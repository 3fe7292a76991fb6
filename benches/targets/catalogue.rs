//! Other puzzles, so that the gains are not the 15-puzzle's alone.

use tremaux::{Limits, Search};
use tremaux_puzzles::{pegs::Pegs, queens::Queens, rush_hour::RushHour};

use crate::{
    inputs::{instance, on},
    peer::Peer,
    suite::Suite,
};

const QUEENS: usize = 15;
/// Boards from Michael Fogleman's database, with 42,000 to 56,000 states each.
const CAR_PARKS: [&str; 3] = [
    "ooJBBBHoJKCCHAAKoMoIDDLMoIEELoFFooLx",
    "HIoxxoHIDDLoHAAKLooooKEEooJFFMGGJooM",
    "HIoxCCHIDDLoHAAKLooooKEEooJFFMGGJooM",
];
const ROOMY_CAR_PARK: &str = "BBoCCoooooDDAAoHIJGKoHIJGKEEooooFFoo";

pub fn run(suite: &mut Suite) {
    queens(suite);

    rush_hour(suite, "rush hour census, 50k states", &CAR_PARKS);
    rush_hour(suite, "rush hour census, 180k states", &[ROOMY_CAR_PARK]);

    let english: Pegs = "english".parse().expect("a board");
    let job = "pegs census";
    let peer = suite.time(job, "pathfinding", || Peer::<_, 76>(&english).reach(u64::MAX));
    let one = suite.time(job, "1 thread", || on(&english, 1).explore_classes().states());
    let two = suite.time(job, "2 threads", || on(&english, 2).explore_classes().states());
    suite.compare(&one, &peer);
    suite.faster(&two, &peer, 3.0);

    let options = tremaux::plugin::Options::new().with("finish", "4,4");
    let central = instance(&tremaux_puzzles::pegs::Plugin, "english", &options);
    let games = suite.time("pegs central games", "count", || {
        let count = central.count(&tremaux::plugin::Request::new(), None).expect("no options");
        count.solutions.bits()
    });
    suite.within(&games, 1_024.0);
}

fn rush_hour(suite: &mut Suite, job: &str, boards: &[&str]) {
    let parks: Vec<RushHour> = boards.iter().map(|it| it.parse().expect("a board")).collect();
    let total = |count: &dyn Fn(&RushHour) -> u64| parks.iter().map(count).sum();
    let peer = suite.time(job, "pathfinding", || total(&|it| Peer::<_, 64>(it).reach(u64::MAX)));
    let one = suite.time(job, "1 thread", || total(&|it| on(it, 1).explore().states()));
    let two = suite.time(job, "2 threads", || total(&|it| on(it, 2).explore().states()));
    // Half of our time is the listing of moves, which the peer shares, so this is only a floor.
    suite.faster(&one, &peer, 1.0);
    suite.compare(&two, &peer);
}

/// Pruning is off, so that both sides visit the same placements.
fn queens(suite: &mut Suite) {
    let board = Queens::<1>::new(QUEENS).expect("at most 16");
    let count = |threads| {
        let search = Search::new(&board).threaded().prune(false);
        let count = search.limits(Limits::new().threads(threads)).count();
        count.solutions.try_into().expect("a few million")
    };
    let all = std::hint::black_box((1 << QUEENS) - 1);
    let by_hand = suite.time("queens", "hand-written", || placements(all, 0, 0));
    let one = suite.time("queens", "1 thread", || count(1));
    let two = suite.time("queens", "2 threads", || count(2));
    suite.faster(&one, &by_hand, 0.6);
    suite.faster(&two, &one, 1.6);
}

/// The textbook recursion, on the open columns and the two sets of attacked diagonals.
fn placements(open: u32, leftward: u32, rightward: u32) -> u64 {
    let mut safe = open & !(leftward | rightward);
    let mut total = u64::from(open == 0);
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        safe &= safe - 1;
        total += placements(open ^ queen, (leftward | queen) >> 1, (rightward | queen) << 1);
    }
    total
}
