//! A winning turn is an Euler trail: landing squares are nodes, and opponents are edges.
//!
//! A jump changes the row and the column by two, so a king keeps to one of four classes of dark
//! squares. Within a class an opponent can be jumped along one diagonal at most, and only one king
//! may touch the edges, since any other would block a landing. So there are at most four graphs,
//! and one trail to try in each, however many kings there are.

use tremaux::{
    Meter, Solution, StopReason, Verdict,
    graph::{
        euler_trail,
        petgraph::graph::{NodeIndex, UnGraph},
    },
    mode::Threaded,
    strategy::Context,
};

use crate::rules::{Checkers, Diagonal, EMPTY, Jump, KING, OPPONENT, Square, squares_with};

/// The graph, the trail's working tables and the moves, for each node and each edge.
const NODE_BYTES: usize = 20;
const EDGE_BYTES: usize = 64;

/// The lexicographically least winning turn.
pub(crate) fn hierholzer(
    context: &Context<'_, Checkers, Threaded>,
) -> Result<Verdict<Jump>, StopReason> {
    let cost = context.space().opponents as u64;
    context.prove(cost);
    Ok(match least_turn(context)? {
        Some(jumps) => Verdict::Solved(Solution::new(jumps, cost, true)),
        None => Verdict::Unsolvable,
    })
}

fn least_turn(context: &Context<'_, Checkers, Threaded>) -> Result<Option<Vec<Jump>>, StopReason> {
    let board = context.space();
    let mut meter = context.meter();
    if meter.depth_limit().is_some_and(|limit| limit < board.opponents) {
        return Err(StopReason::Depth);
    }
    let mut lease = context.lease();
    lease.grow(node_count(board) * NODE_BYTES + board.opponents * EDGE_BYTES)?;

    let mut starts = Vec::new();
    for class in 0..4 {
        if let Some(&king) = board.kings.iter().find(|&&king| class_of(king) == class) {
            starts.extend(only_mover(board, king, &mut meter)?);
        }
    }
    starts.sort_unstable();
    Ok(starts.into_iter().find_map(|king| trail(board, king)))
}

fn class_of(square: Square) -> u16 {
    square.row % 2 * 2 + (square.row / 2 + square.column / 2) % 2
}

/// The squares of `king`'s class between which `opponent` can be jumped.
fn edge(board: &Checkers, king: Square, opponent: Square) -> Option<[Square; 2]> {
    let end = |way, steps| {
        let square = opponent.along(way, steps, board.side)?;
        (class_of(square) == class_of(king) && matches!(board.at(square), EMPTY | KING))
            .then_some(square)
    };
    [Diagonal::DOWN_RIGHT, Diagonal::DOWN_LEFT]
        .into_iter()
        .find_map(|way| Some([end(way, -1)?, end(way, 1)?]))
}

/// The only king in the class of `king` that touches an edge. There is none if several do, or if
/// some opponent cannot be jumped in this class.
fn only_mover(
    board: &Checkers,
    king: Square,
    meter: &mut Meter<'_>,
) -> Result<Option<Square>, StopReason> {
    let mut mover = None;
    for opponent in squares_with(&board.cells, board.side, OPPONENT) {
        meter.expand()?;
        meter.generated(1);
        let Some(ends) = edge(board, king, opponent) else { return Ok(None) };
        let mut kings = ends.into_iter().filter(|&end| board.at(end) == KING);
        if kings.any(|king| *mover.get_or_insert(king) != king) {
            return Ok(None);
        }
    }
    Ok(mover)
}

fn node_count(board: &Checkers) -> usize {
    board.side.div_ceil(2) * board.side.div_ceil(4)
}

fn trail(board: &Checkers, king: Square) -> Option<Vec<Jump>> {
    // A class has every fourth square of every second row. Nodes ascend as their squares do.
    let node = |Square { row, column }| {
        NodeIndex::new(usize::from(row / 2) * board.side.div_ceil(4) + usize::from(column / 4))
    };
    let mut graph = UnGraph::<Square, ()>::with_capacity(node_count(board), board.opponents);
    for _ in 0..node_count(board) {
        graph.add_node(Square::default());
    }
    for opponent in squares_with(&board.cells, board.side, OPPONENT) {
        let [upper, lower] = edge(board, king, opponent)?;
        graph[node(upper)] = upper;
        graph[node(lower)] = lower;
        graph.add_edge(node(upper), node(lower), ());
    }
    let mut at = king;
    let jump = |(_, to)| Jump { from: std::mem::replace(&mut at, graph[to]), to: graph[to] };
    Some(euler_trail(&graph, node(king))?.into_iter().map::<Jump, _>(jump).collect())
}
