//! Every parser, on generated collections saved in many ways, and on damaged ones.

use std::sync::LazyLock;

use proptest::{collection::vec, prelude::*, sample::select};
use tremaux_puzzles::ALL;

use tremaux_testing::{generate, instance, read, seeded, solve, start, starts};

/// For each puzzle, its examples and some generated instances.
static SAMPLES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let examples = |index: usize| ALL[index].examples().iter().map(|&text| text.to_owned());
    (0..ALL.len())
        .map(|index| examples(index).chain(generate(ALL[index], None, 1, 4)).collect())
        .collect()
});

fn collections() -> impl Strategy<Value = (usize, Vec<String>)> {
    (0..ALL.len()).prop_flat_map(|index| (Just(index), vec(select(SAMPLES[index].clone()), 1..5)))
}

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    let text = if encoding.ends_with("BOM") { format!("\u{FEFF}{text}") } else { text.to_owned() };
    match encoding.trim_end_matches(" BOM") {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

const ENCODINGS: &[&str] = &["UTF-8", "UTF-8 BOM", "UTF-16LE BOM", "UTF-16BE BOM"];
const HEADINGS: &[&str] = &[
    "\n",
    "\n\n# a comment\n",
    "\nPuzzle 12\n",
    "\nCafé set, week 3\n=======\n",
    "\n,,,\n// 1 2 3\n",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_saved_collection_reads_as_the_clean_one(
        (index, texts) in collections(),
        heading in select(HEADINGS),
        line_end in select(&["\n", "\r\n", "\r", "  \n", "\t\r\n", "\u{A0}\n"][..]),
        space in select(&[" ", "\u{A0}"][..]),
        dash in select(&["-", "–"][..]),
        encoding in select(ENCODINGS),
        has_last_line_end: bool,
    ) {
        let expected: Vec<_> = texts.iter().map(|text| start(&instance(ALL[index], text))).collect();
        let file: String = texts.iter().map(|text| format!("{heading}{text}\n")).collect();
        let file = if has_last_line_end { &file } else { file.trim_end() };
        let saved = file.replace(' ', space).replace('-', dash).replace('\n', line_end);
        prop_assert_eq!(starts(ALL[index], encode(&saved, encoding)), expected);
    }

    /// Whatever one slip does to an instance, it is read or reported, and its neighbours are safe.
    #[test]
    fn a_typo_loses_no_instance(
        (index, texts) in collections(),
        place: prop::sample::Index,
        slip in select(&["", "x", "Q", "7", "?", "oo", "é"][..]),
    ) {
        let text = &texts[0];
        let at = place.index(texts[0].len());
        prop_assume!(text.len() > 2 && !text[at..].starts_with('\n'));
        let mistyped = format!("{}{slip}{}", &text[..at], &text[at + 1..]);
        let found = starts(ALL[index], format!("{text}\n\n{mistyped}\n\n{text}"));
        let clean = start(&instance(ALL[index], text));
        prop_assert!(found.len() >= 3 && found[0] == clean && found.last() == Some(&clean), "{mistyped}: {found:?}");
    }

    #[test]
    fn damaged_bytes_are_read_or_refused(
        (index, texts) in collections(),
        damage in vec((any::<prop::sample::Index>(), any::<u8>()), 0..12),
        noise in vec(any::<u8>(), 0..40),
    ) {
        let mut bytes = texts.join("\n").into_bytes();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        for bytes in [bytes, noise] {
            let results = read(ALL[index], bytes);
            prop_assert!(!results.is_empty());
            for error in results.into_iter().filter_map(Result::err) {
                prop_assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
            }
        }
    }
}

#[test]
fn what_is_generated_by_default_can_be_solved() {
    for puzzle in ALL {
        for text in generate(*puzzle, None, 2, 3) {
            assert!(solve(&instance(*puzzle, &text)).is_some(), "{text}");
        }
    }
}
