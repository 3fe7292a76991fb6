//! A rule set seen as pieces that move between the cells of a board. Whatever a rule tests or
//! changes off the board is left out, and so are tests of equality. So every real move is a move
//! here too, or changes nothing here, and no distance here is greater than the real one.

use crate::{
    digest::Digest,
    layout::Field,
    pdb::classes::changed,
    relation::{Operand, Relation, Term},
    rule::Value,
    rule_set::Description,
};

/// A cell is a bit of a `u128`, and one bit is kept for no cell at all.
const MOST_CELLS: usize = 127;
/// The most pieces that a table follows: each is a byte of a word.
pub(super) const MOST_FOLLOWED: usize = 8;
/// Rules and goals, times cells. It bounds the time and memory that a board takes.
const MOST_TERMS: usize = 1 << 18;
/// A rule takes about as much as this many terms, however small the board.
const LEAST_TERMS: usize = 32;

pub(crate) struct Board {
    /// The position of each cell.
    pub(super) positions: Vec<usize>,
    /// Of each cell, in a packed state.
    pub(super) fields: Vec<Field>,
    /// For each rule.
    pub(super) carries: Vec<Box<[Carry]>>,
    /// In the order of their first cells in the first goal.
    pub(super) kinds: Vec<Kind>,
    /// Each moves some piece.
    pub(super) moves: Vec<Shift>,
    pub(super) goals: Vec<Vec<CellTest>>,
    /// The kind in each cell at the start.
    pub(super) start: Vec<u8>,
}

/// The pieces that have one value.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) value: Value,
    pub(super) copies: usize,
}

/// One piece's part in a move.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    pub(super) from: u8,
    pub(super) to: u8,
    /// That of the cell `to`.
    pub(super) field: Field,
}

/// What a rule does on the board.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shift {
    /// For each cell, the one that its piece came from.
    pub(super) sources: Vec<u8>,
    /// What the cells hold after the move.
    pub(super) tests: Vec<CellTest>,
    pub(super) cost: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CellTest {
    pub(super) cell: u8,
    /// A bit for each kind that passes.
    pub(super) kinds: u128,
}

impl Board {
    /// The board on the one of `classes` that the goals say most about, if that is at least half of
    /// all they say, and a table can follow some of its pieces.
    pub(crate) fn new(
        description: &Description,
        classes: &[Vec<usize>],
        start: &[Value],
    ) -> Option<Self> {
        let sizes = &description.layout.sizes;
        let mut bits = vec![0; sizes.len()];
        for term in description.goals.iter().flat_map(|goal| &goal.terms) {
            bits[term.position()] = sizes[term.position()].next_power_of_two().ilog2();
        }
        let bits_in =
            |class: &Vec<usize>| class.iter().map(|&position| bits[position]).sum::<u32>();
        let class = classes.iter().max_by_key(|class| bits_in(class))?;
        let terms =
            class.len().max(LEAST_TERMS) * (description.rules.len() + description.goals.len());
        let is_most = bits_in(class) > 0 && 2 * bits_in(class) >= bits.iter().sum();
        if !is_most || class.len() > MOST_CELLS || terms > MOST_TERMS {
            return None;
        }

        let kinds = kinds(description, class, start);
        let kind_of = |value| kinds.iter().take_while(|kind| kind.value != value).count() as u8;
        let mut board = Self {
            positions: class.clone(),
            fields: class.iter().map(|&position| description.layout.fields[position]).collect(),
            carries: Vec::new(),
            start: class.iter().map(|&position| kind_of(start[position])).collect(),
            kinds,
            moves: Vec::new(),
            goals: Vec::new(),
        };
        for (rule, &cost) in description.rules.iter().zip(&description.costs) {
            let shift = board.shift(rule, cost);
            let carries = shift.iter().flat_map(|shift| shift.carries(&board.fields));
            board.carries.push(carries.collect());
            board.moves.extend(shift);
        }
        board.moves.sort_unstable();
        board
            .moves
            .dedup_by(|dear, cheap| dear.sources == cheap.sources && dear.tests == cheap.tests);
        board.goals = description.goals.iter().filter_map(|goal| board.tests(goal)).collect();
        board.goals.sort_unstable();
        board.goals.dedup();
        board.kinds.iter().any(|kind| kind.copies <= MOST_FOLLOWED).then_some(board)
    }

    pub(super) fn cells(&self) -> usize {
        self.positions.len()
    }

    /// A bit for each kind.
    pub(super) fn all_kinds(&self) -> u128 {
        (1 << self.kinds.len()) - 1
    }

    /// The kind in each cell at the goal, if there is just one such state.
    pub(super) fn only_goal(&self) -> Option<Vec<u8>> {
        let [tests] = &self.goals[..] else { return None };
        let goal: Vec<u8> = tests.iter().map(|test| test.only_kind()).collect::<Option<_>>()?;
        let copies = |kind: usize| goal.iter().filter(|&&held| usize::from(held) == kind).count();
        let has_these_pieces = (0..self.kinds.len()).all(|it| copies(it) == self.kinds[it].copies);
        has_these_pieces.then_some(goal)
    }

    /// Whether there is just one goal, in which each cell holds the kind with its own number.
    pub(super) fn is_permutation(&self) -> bool {
        self.only_goal().is_some_and(|goal| goal.into_iter().eq(0..self.cells() as u8))
    }

    /// Of all but the start and the names of positions and values, which no table depends on.
    pub(super) fn digest(&self) -> u128 {
        let mut digest = Digest::default();
        let add_tests = |digest: &mut Digest, tests: &[CellTest]| {
            digest.add_list(&Vec::from_iter(tests.iter().map(|test| test.cell)));
            tests.iter().for_each(|test| digest.add_bits(test.kinds));
        };
        digest.add_list(&Vec::from_iter(self.kinds.iter().map(|kind| kind.copies as u32)));
        digest.add(self.moves.len() as u32);
        for shift in &self.moves {
            digest.add_list(&shift.sources);
            digest.add(shift.cost);
            add_tests(&mut digest, &shift.tests);
        }
        self.goals.iter().for_each(|goal| add_tests(&mut digest, goal));
        digest.finish()
    }

    fn cell(&self, term: Term) -> Option<u8> {
        self.positions.binary_search(&term.position()).ok().map(|cell| cell as u8)
    }

    /// `None` if the rule moves no piece, or never applies with these pieces.
    fn shift(&self, rule: &Relation, cost: u32) -> Option<Shift> {
        let on_board = changed(rule).filter_map(|term| Some((self.cell(term)?, term)));
        let moved = Vec::from_iter(on_board);
        let tests = self.tests(rule).filter(|_| !moved.is_empty())?;
        let mut sources = Vec::from_iter(0..self.cells() as u8);
        let mut unused = moved.clone();
        for (cell, term) in moved {
            let source = unused.iter().position(|(_, other)| other.before == term.after);
            sources[usize::from(cell)] = unused.remove(source.expect("values are conserved")).0;
        }
        Some(Shift { sources, tests, cost })
    }

    /// What a rule or a goal requires of the cells, or `None` if these pieces never pass.
    fn tests(&self, relation: &Relation) -> Option<Vec<CellTest>> {
        let mut tests = Vec::new();
        for &term in &relation.terms {
            let Some(cell) = self.cell(term) else { continue };
            let passes = |kind: &Kind| match term.after {
                Operand::Constant(value) => value == kind.value,
                Operand::Variable(it) => relation.variables[usize::from(it)].contains(kind.value),
            };
            let kinds =
                self.kinds.iter().rev().fold(0, |bits, it| bits << 1 | u128::from(passes(it)));
            tests.extend((kinds != self.all_kinds()).then_some(CellTest { cell, kinds }));
        }
        (relation.is_possible() && tests.iter().all(|test| test.kinds != 0)).then_some(tests)
    }
}

impl Shift {
    /// The cells whose pieces move.
    pub(super) fn moved(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.sources.len()).filter(|&cell| usize::from(self.sources[cell]) != cell)
    }

    fn carries(&self, fields: &[Field]) -> impl Iterator<Item = Carry> {
        self.moved().map(|cell| Carry {
            from: self.sources[cell],
            to: cell as u8,
            field: fields[cell],
        })
    }

    /// The kinds that `cell` may hold after the move. Bits past the last kind may be set.
    pub(super) fn kinds_at(&self, cell: usize) -> u128 {
        let test = self.tests.iter().find(|test| usize::from(test.cell) == cell);
        test.map_or(u128::MAX, |test| test.kinds)
    }

    /// Whether this move can have led to `state`, which is the kind in each cell.
    pub(super) fn can_lead_to(&self, state: &[u8]) -> bool {
        self.tests.iter().all(|test| test.kinds >> state[usize::from(test.cell)] & 1 != 0)
    }
}

impl CellTest {
    pub(super) fn only_kind(self) -> Option<u8> {
        self.kinds.is_power_of_two().then(|| self.kinds.trailing_zeros() as u8)
    }
}

/// The values that the start has in `class`. Their order depends on no start.
fn kinds(description: &Description, class: &[usize], start: &[Value]) -> Vec<Kind> {
    let mut values = Vec::from_iter(class.iter().map(|&position| start[position]));
    values.sort_unstable();
    let kind = |copies: &[Value]| Kind { value: copies[0], copies: copies.len() };
    let mut kinds = Vec::from_iter(values.chunk_by(Value::eq).map(kind));
    let goal = &description.goals[0];
    kinds.sort_by_cached_key(|kind| {
        let wanted = |&position: &usize| goal.term_at(position).map(|term| term.after);
        class.iter().take_while(|it| wanted(it) != Some(Operand::Constant(kind.value))).count()
    });
    kinds
}
