//! A specialist for the 24-puzzle with the blank first: recursive IDA* with the tables of Korf and
//! Felner (2002), and nothing between it and the machine.

const SIDE: usize = 5;
const CELLS: usize = SIDE * SIDE;
const ENTRIES: usize = CELLS.pow(6);
/// The group beside the blank, and a block of which the other three groups are turns.
const HOMES: [[usize; 6]; 2] = [[1, 2, 5, 6, 7, 12], [3, 4, 8, 9, 13, 14]];

/// `cells` and their neighbours.
fn spread(cells: u32) -> u32 {
    const FIRST_COLUMN: u32 = 0x10_8421;
    let sideways = (cells << 1 & !FIRST_COLUMN) | (cells & !FIRST_COLUMN) >> 1;
    (cells | sideways | cells << SIDE | cells >> SIDE) % (1 << CELLS)
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

fn weight(digit: usize) -> usize {
    CELLS.pow(digit as u32)
}

/// Both tables, one after the other.
pub fn tables() -> Vec<u8> {
    let mut tables = vec![u8::MAX; 2 * ENTRIES];
    tables.chunks_mut(ENTRIES).zip(HOMES).for_each(|(table, homes)| fill(table, homes));
    tables
}

/// Breadth-first, with the blank's cells as a mask for each entry. A slide changes the parity of
/// the tiles' cells, so no entry is in two neighbouring layers.
fn fill(table: &mut [u8], homes: [usize; 6]) {
    let mut blanks = vec![0_u32; ENTRIES];
    let mut next = vec![0_u64; ENTRIES.div_ceil(64)];
    let goal: usize = (0..6).map(|digit| homes[digit] * weight(digit)).sum();
    (blanks[goal], next[goal / 64]) = (1, 1 << (goal % 64));
    let mut distance = 0;
    while next.iter().any(|&word| word != 0) {
        let layer = std::mem::replace(&mut next, vec![0; ENTRIES.div_ceil(64)]);
        for entry in (0..layer.len()).flat_map(|at| ones(layer[at]).map(move |bit| 64 * at + bit)) {
            let cells: [_; 6] = std::array::from_fn(|digit| entry / weight(digit) % CELLS);
            let free = !cells.iter().map(|cell| 1 << cell).sum::<u32>();
            let mut region = blanks[entry];
            let mut before = 0;
            while region != before {
                (region, before) = (spread(region) & free, region);
            }
            (blanks[entry], table[entry]) = (region, table[entry].min(distance));
            for (digit, from) in cells.into_iter().enumerate() {
                for to in ones((spread(1 << from) & region).into()) {
                    let child = entry + to * weight(digit) - from * weight(digit);
                    next[child / 64] |= u64::from(!blanks[child] >> from & 1) << (child % 64);
                    blanks[child] |= 1 << from;
                }
            }
        }
        distance += 1;
    }
}

/// One of the two sums.
#[derive(Default)]
struct View {
    groups: [usize; 32],
    /// By tile and cell.
    digits: [[usize; 32]; 32],
    entries: [usize; 4],
}

impl View {
    fn new(board: &[u8], is_mirrored: bool) -> Self {
        let mut view = Self { entries: [0, ENTRIES, ENTRIES, ENTRIES], ..Self::default() };
        for (group, quarter_turns) in [0, 0, 1, 2].into_iter().enumerate() {
            let real = |cell: usize| {
                let turn = |(row, column), _| (column, SIDE - 1 - row);
                let (row, column) = (0..quarter_turns).fold((cell / SIDE, cell % SIDE), turn);
                if is_mirrored { column * SIDE + row } else { row * SIDE + column }
            };
            for (digit, tile) in HOMES[group.min(1)].map(real).into_iter().enumerate() {
                view.groups[tile] = group;
                (0..CELLS).for_each(|cell| view.digits[tile][real(cell)] = cell * weight(digit));
            }
        }
        for (cell, &tile) in board.iter().enumerate() {
            view.entries[view.groups[usize::from(tile)]] += view.digits[usize::from(tile)][cell];
        }
        view
    }
}

struct Walk<'a> {
    tables: &'a [u8],
    views: [View; 2],
    board: [u8; 32],
}

impl Walk<'_> {
    fn reaches_goal(&mut self, blank: usize, last: usize, moves: u8, sums: [u8; 2]) -> bool {
        let sides = spread(1 << blank) & !(1 << blank | 1 << last);
        sums[0] == 0
            || ones(sides.into()).any(|from| {
                let tile = usize::from(self.board[from % 32] % 32);
                let changes = self.views.each_ref().map(|view| {
                    let group = view.groups[tile] % 4;
                    let digits = &view.digits[tile];
                    let old = view.entries[group];
                    (group, old, old + digits[blank % 32] - digits[from % 32])
                });
                let sums = [0, 1].map(|view| {
                    sums[view] + self.tables[changes[view].2] - self.tables[changes[view].1]
                });
                if sums[0].max(sums[1]) >= moves {
                    return false;
                }
                self.board[blank % 32] = tile as u8;
                (0..2).for_each(|it| self.views[it].entries[changes[it].0] = changes[it].2);
                let is_solved = self.reaches_goal(from, blank, moves - 1, sums);
                (0..2).for_each(|it| self.views[it].entries[changes[it].0] = changes[it].1);
                self.board[from % 32] = tile as u8;
                is_solved
            })
    }
}

/// The fewest moves that solve `tiles`.
pub fn solve(tables: &[u8], tiles: &[u8]) -> u64 {
    let views = [false, true].map(|is_mirrored| View::new(tiles, is_mirrored));
    let sums: [u8; 2] = views.each_ref().map(|it| it.entries.iter().map(|&at| tables[at]).sum());
    let board = std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(0));
    let blank = tiles.iter().position(|&tile| tile == 0).expect("a blank");
    let mut walk = Walk { tables, views, board };
    let mut bounds = (sums[0].max(sums[1])..).step_by(2);
    bounds.find(|&moves| walk.reaches_goal(blank, blank, moves, sums)).expect("solvable").into()
}
