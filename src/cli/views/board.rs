//! A board's cells as SVG. One path holds all the cells of a kind, and the walls of a large map are
//! an image with a pixel for each cell, so that a board stays small and quick to paint.

use std::fmt::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{Markup, html};

use super::sprites::CELL;
use crate::plugin::{Cell, picture::Board};

/// On a map with a longer side than this, cells are too small for numbers or for lines between them.
const LONGEST_RULED_SIDE: usize = 32;
/// As in `sprites.css`. It stands out from the floor in both themes.
const WALL_COLOUR: [u8; 3] = [0x7b, 0x83, 0x90];

pub(super) fn is_large_map(board: &Board) -> bool {
    board.is_map && board.rows.max(board.columns) > LONGEST_RULED_SIDE
}

/// About how many shapes a board adds to a file.
pub(super) fn detail(board: &Board) -> usize {
    if !is_large_map(board) {
        return board.cells.len();
    }
    let shapes = board.cells.iter().filter(|cell| !matches!(cell, Cell::Light | Cell::Wall));
    // A shape takes as many bytes as this many pixels.
    shapes.count() + board.rows + board.cells.len() / 64
}

pub(super) fn render(board: &Board) -> Markup {
    let is_large = is_large_map(board);
    let layer = |class: &str, path: String| {
        html! { @if !path.is_empty() { path class=(class) d=(path) {} } }
    };
    let joined = |is_in: fn(Cell) -> bool| rectangles(board, is_in, usize::MAX);
    let apart = |is_in: fn(Cell) -> bool| rectangles(board, is_in, 1);
    let width = board.columns * CELL;
    let height = board.rows * CELL;
    html! {
        (layer("rim", joined(|cell| cell != Cell::Outside)))
        @if is_large {
            (layer("floor", joined(|cell| cell != Cell::Outside)))
            image width=(width) height=(height)
                href={ "data:image/png;base64," (STANDARD.encode(walls_as_png(board))) } {}
        } @else {
            (layer("light", apart(|cell| matches!(cell, Cell::Light | Cell::Goal))))
            (layer("wall", joined(|cell| cell == Cell::Wall)))
        }
        (layer("dark", joined(|cell| cell == Cell::Dark)))
        (layer("goal", joined(|cell| cell == Cell::Goal)))
        (layer("hole", holes(board)))
        @if let Some((rows, columns)) = board.boxes {
            path class="rule" d={
                @for row in (0..=board.rows).step_by(rows) { "M0 " (row * CELL) "h" (width) }
                @for column in (0..=board.columns).step_by(columns) {
                    "M" (column * CELL) " 0v" (height)
                }
            } {}
        }
    }
}

/// A path round the chosen cells, with up to `longest` of a row in each rectangle.
fn rectangles(board: &Board, is_in: fn(Cell) -> bool, longest: usize) -> String {
    let mut path = String::new();
    for (row, cells) in board.cells.chunks(board.columns.max(1)).enumerate() {
        let mut column = 0;
        while let Some(skipped) = cells[column..].iter().position(|&cell| is_in(cell)) {
            column += skipped;
            let length = cells[column..].iter().take(longest).take_while(|&&it| is_in(it)).count();
            let width = length * CELL;
            let _ = write!(path, "M{} {}h{width}v{CELL}h-{width}z", column * CELL, row * CELL);
            column += length;
        }
    }
    path
}

/// A path with a dot in the middle of each hole.
fn holes(board: &Board) -> String {
    let middle = |index: usize| index * CELL + CELL / 2;
    let dot =
        |at: usize| format!("M{} {}h.01", middle(at % board.columns), middle(at / board.columns));
    let holes = board.cells.iter().enumerate().filter(|&(_, &cell)| cell == Cell::Hole);
    holes.map(|(at, _)| dot(at)).collect()
}

/// A bit for each cell. All but the walls is transparent, so that the floor follows the theme.
fn walls_as_png(board: &Board) -> Vec<u8> {
    let columns = board.columns.max(1);
    let rows = board.rows.max(1);
    let bytes_per_row = columns.div_ceil(8);
    let mut bits = vec![0_u8; rows * bytes_per_row];
    for (at, _) in board.cells.iter().enumerate().filter(|&(_, &cell)| cell == Cell::Wall) {
        let column = at % columns;
        bits[at / columns * bytes_per_row + column / 8] |= 0x80 >> (column % 8);
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, rows as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(WALL_COLOUR.repeat(2));
    encoder.set_trns(vec![0, 255]);
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&bits));
    written.expect("the bits fill the image, and memory takes any write");
    file
}
