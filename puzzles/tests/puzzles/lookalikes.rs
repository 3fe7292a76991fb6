//! Rows that look like gaps, rules or titles, and cells that look like other cells.

use tremaux::plugin::{Ahead, Input, Syntax};
use tremaux_puzzles::{pegs, rush_hour, sudoku};

use tremaux_testing::{generate, refuses, starts};

#[test]
fn a_spreadsheet_row_of_blanks_is_a_row() {
    let grid = generate(&sudoku::Plugin, None, 1, 1).remove(0);
    let sheet = |grid: &str, mark: &str| {
        let cells: Vec<_> = grid.chars().map(|cell| cell.to_string().replace('.', "")).collect();
        cells.chunks(9).map(|row| row.join(mark) + "\n").collect::<String>()
    };
    for (blank, mark) in (0..9).flat_map(|row| [(row, ","), (row, "\t")]) {
        let mut sparse = grid.clone();
        sparse.replace_range(blank * 9..blank * 9 + 9, ".........");
        let file = [sheet(&sparse, mark), sheet(&grid, mark), sheet(&sparse, mark)].join("\n");
        assert_eq!(starts(&sudoku::Plugin, file), [&sparse[..], &grid, &sparse], "row {blank}");
    }
    let parted_by_blank_rows = [sheet(&grid, ","), sheet(&grid, ",")].join(",,,,,,,,\n");
    assert_eq!(starts(&sudoku::Plugin, parted_by_blank_rows), [&grid[..], &grid]);
}

#[test]
fn a_row_of_declared_cells_is_never_a_title_or_a_rule() {
    let mut input = Input::new("1111\n----\nS9-G\n");
    input.expect(Syntax::cells("SG19-", "a cell"));
    let mut rows = vec![input.line().unwrap().text().to_owned()];
    while input.peek(Ahead::InBlock).is_some() {
        rows.push(input.line().unwrap().text().to_owned());
    }
    assert_eq!(rows, ["1111", "----", "S9-G"]);
}

#[test]
fn a_car_named_o_survives_lower_case() {
    let board = "BB...OP..Q.OPAAQ.OP..Q..D...CCD.RRR.";
    assert_eq!(starts(&rush_hour::Plugin, board.to_lowercase()), [board.replace('.', "o")]);
}

#[test]
fn pegs_keep_their_columns_or_are_refused() {
    let board = "  ...\n  .o.\n..ooo..\n...o...\n...o...\n  ...\n  ...\n";
    assert_eq!(starts(&pegs::Plugin, board.replace('\n', "\r\r\n")), starts(&pegs::Plugin, board));
    refuses(&pegs::Plugin, &board.replace("  ", "\t"), "line 7, column 1: a tab could stand for");
}

#[test]
fn a_markdown_header_is_no_row() {
    let table = |header: &str, cells: &str| {
        let row = |cells: &[u8]| {
            let fields = cells.iter().map(|&cell| format!(" {} |", char::from(cell)));
            format!("|{}\n", fields.collect::<String>())
        };
        let rows: String = cells.as_bytes().chunks(header.len()).map(row).collect();
        format!("{}|{}\n{rows}", row(header.as_bytes()), ":---:|".repeat(header.len()))
    };
    let grid = generate(&sudoku::Plugin, None, 1, 1).remove(0);
    for header in ["ABCDEFGHI", "abcdefghi", "123456789", "012345678"] {
        let two_tables = [table(header, &grid), table(header, &grid)].join("\n");
        assert_eq!(starts(&sudoku::Plugin, two_tables), [&grid[..], &grid], "{header}");
    }
    let board = "BBoooOPooQoOPAAQoOPooQooDoooCCDoRRRo";
    assert_eq!(starts(&rush_hour::Plugin, table("ABCDEF", board)), [board]);
}
