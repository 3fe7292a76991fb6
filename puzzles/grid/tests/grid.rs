//! Grids against a plain Dijkstra, and maps, scenarios and mazes as people save them.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use tremaux::{
    Cancel, Limits, StopReason,
    plugin::{self, Checker, Input, InputError, Instance, Options, Request},
};
use tremaux_grid::{Map, Plugin};

use tremaux_testing::{generate, instance, instance_with, refuses};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n..T.W\n.GS@W\n....O\n";

fn on(map: &str) -> Options {
    Options::new().with_text("map", "my.map", map)
}

fn cost(instance: &Instance, strategy: &str) -> Option<u64> {
    let answer = instance.solve(&Request::new().strategy(strategy)).unwrap();
    assert_eq!(answer.outcome().stop_reason(), None);
    answer.outcome().solution().map(|solution| solution.cost)
}

/// Each instance's least cost, or the first line of its error.
fn costs(text: &str, options: &Options) -> Vec<String> {
    let describe = |read: Result<Instance, InputError>| match read {
        Ok(instance) => cost(&instance, "astar").map_or("none".into(), |it| instance.cost_text(it)),
        Err(error) => error.to_string().lines().next().unwrap().to_owned(),
    };
    Input::new(text).instances(&Plugin, options).map(describe).collect()
}

fn dijkstra(rows: &[Vec<u8>], start: (i32, i32), goal: (i32, i32), diagonals: bool) -> Option<u64> {
    let cell = |x: i32, y: i32| rows.get(y as usize).and_then(|row| row.get(x as usize)).copied();
    let mut open = BTreeSet::from([(0, start)]);
    let mut closed = HashMap::new();
    while let Some((so_far, (x, y))) = open.pop_first() {
        if *closed.entry((x, y)).or_insert(so_far) < so_far {
            continue;
        }
        for (dx, dy) in (0..9).map(|it| (it % 3 - 1, it / 3 - 1)) {
            let passed = [cell(x + dx, y + dy), cell(x + dx, y), cell(x, y + dy)];
            if passed == [cell(x, y); 3]
                && (diagonals || dx * dy == 0)
                && !closed.contains_key(&(x + dx, y + dy))
            {
                open.insert((
                    so_far + if dx * dy == 0 { 1_000_000 } else { 1_414_214 },
                    (x + dx, y + dy),
                ));
            }
        }
    }
    closed.get(&goal).copied()
}

#[test]
fn optimal_strategies_agree_with_a_plain_dijkstra() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solved = 0;
    for _ in 0..300 {
        let width = random.i32(1..20);
        let height = random.i32(1..20);
        let terrain = [&b"....@"[..], b"........W@", b"..WWWWWW"][random.usize(..3)];
        let mut row = |_| (0..width).map(|_| *random.choice(terrain).unwrap()).collect();
        let mut rows: Vec<Vec<u8>> = (0..height).map(&mut row).collect();
        let [start, goal] = [0, 1].map(|_| (random.i32(0..width), random.i32(0..height)));
        for (x, y) in [start, goal] {
            rows[y as usize][x as usize] = terrain[3];
        }
        let drawn = String::from_utf8(rows.join(&b'\n')).unwrap();
        let map = on(&format!("type octile\nheight {height}\nwidth {width}\nmap\n{drawn}"));
        let text = format!("{} {} {} {}", start.0, start.1, goal.0, goal.1);
        for directions in ["4", "8"] {
            let query = instance_with(&Plugin, &text, &map.clone().with("directions", directions));
            let least = dijkstra(&rows, start, goal, directions == "8");
            solved += usize::from(least.is_some());
            for strategy in ["astar", "dijkstra", "bidirectional"] {
                assert_eq!(
                    cost(&query, strategy),
                    least,
                    "{strategy}, {text}, {directions}\n{drawn}"
                );
            }
        }
    }
    assert!((300..590).contains(&solved), "{solved}");
}

#[test]
fn a_scenario_reads_however_it_is_saved() {
    let clean = "version 1\n0\tmaps/dao/my.map\t5\t3\t0\t0\t2\t2\t2.82843\n1\tmaps/dao/my.map\t5\t3\t4\t0\t4\t1\t1\n";
    for saved in [
        clean.to_owned(),
        clean.replace('\t', " ").replace("version 1", "Version 1.0"),
        clean.replace('\t', ","),
        clean.replace('\t', ";").replace("2.8", "2,8"),
        clean.replace('\n', "\r\n\r\n"),
        clean.replace("maps/dao/", "C:\\Program Files\\my own maps of 2020\\set one\\"),
        clean.replace("version 1", "bucket,map,width,height,sx,sy,gx,gy,optimal"),
        clean.replace("\n1\t", "\nversion 1\n1\t"),
        "0 0 2 2\n(4, 0) (4, 1)".to_owned(),
    ] {
        assert_eq!(costs(&saved, &on(MAP)), ["2.828428", "1"], "{saved}");
    }
}

#[test]
fn a_bad_query_is_named_and_spoils_no_other() {
    for (row, error) in [
        ("0 0 5 0", "column 5: expected an x from 0 to 4"),
        ("0 -1 1 0", "column 3: expected a y from 0 to 2"),
        ("0 0 2 0", "the goal, in column 2 and row 0, is a wall"),
        ("0 0 1", "expected X1 Y1 X2 Y2"),
        ("0 my.map 5 3 0 0 1 1", "expected X1 Y1 X2 Y2"),
        ("0,my.map,5,3,0,0,1,1,1,1", "expected X1 Y1 X2 Y2"),
        ("0 maps/other.map 5 3 0 0 1 1 1.4", "for the map other.map, but --map gives my.map"),
        ("0\tnot my.map\t5\t3\t0\t0\t1\t1\t1.4", "for the map not my.map"),
        ("0 my.map 49 49 0 0 1 1 1.4", "for a map of 49 x 49, but the map is 5 x 3"),
    ] {
        let found = costs(&format!("0 0 0 1\n{row}\n0 0 4 0"), &on(MAP));
        assert!(found[1].starts_with("line 2") && found[1].contains(error), "{found:?}");
        assert_eq!([&found[0], &found[2]], ["1", "none"]);
    }
    for text in ["0 0 1 1", "version 1\n0\tmaps/my.map\t5\t3\t0\t0\t2\t2\t2.8"] {
        assert!(costs(text, &Options::new())[0].contains("--map FILE"));
    }
}

#[test]
fn a_map_reads_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = format!("\u{FEFF}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        MAP.replace('\n', "\r\n"),
        MAP.replace('\n', "\r"),
        MAP.replace('\n', "  \n\n"),
        MAP.replace(' ', "\u{A0}").to_uppercase(),
        MAP.replace("height 3\nwidth 5", "width 5\nheight 3").replace('@', "#"),
        MAP.replace("....O", ".,.,.,.,O").replace("map\n", "map,,,,\n"),
        format!("\u{FEFF}# my map\n{}", MAP.trim_end()),
    ];
    for bytes in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        let path = folder.path().join("saved.map");
        std::fs::write(&path, &bytes).unwrap();
        let options = Options::new().with("map", path.to_str().unwrap());
        assert_eq!(costs("0 0 3 2\n0 0 3 0", &options), ["3.828428", "none"], "{bytes:?}");
    }
}

#[test]
fn a_bad_map_is_one_error_with_its_line() {
    for (from, to, error) in [
        ("width 5", "width 4097", "my.map, line 3, column 7: expected a width from 1 to 4096"),
        ("width 5\n", "", "my.map, line 3, column 1: expected `height N` and `width N`"),
        ("octile", "hex", "my.map, line 1, column 6: expected the type `octile`"),
        (".GS@W", ".GS@", "my.map, line 6, column 5: expected 5 cells in this row, found 4"),
        (".GS@W", ".GS@W.", "my.map, line 6, column 6: the width is 5"),
        (".GS@W", ".é.@W", "my.map, line 6, column 2: expected one of"),
        ("height 3", "height 4", "my.map, line 7, column 6: expected 4 rows"),
        ("height 3", "height 2", "my.map, line 7, column 1: the height is 2"),
        (MAP, "version 1", "my.map, line 1, column 1: this is a scenario file"),
        (MAP, "", "my.map: expected a header"),
    ] {
        let found = costs("0 0 1 1\n0 0 1 1", &on(&MAP.replace(from, to)));
        assert!(found.len() == 1 && found[0].starts_with(error), "{found:?}");
    }
}

#[test]
fn a_map_is_read_once() {
    let options = on(MAP);
    let [first, second] = [0, 1].map(|_| options.load::<Map>().unwrap().unwrap());
    assert!(std::sync::Arc::ptr_eq(&first, &second));
}

#[test]
fn a_maze_may_be_drawn_in_several_ways() {
    for maze in [
        "#####\n#S#G#\n#...#\n#####",
        "#####/#S#G#/#...#/#####",
        "  #####\n  #s#e#\n  #...#\n  #####  ",
        "S # G\n. . .",
        "S,@,G\n.,.,.",
        "#####\n#S#G#\n#   #\n#####",
        "#S#G#\n#\n#####",
        "The first maze\nSXG\n...",
    ] {
        assert_eq!(costs(maze, &Options::new()), ["4"], "{maze}");
    }
    refuses(&Plugin, "S.#\n.G", "line 2, column 3: expected 3 cells in this row, found 2");
    refuses(&Plugin, "S.#/.GS", "line 1, column 7: this maze already has a start");
    refuses(&Plugin, "S.#\n.G?", "line 2, column 3: expected `#` for a wall");
    refuses(&Plugin, "S.#\n...", "line 1, column 1: this maze has no goal");
    refuses(&Plugin, "S.. ..G", "line 1, column 4: where the floor has a symbol, a gap is no cell");
    refuses(
        &Plugin,
        &format!("SG{}", ".".repeat(4095)),
        "line 1, column 1: a maze may have at most",
    );
}

#[test]
fn the_far_corner_of_the_largest_map_is_reached() {
    let rows = format!("{}\n", ".".repeat(4096)).repeat(2);
    assert_eq!(
        costs("0 0 4095 1", &on(&format!("height 2\nwidth 4096\nmap\n{rows}"))),
        ["4095.414214"]
    );
    let rows = "..\n".repeat(4096);
    assert_eq!(costs("1 4095 1 0", &on(&format!("height 4096\nwidth 2\nmap\n{rows}"))), ["4095"]);
}

#[test]
fn what_is_generated_is_pinned_and_solvable() {
    assert_eq!(generate(&Plugin, Some("4x6"), 7, 1), ["#.....\n##.S..\n##....\nG...##"]);
    for size in ["2", "2x40", "30"] {
        for maze in generate(&Plugin, Some(size), 1, 20) {
            assert!(cost(&instance(&Plugin, &maze), "astar").is_some(), "{maze}");
        }
    }
    let options = on(MAP);
    for query in plugin::generate(&Plugin, None, &options, 1).take(20) {
        assert!(cost(&instance_with(&Plugin, &query.unwrap(), &options), "astar").is_some());
    }
}

#[test]
fn a_map_brings_its_own_examples_to_the_laws() {
    let report = Checker::new(&Plugin).options(on(MAP)).examples();
    assert!(report.holds(), "{report}");
}

#[test]
fn a_map_counts_against_the_limits() {
    let row = ".".repeat(100) + "\n";
    let map = format!("height 100\nwidth 100\nmap\n{}", row.repeat(100));
    let stop = |limits| on(&map).limits(limits).load::<Map>().err().map(|it| it.stop_reason());
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(stop(Limits::new().memory(29_000)), Some(Some(StopReason::Memory)));
    assert_eq!(stop(Limits::new().time(Duration::ZERO)), Some(Some(StopReason::Time)));
    assert_eq!(stop(Limits::new().cancelled_by(&cancel)), Some(Some(StopReason::Cancelled)));

    let options = on(&map).limits(Limits::new().memory(31_000));
    options.load::<Map>().unwrap();
    assert_eq!(options.held_bytes(), map.len() + 2 * 100 * 100);
    assert_eq!(options.with("directions", "4").held_bytes(), 0);
}

/// A maze of `#`, `.`, `S` and `G`, redrawn with four other symbols and `between` its cells.
fn redrawn(rows: &[Vec<u8>], symbols: &str, between: &str) -> String {
    let symbols: Vec<_> = symbols.chars().map(String::from).collect();
    let symbol = |cell: &u8| &*symbols[b"#.SG".iter().position(|usual| usual == cell).unwrap()];
    let row = |row: &Vec<u8>| row.iter().map(symbol).collect::<Vec<_>>().join(between) + "\n";
    rows.iter().map(row).collect()
}

#[test]
fn a_maze_in_any_style_has_its_own_length_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let options = Options::new().with("directions", "4");
    let mut refused = Vec::new();
    for _ in 0..300 {
        let width = random.i32(5..12);
        let height = random.i32(4..12);
        let is_walled = random.bool();
        let mut cell = |x: i32, y: i32| {
            let is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
            if is_edge && is_walled || random.u8(..3) == 0 { b'#' } else { b'.' }
        };
        let mut rows: Vec<Vec<u8>> =
            (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect();
        let start = (random.i32(0..2), random.i32(0..height));
        let goal = (random.i32(2..width), random.i32(0..height));
        for (x, y) in [start, goal] {
            rows[y as usize][x as usize] = b'.';
        }
        let least = dijkstra(&rows, start, goal, false);
        let least = least.map_or("none".to_owned(), |cost| (cost / 1_000_000).to_string());
        rows[start.1 as usize][start.0 as usize] = b'S';
        rows[goal.1 as usize][goal.0 as usize] = b'G';
        for symbols in ["#.SG", "# SE", "# AB", "█ AB", "% P.", "* SE", "*.se", "10SG"] {
            for between in ["", " ", "  "] {
                let maze = redrawn(&rows, symbols, between);
                for size in
                    [String::new(), format!("{height} {width}\n"), format!("{width}x{height}\n")]
                {
                    let text = format!("{size}{maze}");
                    let found = costs(&text, &options);
                    if found[0].starts_with("line")
                        && size.is_empty()
                        && !is_walled
                        && symbols.contains(' ')
                    {
                        refused.push(text);
                    } else {
                        assert_eq!(found, [least.as_str()], "\n{text}");
                    }
                }
            }
        }
    }
    // Of some 2,200 open mazes with spaces for floor, only those with a doubtful margin are refused.
    assert!(refused.len() < 300, "{}, such as\n{}", refused.len(), refused[0]);
}

#[test]
fn mazes_are_told_apart_and_from_their_titles() {
    let options = Options::new().with("directions", "4");
    for (text, lengths) in [
        ("   \nS#G\n\nS#G\n   \n\nS#G\n", &["4", "4", "none"][..]),
        ("S#G\n # \n   \n###\n", &["6"]),
        ("####\n#SG#\n####\n    \n####\n#GS#\n####\n", &["1", "1"]),
        ("2 3\nS#G\n...\n1 2\nSG\n", &["4", "1"]),
        ("*****\nMaze 1\n*****\nS#G\n...\n*****\n# a map\n# 2\nSG\n", &["4", "1"]),
        ("####\n#  A\n#  B\n####\n", &["1"]),
        ("[['S',1,'G'],[0,0,0]]", &["4"]),
        ("maze = [\n  [0, 0, 0, 0],\n  [S, 1, 1, G],\n]", &["5"]),
        ("S#G/   ", &["4"]),
        ("S   G", &["4"]),
    ] {
        assert_eq!(costs(text, &options), lengths, "\n{text}");
    }
    refuses(&Plugin, "S#G\n.*.", "line 2, column 2: expected `#` for a wall");
    refuses(&Plugin, "%%%%%\n%P..%\n%%%%%", "line 2, column 4: this maze already has a goal");
    refuses(&Plugin, "3 3\nS#G\n...", "line 1, column 1: the maze below has 2 rows of 3");
    refuses(&Plugin, "0 1 0 0\n0 0 0 0", "line 1, column 1: this maze has no start");
    refuses(&Plugin, "#S \n## \n#G ", "line 1, column 1: every row ends with a space");
    refuses(&Plugin, "S#/ G#/##", "line 1, column 4: a space beside `/` could be floor");
}
