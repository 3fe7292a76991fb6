//! The edge of a set of cells, as an SVG path drawn a little inside it.
//!
//! Each cell is cut in nine: its middle, four sides and four corners. A part is kept if every cell
//! that it touches is in the set. Kept parts never meet only at a corner, so the edges between kept
//! parts and the rest join into loops in just one way.

use std::{
    collections::{BTreeMap, HashSet},
    fmt::Write,
};

/// The path round `cells`, each a row and a column, where a cell is `side` units wide.
pub(super) fn path(cells: &[(usize, usize)], side: usize, inset: usize) -> String {
    let cells: HashSet<_> = cells.iter().map(|&(y, x)| (x as isize, y as isize)).collect();
    let is_kept = |x: isize, y: isize| {
        let touched = |part: isize| [(part - 1).div_euclid(3), (part + 1).div_euclid(3)];
        touched(x).iter().all(|&x| touched(y).iter().all(|&y| cells.contains(&(x, y))))
    };
    // Clockwise round what is kept, so that a hole winds the other way and is not filled.
    let mut edges = BTreeMap::new();
    let parts =
        cells.iter().flat_map(|&(x, y)| (0..9).map(move |n| (3 * x + n % 3, 3 * y + n / 3)));
    for (x, y) in parts.filter(|&(x, y)| is_kept(x, y)) {
        let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        let neighbours = [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)];
        for (at, &(x, y)) in neighbours.iter().enumerate() {
            if !is_kept(x, y) {
                edges.insert(corners[at], corners[(at + 1) % 4]);
            }
        }
    }
    let scaled =
        |line: isize| line as usize / 3 * side + [0, inset, side - inset][line as usize % 3];
    let mut path = String::new();
    while let Some((start, mut point)) = edges.pop_first() {
        let _ = write!(path, "M{} {}", scaled(start.0), scaled(start.1));
        let mut before = start;
        while let Some(next) = edges.remove(&point) {
            if before.0 != next.0 && before.1 != next.1 {
                let _ = write!(path, " {} {}", scaled(point.0), scaled(point.1));
            }
            before = point;
            point = next;
        }
        path.push('z');
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bend_a_hole_and_a_diagonal() {
        assert_eq!(path(&[(0, 0), (1, 0), (1, 1)], 10, 1), "M1 1 9 1 9 11 19 11 19 19 1 19z");
        let ring: Vec<_> = (0..9).filter(|&n| n != 4).map(|n| (n / 3, n % 3)).collect();
        assert_eq!(path(&ring, 10, 1), "M1 1 29 1 29 29 1 29zM9 9 9 21 21 21 21 9z");
        assert_eq!(path(&[(0, 0), (1, 1)], 10, 1), "M1 1 9 1 9 9 1 9zM11 11 19 11 19 19 11 19z");
    }
}
