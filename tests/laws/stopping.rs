//! A check ends promptly, even in the middle of one state with very many moves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tremaux::{
    Cancel, Limits, StateSpace, StopReason,
    plugin::{Coverage, Instance, Law, Notation, Request},
};

const MOVES: usize = 2_000;
/// Far enough into the comparisons of each move with every other.
const CANCEL_AT: usize = 100_000;

static COMPARISONS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Debug)]
struct Spoke(usize, Cancel);

impl PartialEq for Spoke {
    fn eq(&self, other: &Self) -> bool {
        if COMPARISONS.fetch_add(1, Relaxed) == CANCEL_AT {
            self.1.cancel();
        }
        self.0 == other.0
    }
}

struct Star(Cancel);

impl StateSpace for Star {
    type State = usize;
    type Move = Spoke;

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, _: &usize) -> bool {
        false
    }

    fn successors(&self, &state: &usize, mut emit: impl FnMut(Spoke, usize)) {
        if state == 0 {
            (1..=MOVES).for_each(|tip| emit(Spoke(tip, self.0.clone()), tip));
        }
    }
}

impl Notation for Star {
    fn move_text(&self, spoke: &Spoke) -> String {
        spoke.0.to_string()
    }

    fn state_text(&self, state: &usize) -> String {
        state.to_string()
    }
}

#[test]
fn a_cancelled_check_leaves_a_wide_state_unfinished() {
    let cancel = Cancel::new();
    let request = Request::new().limits(Limits::new().cancelled_by(&cancel));
    let report = Instance::of(Star(cancel)).build().check(&request);
    assert_eq!((report.holds(), report.stopped()), (true, Some(StopReason::Cancelled)));
    assert!(COMPARISONS.load(Relaxed) <= CANCEL_AT + MOVES);
    let distinct = report.findings().find(|finding| finding.law == Law::DistinctMoves).unwrap();
    assert_eq!(distinct.coverage, Coverage::Skipped);
}
