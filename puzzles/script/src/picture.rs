//! From what a script's `draw` did to the engine's picture.

use std::collections::HashMap;

use mlua::Table;
use tremaux::plugin::{Cell, Colour, Picture, Piece, Role};

use crate::{
    declarations::{list, text},
    fault::Fault,
};

const CELLS: [(&str, Cell); 6] = [
    ("light", Cell::Light),
    ("dark", Cell::Dark),
    ("hole", Cell::Hole),
    ("goal", Cell::Goal),
    ("outside", Cell::Outside),
    ("wall", Cell::Wall),
];

const ROLES: [(&str, Role); 5] = [
    ("plain", Role::Plain),
    ("hero", Role::Hero),
    ("rival", Role::Rival),
    ("home", Role::Home),
    ("fixed", Role::Fixed),
];

/// In the order of [`Colour::nth`].
const COLOURS: [&str; 12] = [
    "red", "blue", "yellow", "green", "orange", "purple", "cyan", "magenta", "lime", "navy", "tan",
    "white",
];

/// Gives `board.lua` the names that a script may use.
pub(crate) fn offer_names(host: &Table) -> mlua::Result<()> {
    host.set("cell", CELLS.map(|(name, _)| name))?;
    host.set("role", ROLES.map(|(name, _)| name))?;
    host.set("colour", COLOURS)
}

/// Reads a drawing that `board.lua` has checked.
pub(crate) fn read(drawing: &Table) -> Result<Picture, Fault> {
    let rows: Option<usize> = drawing.get("rows")?;
    let rows = rows.ok_or_else(|| Fault::new("`board:size(rows, columns)` was not called"))?;
    let kind = |cell: &Table| cell.get("kind").map(|kind: usize| CELLS[kind].1);
    let usual = kind(drawing)?;
    let cells = list(drawing, "cells", |cell: Table| {
        Ok(((cell.get("row")?, cell.get("column")?), kind(&cell)?))
    })?;
    let cells: HashMap<(usize, usize), Cell> = cells.into_iter().collect();
    Ok(Picture::new(rows, drawing.get("columns")?)
        .cells(|row, column| cells.get(&(row, column)).copied().unwrap_or(usual))
        .pieces(list(drawing, "pieces", piece)?))
}

fn piece(table: Table) -> mlua::Result<Piece> {
    let row = table.get("row")?;
    let column = table.get("column")?;
    let piece = match table.get::<String>("shape")?.as_str() {
        "block" => Piece::block(row, column),
        "disc" => Piece::disc(row, column),
        _ => Piece::text(row, column, ""),
    };
    let piece = piece
        .label(text(table.get("label")?)?)
        .span(table.get("height")?, table.get("width")?)
        .role(ROLES[table.get::<usize>("role")?].1);
    Ok(match table.get("colour")? {
        Some(colour) => piece.colour(Colour::nth(colour)),
        None => piece,
    })
}
