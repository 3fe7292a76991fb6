//! Generated instances in every documented layout: read back, mistyped, and cut into chunks.

use std::{io, sync::LazyLock};

use proptest::{collection::vec, prelude::*, sample::Index};
use tremaux::plugin::{Input, Options, Puzzle};
use tremaux_puzzles::{checkers, matchsticks, pancake, pegs, queens, rush_hour, sudoku, tiles};

use tremaux_testing::{generate, instance, seeded, start, starts};

/// A generated instance, and how it is written.
type Layout = fn(&str) -> String;

fn table(text: &str, width: usize, between: &str, around: [&str; 2]) -> String {
    let cells: Vec<_> = text.chars().map(String::from).collect();
    let row = |row: &[String]| format!("{}{}{}", around[0], row.join(between), around[1]);
    cells.chunks(width).map(row).collect::<Vec<_>>().join("\n")
}

fn square(text: &str, between: &str) -> String {
    table(text, text.len().isqrt(), between, [""; 2])
}

fn spaced(text: &str, between: &str) -> String {
    text.lines().map(|row| table(row, 99, between, [""; 2])).collect::<Vec<_>>().join("\n")
}

fn below_size(text: &str) -> &str {
    text.split_once('\n').unwrap().1
}

const SUDOKU: &[Layout] = &[
    |it| format!("17,{it},3"),
    |it| square(it, ""),
    |it| square(it, " ").replace('.', "0"),
    |it| square(it, "").replace('.', "_"),
    |it| square(it, "").replace('.', "*"),
    |it| square(it, "").replace('.', "-"),
    |it| square(it, ",").replace('.', ""),
    |it| square(it, "\t").replace('.', ""),
    |it| table(it, 9, ".0,", ["", ".0"]).replace("..0", ""),
    |it| table(it, 9, " | ", ["| ", " |"]).replace('.', " "),
];
const RUSH_HOUR: &[Layout] = &[
    |it| format!("9 {it} 100"),
    |it| square(it, ""),
    |it| square(it, "").replace('o', ".").to_lowercase(),
    |it| square(it, "").replace('o', "-"),
    |it| square(it, ";").replace('o', ""),
];
const TILES: &[Layout] = &[
    |it| it.replace(" / ", "\n"),
    |it| format!("[[{}]]", it.replace(" / ", "],[").replace(' ', ",")),
    |it| {
        format!(
            "{}x{}\n{}",
            it.split('/').count(),
            it.split('/').next().unwrap().split_whitespace().count(),
            it.replace(" / ", "\n")
        )
    },
    |it| format!(" {} ", it.replace('/', "\n")).replace(" 0 ", " _ "),
    |it| {
        it.split(" / ")
            .map(|row| {
                row.split(' ')
                    .map(|tile| tile.trim_start_matches('0'))
                    .collect::<Vec<_>>()
                    .join(",")
            })
            .collect::<Vec<_>>()
            .join("\n")
    },
];
const PANCAKE: &[Layout] = &[
    |it| it.replace(' ', "\n"),
    |it| format!("{}\n{it}", it.split(' ').count()),
    |it| format!("{}\n{}", it.split(' ').count(), it.replace(' ', "\n")),
    |it| format!("77,\"{it}\",9"),
];
const PEGS: &[Layout] = &[
    |it| it.replace('#', " "),
    |it| it.replace('\n', "/"),
    |it| spaced(it, " "),
    |it| spaced(it, ",").replace('#', ""),
    |it| it.replace('o', "+"),
];
const CHECKERS: &[Layout] =
    &[|it| below_size(it).to_owned(), |it| spaced(below_size(it), " "), |it| it.replace('\n', " ")];
const NUMBER: &[Layout] = &[|it| format!("N = {it}")];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "", "", "\n", "\n\n", "\r", " ", "\t", ",", "|", "/", ":", ": ", "#", "# ", "//", "->", "→", "'", "[", "-",
    "---------\n", ",,,,,,,,\n", "0", "1 ", "9", "255", "18446744073709551615", "-1", ".0", ".", "x", "3x3",
    "o", "_", "é", "…", "数", "\u{200B}", "Title\n", "\nName: value\n", "triangle", "0,1,2,3,4,5,6,7,8\n",
];
const OPTIONS: &[(&str, &str)] =
    &[("", ""), ("goal", "snail"), ("red", "X"), ("sizes", "any"), ("lattice", "triangular")];

/// A puzzle, one of its layouts, and instances in it, each with its start.
type Sample = (&'static dyn Puzzle, Vec<(String, String)>);

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let kinds: [(&dyn Puzzle, &str, &[Layout]); 11] = [
        (&sudoku::Plugin, "28", SUDOKU),
        (&rush_hour::Plugin, "4", RUSH_HOUR),
        (&tiles::Plugin, "3x3", TILES),
        (&tiles::Plugin, "3x4", TILES),
        (&tiles::Plugin, "6x2", TILES),
        (&pancake::Plugin, "4", PANCAKE),
        (&pancake::Plugin, "11", PANCAKE),
        (&pegs::Plugin, "12", PEGS),
        (&checkers::Plugin, "6", CHECKERS),
        (&queens::Plugin, "12", NUMBER),
        (&matchsticks::Plugin, "12", NUMBER),
    ];
    let mut samples = Vec::new();
    for (puzzle, size, layouts) in kinds {
        let mut texts = generate(puzzle, Some(size), 1, 6);
        if puzzle.name() == "sudoku" {
            // Rows that look like something else: all blank, or a digit and then blanks.
            for (text, blanks) in texts.iter_mut().zip([0..9, 1..9, 27..36, 63..81]) {
                text.replace_range(blanks.clone(), &".".repeat(blanks.len()));
            }
        }
        for layout in layouts.iter().chain(&[str::to_owned as Layout]) {
            let written = texts.iter().map(|text| (layout(text), start(&instance(puzzle, text))));
            samples.push((puzzle, written.collect()));
        }
    }
    samples
});

/// Gives its bytes in chunks of these lengths, in turn.
struct Chunks(io::Cursor<Vec<u8>>, std::iter::Cycle<std::vec::IntoIter<usize>>);

impl io::Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.1.next().unwrap().min(buffer.len());
        self.0.read(&mut buffer[..length])
    }
}

fn everything(puzzle: &dyn Puzzle, source: impl io::Read + 'static) -> Vec<String> {
    let options = Options::new();
    let results = Input::read(source).unwrap().instances(puzzle, &options);
    results
        .map(|it| format!("{:?}", it.map(|it| (start(&it), it.title().map(str::to_owned)))))
        .collect()
}

fn mistype(text: &str, slips: &[(Index, char)]) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    for (place, slip) in slips {
        let character = place.get_mut(&mut characters);
        *character = if *character == '\n' { '\n' } else { *slip };
    }
    String::from_iter(characters)
}

#[test]
fn every_layout_reads_back_alone_and_in_a_collection() {
    for (puzzle, instances) in &*SAMPLES {
        let (texts, expected): (Vec<_>, Vec<_>) = instances.iter().cloned().unzip();
        for (text, start) in instances {
            assert_eq!(starts(*puzzle, text), [start.as_str()], "\n{text}");
        }
        let has_fixed_size = ["sudoku", "rush-hour", "checkers", "tiles"].contains(&puzzle.name());
        for between in
            ["\n\n", "\n\nThe next one\n", "\n"].iter().take(2 + usize::from(has_fixed_size))
        {
            let file = texts.join(between);
            assert_eq!(starts(*puzzle, &file), expected, "\n{file}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// A line is used if the instance is another without it.
    #[test]
    fn two_slips_give_an_error_or_an_instance_that_uses_every_line(
        sample: Index,
        which: Index,
        slips in vec((any::<Index>(), proptest::char::range(' ', '~')), 1..=2),
    ) {
        let (puzzle, instances) = sample.get(&SAMPLES);
        let clean = &which.get(instances).0;
        let text = mistype(clean, &slips);
        let found = starts(*puzzle, &text);
        if !found.iter().any(|start| start.starts_with("error")) {
            // A height that has become 1 is a stack of its own.
            prop_assert_eq!(found.iter().filter(|&start| start != "1").count(), 1, "\n{}", text);
            let lines: Vec<_> = text.lines().collect();
            let is_marked = |line: &str| line.trim().starts_with("//") || line.trim().starts_with('#') && puzzle.name() != "pegs";
            let is_empty = |line: &str| line.chars().all(|c| " \t,;|/\"'`()[]{}".contains(c));
            // A size says only what the rows say too.
            let is_size = |at: usize| lines[at] == lines[0] && starts(*puzzle, clean.split_once('\n').unwrap_or_default().1) == starts(*puzzle, clean);
            for at in (0..lines.len()).filter(|&at| !is_marked(lines[at]) && !is_empty(lines[at]) && !is_size(at)) {
                let without = [&lines[..at], &lines[at + 1..]].concat().join("\n");
                prop_assert_ne!(&starts(*puzzle, without), &found, "line {} of\n{}", at + 1, text);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The mutation fuzzer. Set `PROPTEST_CASES` for a long run.
    #[test]
    fn mutated_files_are_read_or_refused(
        sample: Index,
        edits in vec((any::<Index>(), 0..12_usize, prop::sample::select(PIECES), 1..12_usize), 1..8),
        option in prop::sample::select(OPTIONS),
    ) {
        let (puzzle, instances) = sample.get(&SAMPLES);
        let mut bytes = format!("{}\n{}", instances[0].0, instances[1].0).into_bytes();
        for (place, cut, piece, times) in edits {
            let at = place.index(bytes.len() + 1);
            let end = bytes.len().min(at + cut * cut * cut / 16);
            bytes.splice(at..end, piece.repeat(times * times / 16 + 1).bytes());
        }
        let options = Options::new().with(option.0, option.1);
        let results = Input::read(io::Cursor::new(bytes)).unwrap().instances(*puzzle, &options);
        let shown = results.map(|it| it.map_or_else(|error| error.to_string(), |it| start(&it)));
        prop_assert!((1..1000).contains(&shown.take(1000).count()));
    }

    #[test]
    fn a_file_reads_the_same_in_any_chunks(
        sample: Index,
        slips in vec((any::<Index>(), any::<char>()), 0..3),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", "\r\r\n"][..]),
        is_utf16: bool,
        lengths in vec(1..12_usize, 1..5),
    ) {
        let (puzzle, instances) = sample.get(&SAMPLES);
        let text = format!("Café set\n{}\n\n{}\n{}", instances[0].0, instances[1].0, instances[2].0);
        let text = mistype(&text, &slips).replace('\n', line_end);
        let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = io::Cursor::new(if is_utf16 { utf16 } else { text.into_bytes() });
        let chunks = Chunks(bytes.clone(), lengths.into_iter().cycle());
        prop_assert_eq!(everything(*puzzle, chunks), everything(*puzzle, bytes));
    }
}
