//! The simpler puzzle in which only a few pieces are followed, and all the others are alike.

use std::{array, iter, ops::Range};

use tremaux::{Lease, StopReason, plugin::Budget};

use super::{
    board::{Board, CellTest, MOST_FOLLOWED},
    ranking::{self, ByCell, NO_CELL, Ranking, cell_in},
    sharing::Shares,
};
use crate::pdb::dijkstra::Simplified;

/// The kinds that a table follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    /// First those of its own group, and then those that every table follows.
    pub(super) kinds: Vec<u8>,
    /// How many are of its own group. Only those pay for moves.
    pub(super) own: usize,
}

pub(super) struct PatternPuzzle {
    cells: usize,
    entries: usize,
    ranking: Ranking,
    /// The kind of the piece in each lane.
    lanes: Vec<u8>,
    /// For each lane, all ones if its piece pays for moves.
    pays: [u16; MOST_FOLLOWED],
    /// The lanes of each kind that has several.
    alike: Vec<Range<usize>>,
    goals: Vec<Demands>,
    blocks: Vec<Block>,
    _lease: Lease,
}

/// Tests, as far as the followed pieces can pass or fail them. Each mask has a bit for each cell.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Demands {
    /// Where the piece in each lane may be.
    allowed: [u128; MOST_FOLLOWED],
    /// The further cells in which some followed piece must be.
    occupied: u128,
}

/// A move, to be taken back.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    demands: Demands,
    /// For the piece in each cell.
    steps: ByCell<Step>,
    base: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    source: u8,
    share: u16,
}

/// Up to 64 moves, which are matched at once. Each mask has a bit for each of them.
struct Block {
    moves: Vec<Move>,
    /// Those that allow each lane's piece to be in each cell.
    accepting: [ByCell<u64>; MOST_FOLLOWED],
    /// Those that move the piece in each cell.
    moving: ByCell<u64>,
}

impl Pattern {
    /// For each of its kinds.
    pub(super) fn copies(&self, board: &Board) -> Vec<usize> {
        self.kinds.iter().map(|&kind| board.kinds[usize::from(kind)].copies).collect()
    }

    pub(super) fn entries(&self, board: &Board) -> u64 {
        ranking::entries(board.cells(), &self.copies(board))
    }

    pub(super) fn placements(&self, board: &Board) -> u64 {
        ranking::placements(board.cells(), &self.copies(board))
    }

    pub(super) fn ranking(&self, board: &Board) -> Ranking {
        Ranking::new(board.cells(), &self.copies(board))
    }
}

impl PatternPuzzle {
    pub(super) fn new(
        board: &Board,
        pattern: &Pattern,
        shares: Shares,
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let copies = pattern.copies(board);
        let mut lanes = Vec::new();
        let mut alike = Vec::new();
        for (&kind, &count) in pattern.kinds.iter().zip(&copies) {
            alike.extend((count > 1).then_some(lanes.len()..lanes.len() + count));
            lanes.extend(iter::repeat_n(kind, count));
        }

        let mut lease = budget.lease();
        let mut moves = Vec::new();
        for shift in &board.moves {
            let mut steps = [Step { source: NO_CELL as u8, share: 0 }; NO_CELL + 1];
            for (cell, share) in shares.by_cell(shift).into_iter().enumerate() {
                steps[cell] = Step { source: shift.sources[cell], share };
            }
            let demands = Demands::new(board, &lanes, &shift.tests);
            lease.push(&mut moves, Move { demands, steps, base: shares.base(shift) })?;
        }
        moves.sort_unstable();
        moves.dedup();
        let mut blocks = Vec::new();
        while !moves.is_empty() {
            let last = moves.split_off(moves.len().saturating_sub(64));
            lease.grow(size_of_val(last.as_slice()) + 2 * size_of::<Block>())?;
            blocks.push(Block::new(last));
        }
        lease.grow(board.goals.len() * size_of::<Demands>())?;
        let mut goals =
            Vec::from_iter(board.goals.iter().map(|it| Demands::new(board, &lanes, it)));
        goals.sort_unstable();
        goals.dedup();

        let paying_lanes = copies[..pattern.own].iter().sum();
        Ok(Self {
            cells: board.cells(),
            entries: pattern.entries(board) as usize,
            ranking: pattern.ranking(board),
            pays: array::from_fn(|lane| if lane < paying_lanes { u16::MAX } else { 0 }),
            lanes,
            alike,
            goals,
            blocks,
            _lease: lease,
        })
    }

    /// A bit for the cell of each piece in the first `lanes`.
    fn occupied(placement: u64, lanes: usize) -> u128 {
        (0..lanes).fold(0, |cells, lane| cells | 1 << cell_in(placement, lane))
    }

    /// Emits each way to place the pieces from `lane` on that meets `goal`.
    fn complete(
        &self,
        goal: &Demands,
        placement: u64,
        lane: usize,
        emit: &mut dyn FnMut(u64) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let occupied = Self::occupied(placement, lane);
        if (goal.occupied & !occupied).count_ones() as usize > self.lanes.len() - lane {
            return Ok(());
        }
        if lane == self.lanes.len() {
            let unused = (lane..MOST_FOLLOWED).map(|lane| (NO_CELL as u64) << (8 * lane));
            return emit(placement | unused.sum::<u64>());
        }
        let follows_its_like = lane > 0 && self.lanes[lane - 1] == self.lanes[lane];
        let first = if follows_its_like { cell_in(placement, lane - 1) + 1 } else { 0 };
        let free = goal.allowed[lane] & !occupied;
        for cell in (first..self.cells).filter(|cell| free >> cell & 1 != 0) {
            self.complete(goal, placement | (cell as u64) << (8 * lane), lane + 1, emit)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn sorted(&self, placement: u64) -> u64 {
        let mut cells = placement.to_le_bytes();
        self.alike.iter().for_each(|lanes| cells[lanes.clone()].sort_unstable());
        u64::from_le_bytes(cells)
    }
}

impl Simplified for PatternPuzzle {
    fn entries(&self) -> usize {
        self.entries
    }

    #[inline(always)]
    fn entry(&self, placement: u64) -> usize {
        self.ranking.rank(placement)
    }

    fn goals(&self, emit: &mut dyn FnMut(u64) -> Result<(), StopReason>) -> Result<(), StopReason> {
        self.goals.iter().try_for_each(|goal| self.complete(goal, 0, 0, emit))
    }

    #[inline(always)]
    fn parents(&self, placement: u64, mut emit: impl FnMut(u64, u16)) {
        let lanes = self.lanes.len();
        for block in &self.blocks {
            let mut accepting = u64::MAX;
            let mut moving = 0;
            for (lane, by_cell) in block.accepting.iter().enumerate() {
                accepting &= by_cell[cell_in(placement, lane)];
                moving |= block.moving[cell_in(placement, lane)];
            }
            let mut matches = accepting & moving;
            while matches != 0 {
                let Move { demands, steps, base } = &block.moves[matches.trailing_zeros() as usize];
                matches &= matches - 1;
                if demands.occupied != 0
                    && demands.occupied & !Self::occupied(placement, lanes) != 0
                {
                    continue;
                }
                let mut parent = 0;
                let mut cost = *base;
                for lane in 0..MOST_FOLLOWED {
                    let step = steps[cell_in(placement, lane)];
                    parent |= u64::from(step.source) << (8 * lane);
                    cost += step.share & self.pays[lane];
                }
                emit(if self.alike.is_empty() { parent } else { self.sorted(parent) }, cost);
            }
        }
    }
}

impl Demands {
    fn new(board: &Board, lanes: &[u8], tests: &[CellTest]) -> Self {
        let followed = lanes.iter().fold(0_u128, |kinds, kind| kinds | 1 << kind);
        let mut demands = Self { allowed: [u128::MAX; MOST_FOLLOWED], occupied: 0 };
        for test in tests {
            let cell = 1 << test.cell;
            let only_piece =
                test.only_kind().filter(|&it| board.kinds[usize::from(it)].copies == 1);
            for (allowed, &kind) in demands.allowed.iter_mut().zip(lanes) {
                if only_piece == Some(kind) {
                    *allowed &= cell;
                } else if test.kinds >> kind & 1 == 0 {
                    *allowed &= !cell;
                }
            }
            if test.kinds & !followed == 0 && only_piece.is_none() {
                demands.occupied |= cell;
            }
        }
        demands
    }
}

impl Block {
    fn new(moves: Vec<Move>) -> Self {
        let mut accepting = [[0; NO_CELL + 1]; MOST_FOLLOWED];
        let mut moving = [0; NO_CELL + 1];
        for (bit, Move { demands, steps, .. }) in moves.iter().enumerate() {
            for cell in 0..=NO_CELL {
                moving[cell] |= u64::from(usize::from(steps[cell].source) != cell) << bit;
                for (by_cell, allowed) in accepting.iter_mut().zip(demands.allowed) {
                    by_cell[cell] |= u64::from(allowed >> cell & 1 != 0) << bit;
                }
            }
        }
        Self { moves, accepting, moving }
    }
}
