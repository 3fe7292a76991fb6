//! Routes across maps of every size.

use std::fs;

use roxmltree::{Document, Node};

use crate::{
    child, desk,
    support::{Run, texts},
};

/// A corridor that winds from the top left to the last row, which must be an even one.
fn corridor(rows: usize, columns: usize) -> String {
    let cell = |row: usize, column: usize| match row % 4 {
        _ if (row, column) == (0, 0) => 'S',
        _ if (row, column) == (rows - 1, columns / 2) => 'G',
        1 if column + 1 < columns => '#',
        3 if column > 0 => '#',
        _ => '.',
    };
    let row = |row| String::from_iter((0..columns).map(|column| cell(row, column))) + "\n";
    (0..rows).map(row).collect()
}

fn number(node: Node<'_, '_>, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The row and column of each cell that the line passes through, in order.
fn cells_on(line: Node<'_, '_>) -> Vec<(isize, isize)> {
    let mut cells = Vec::new();
    for point in line.attribute("points").unwrap().split_whitespace() {
        let (x, y) = point.split_once(',').unwrap();
        let [row, column] = [y, x].map(|units| units.parse::<isize>().unwrap() / 40);
        if cells.is_empty() {
            cells.push((row, column));
        }
        while let Some(&(y, x)) = cells.last().filter(|&&cell| cell != (row, column)) {
            cells.push((y + (row - y).signum(), x + (column - x).signum()));
        }
    }
    cells
}

/// Checks the picture and the page of the way through `maze`, and gives the number of its moves.
fn draw_route(maze: &str) -> usize {
    let desk = desk();
    let rows = desk.run("solve grid --json --svg out.svg --html out.html", maze, 0).rows();
    let moves = rows[0]["moves"].as_array().unwrap().len();
    let svg = desk.read("out.svg");
    let document = Document::parse(&svg).unwrap();
    let [width, height] = ["width", "height"].map(|side| number(document.root_element(), side));
    assert!(width <= 1300.0 && height <= 1300.0 && svg.len() < 300_000, "{width} x {height}");

    let line = document.descendants().find(|it| it.attribute("class") == Some("route")).unwrap();
    let lines = Vec::from_iter(maze.lines().map(str::as_bytes));
    let symbol = |(row, column): (isize, isize)| char::from(lines[row as usize][column as usize]);
    let passed = String::from_iter(cells_on(line).into_iter().map(symbol));
    assert_eq!(passed, format!("S{}G", ".".repeat(moves - 1)));

    let placing = line.parent().unwrap().attribute("transform").unwrap();
    let scale: f64 = placing.split(['(', ')']).nth(3).unwrap().parse().unwrap();
    let pixels = number(line, "stroke-width") * scale;
    assert!(pixels >= 3.0 || moves > 10_000 && pixels >= 0.7, "a line of {pixels} pixels");

    let page = desk.read("out.html");
    assert!(page.contains(&format!("max=\"{moves}\"")) && page.len() < 300_000 + 30 * moves);
    moves
}

#[test]
fn the_route_is_a_bold_line_on_a_map_of_any_size() {
    for size in ["100", "257", "512", "1024", "40x700"] {
        let mut generate = child::bounded(env!("CARGO_BIN_EXE_tremaux"));
        generate.args(["generate", "grid", "--seed", "1", "--size", size]);
        let maze = Run::of(generate, "", 0).out;
        assert!(draw_route(&maze) > 50);
    }
}

#[test]
fn a_route_may_have_tens_of_thousands_of_moves() {
    assert_eq!(draw_route(&corridor(161, 512)), 41_296);
}

#[test]
fn one_move_or_none_on_a_large_map_is_one_picture() {
    let floor = format!("{}\n", ".".repeat(300));
    assert_eq!(draw_route(&floor.repeat(300).replacen("..", "SG", 1)), 1);

    let desk = desk();
    let map = format!("type octile\nheight 300\nwidth 300\nmap\n{}", floor.repeat(300));
    fs::write(desk.path("open.map"), map).unwrap();
    desk.run("solve grid --map open.map --svg out.svg --html out.html", "5 5 5 5", 0);
    let svg = desk.read("out.svg");
    assert!(number(Document::parse(&svg).unwrap().root_element(), "height") < 1300.0);
}

#[test]
fn the_terminal_shows_a_large_map_once() {
    let maze = corridor(5, 60);
    let out = desk().run("solve grid --show", &maze, 0).out;
    let (_, map) = out.split_once("The route\n").unwrap();
    let route = maze.replace(['S', '.'], "o").replace('G', "*");
    let (passed, beyond) = route.split_at(route.find('*').unwrap());
    assert_eq!(map, format!("{passed}{}", beyond.replace('o', ".")));
}

#[test]
fn a_small_maze_has_walls_and_numbered_steps() {
    let desk = desk();
    let out = desk.run("solve grid --show --svg out.svg", "S#G/...", 0).out;
    assert!(out.contains("Start\n o  #  *\n .  .  .\n"), "{out}");
    let svg = desk.read("out.svg");
    assert_eq!(texts(&svg, "order"), ["1", "2", "3", "4"]);
    assert!(svg.contains("class=\"wall\" d=\"M40 0h40v40h-40z\""));
}
