//! The Tower of Hanoi on four pegs: the finished plugin of `docs/writing-a-plugin.md`.
//!
//! Try `cargo run --release --features cli --example hanoi -- solve hanoi "1 1 1 1 1"`.

use tremaux::heuristic::{Abstraction, sum};
use tremaux::plugin::{Input, InputError, Instance, Notation, Options, Puzzle};
use tremaux::{Backward, Heuristic, InPlace, Packed, Ranked, Shape, StateSpace};

/// The peg of each disc, smallest first. Discs that an instance lacks stay on the last peg.
type Pegs = [u8; 16];
const LAST: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
struct Shift {
    disc: usize,
    from: u8,
    to: u8,
}

struct Hanoi {
    discs: usize,
    start: Pegs,
}

impl Hanoi {
    /// A disc may move if no smaller one is on its peg, to a peg with no smaller one.
    fn shifts(&self, pegs: &Pegs, mut emit: impl FnMut(Shift)) {
        let mut is_blocked = [false; 4];
        for (disc, &from) in pegs[..self.discs].iter().enumerate() {
            if !std::mem::replace(&mut is_blocked[usize::from(from)], true) {
                let open = (0..4).filter(|&to| !is_blocked[usize::from(to)]);
                open.for_each(|to| emit(Shift { disc, from, to }));
            }
        }
    }
}

impl StateSpace for Hanoi {
    type State = Pegs;
    type Move = Shift;

    fn start(&self) -> Pegs {
        self.start
    }

    fn is_goal(&self, pegs: &Pegs) -> bool {
        *pegs == [LAST; 16]
    }

    fn successors(&self, pegs: &Pegs, mut emit: impl FnMut(Shift, Pegs)) {
        self.shifts(pegs, |shift| {
            let mut next = *pegs;
            next[shift.disc] = shift.to;
            emit(shift, next);
        });
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }

    fn undoes(&self, previous: &Shift, next: &Shift) -> bool {
        next.disc == previous.disc && next.to == previous.from
    }

    /// Numbers the first three pegs in the order of their largest discs.
    fn canonicalize(&self, mut pegs: Pegs) -> Pegs {
        let mut names = [None, None, None, Some(LAST)];
        let mut unused = 0..LAST;
        for peg in pegs[..self.discs].iter_mut().rev() {
            *peg = *names[usize::from(*peg)].get_or_insert_with(|| unused.next().unwrap());
        }
        pegs
    }
}

impl Notation for Hanoi {
    fn move_text(&self, shift: &Shift) -> String {
        format!("{}>{}", shift.from + 1, shift.to + 1)
    }

    fn state_text(&self, pegs: &Pegs) -> String {
        let numbers = pegs[..self.discs].iter().map(|peg| (peg + 1).to_string());
        numbers.collect::<Vec<_>>().join(" ")
    }
}

impl Packed for Hanoi {
    type Key = u32;

    fn pack(&self, pegs: &Pegs) -> u32 {
        pegs[..self.discs].iter().rev().fold(0, |key, &peg| key << 2 | u32::from(peg))
    }

    fn unpack(&self, key: u32) -> Pegs {
        let peg = |disc| if disc < self.discs { (key >> (2 * disc)) as u8 & 3 } else { LAST };
        std::array::from_fn(peg)
    }
}

impl Backward for Hanoi {
    fn goals(&self, mut emit: impl FnMut(Pegs)) {
        emit([LAST; 16]);
    }

    fn predecessors(&self, pegs: &Pegs, mut emit: impl FnMut(Shift, Pegs)) {
        self.successors(pegs, |Shift { disc, from, to }, earlier| {
            emit(Shift { disc, from: to, to: from }, earlier);
        });
    }
}

impl Ranked for Hanoi {
    fn rank_count(&self) -> Option<u64> {
        Some(1 << (2 * self.discs))
    }

    fn rank(&self, pegs: &Pegs) -> u64 {
        self.pack(pegs).into()
    }

    fn unrank(&self, rank: u64) -> Pegs {
        self.unpack(rank as u32)
    }
}

/// Each disc that is not on the last peg must move at least once.
struct Misplaced;

impl Heuristic<Hanoi> for Misplaced {
    type Memo = u64;

    fn is_incremental(&self) -> bool {
        true
    }

    fn estimate(&self, _: &Hanoi, pegs: &Pegs) -> (u64, u64) {
        let count = pegs.iter().filter(|&&peg| peg != LAST).count() as u64;
        (count, count)
    }

    fn update(&self, _: &Hanoi, before: &u64, shift: &Shift, _: &Pegs) -> (u64, u64) {
        let count = before + u64::from(shift.from == LAST) - u64::from(shift.to == LAST);
        (count, count)
    }
}

/// Some discs of neighbouring sizes, as a puzzle of their own.
struct Group {
    first: usize,
    alone: Hanoi,
}

impl Group {
    fn new(discs: std::ops::Range<usize>) -> Self {
        Self { first: discs.start, alone: Hanoi { discs: discs.len(), start: [LAST; 16] } }
    }
}

impl Abstraction<Hanoi> for Group {
    type Space = Hanoi;

    fn space(&self) -> &Hanoi {
        &self.alone
    }

    fn key(&self) -> String {
        format!("hanoi-4-pegs-{}-discs", self.alone.discs)
    }

    fn project(&self, _: &Hanoi, pegs: &Pegs) -> Pegs {
        std::array::from_fn(|at| if at < self.alone.discs { pegs[self.first + at] } else { LAST })
    }
}

impl InPlace for Hanoi {
    type Undo = ();

    fn moves(&self, pegs: &Pegs, emit: impl FnMut(Shift)) {
        self.shifts(pegs, emit);
    }

    fn apply(&self, pegs: &mut Pegs, shift: &Shift) {
        pegs[shift.disc] = shift.to;
    }

    fn undo(&self, pegs: &mut Pegs, shift: &Shift, (): ()) {
        pegs[shift.disc] = shift.from;
    }
}

struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "hanoi"
    }

    fn summary(&self) -> &'static str {
        "Move every disc to the last of four pegs"
    }

    fn examples(&self) -> &'static [&'static str] {
        &["1 1 1", "2 4 1 3", "1 1 1 1 1 1"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        let line = input.line()?;
        let mut hanoi = Hanoi { discs: 0, start: [LAST; 16] };
        for word in line.words() {
            let peg = hanoi.start.get_mut(hanoi.discs);
            *peg.ok_or_else(|| word.expected("at most 16 discs"))? =
                word.number(1..=4, "a peg")? - 1;
            hanoi.discs += 1;
        }
        Ok(register(hanoi))
    }
}

fn register(hanoi: Hanoi) -> Instance {
    let instance = Instance::packed(hanoi);
    let instance = instance.backward();
    let instance = instance.ranked();
    let instance = instance.heuristic("misplaced", |_, _| Ok(Misplaced));
    let instance = instance.heuristic("pdb", |hanoi, tables| {
        let split = hanoi.discs / 4;
        let small = tables.pattern_db(Group::new(0..split))?;
        let large = tables.pattern_db(Group::new(split..hanoi.discs))?;
        Ok(sum([small, large]))
    });
    let instance = instance.prefer_heuristic("pdb");
    let instance = instance.in_place();
    instance.build()
}

fn main() -> std::process::ExitCode {
    tremaux::cli::main(&[&Plugin])
}

#[test]
fn the_laws_hold() {
    let report = tremaux::plugin::check(&Plugin);
    assert!(report.holds(), "{report}");
}

#[test]
fn three_discs_take_five_moves() {
    let mut start = [LAST; 16];
    start[..3].fill(0);
    let outcome = tremaux::Search::new(&Hanoi { discs: 3, start }).bfs();
    assert_eq!(outcome.solution().unwrap().moves.len(), 5);
}

/// The Frame-Stewart numbers: move some discs aside with four pegs, the rest with three, and back.
#[test]
fn towers_take_the_known_number_of_moves() {
    let mut fewest = vec![0_u64];
    for discs in 1..=9 {
        let by_aside = (0..discs).map(|aside| 2 * fewest[aside] + (1 << (discs - aside)) - 1);
        fewest.push(by_aside.min().unwrap());
        let instance = Plugin.parse(&mut Input::new(&"1 ".repeat(discs)), &Options::new()).unwrap();
        for strategy in ["astar", "bfs", "bidirectional"] {
            let answer =
                instance.solve(&tremaux::plugin::Request::new().strategy(strategy)).unwrap();
            assert_eq!(answer.outcome().solution().unwrap().cost, fewest[discs], "{strategy}");
        }
    }
}

/// Each block of the tutorial is lines of this file, in their order.
#[test]
fn the_tutorial_shows_this_code() {
    let blocks = include_str!("../docs/writing-a-plugin.md").split("```rust\n").skip(1);
    let mut shown = 0;
    for block in blocks.map(|block| block.split("```").next().unwrap()) {
        // The one line that a later step replaces.
        let block = block.replace("Instance::of(hanoi)", "Instance::packed(hanoi)");
        let mut code = include_str!("hanoi.rs").lines().map(str::trim);
        for line in block.lines().map(str::trim).filter(|line| !line.is_empty()) {
            assert!(code.any(|own| own == line), "not in the example, or out of order: {line}");
            shown += 1;
        }
    }
    assert!(shown > 150, "the tutorial shows only {shown} lines");
}
