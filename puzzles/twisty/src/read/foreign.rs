//! Files of other programs that are easily taken for ours: ksolve's, and cubing.js's KPuzzle.

use tremaux::plugin::{InputError, Line};

use super::span::{is_number, keyword, words};
use crate::moves::Metric;

/// Statements of a ksolve definition that twsearch does not have.
const KSOLVE_STATEMENTS: &[&str] = &[
    "Ignore",
    "Block",
    "ForbiddenPairs",
    "ForbiddenGroups",
    "MoveLimits",
    "ParallelMoves",
    "Multiplicators",
];

/// Why a `line` of a definition is refused, if it shows the file to be in another format.
pub(super) fn in_definition(line: &Line) -> Option<InputError> {
    let word = keyword(line);
    let cause = if word.starts_with('{') {
        "this is JSON, such as a KPuzzle definition; --rules takes twsearch's .tws format"
            .to_owned()
    } else if KSOLVE_STATEMENTS.contains(&word) {
        format!("`{word}` is a statement of ksolve's; --rules takes twsearch's .tws format")
    } else {
        return None;
    };
    Some(line.error(cause))
}

/// A line among the instances that says something of all that follow it.
pub(super) enum Directive {
    /// It asks for what is in force already.
    Obeyed,
    /// What follows would be the answer to another question.
    Refused(InputError),
}

pub(super) fn is_foreign(line: &Line) -> bool {
    directive(line, Metric::Half).is_some()
}

pub(super) fn directive(line: &Line, metric: Metric) -> Option<Directive> {
    let words = Vec::from_iter(words(line).take(5).map(|word| word.text));
    let cause = match words[..] {
        ["HTM"] if metric == Metric::Half => return Some(Directive::Obeyed),
        ["QTM"] if metric == Metric::Quarter => return Some(Directive::Obeyed),
        ["HTM"] => "`HTM` is ksolve's: give --metric half for it".to_owned(),
        ["QTM"] => "`QTM` is ksolve's: give --metric quarter for it".to_owned(),
        ["MaxDepth", ..] => "`MaxDepth` is ksolve's: remove it, and give --depth-limit".to_owned(),
        ["Slack", moves] if is_number(moves) => {
            "`Slack` is ksolve's: remove it; --all lists the shortest solutions".to_owned()
        }
        ["RandomScramble", ..] => {
            "`RandomScramble` is ksolve's: remove it; `generate` makes scrambles".to_owned()
        }
        ["Set", _, slots, orientations] if is_number(slots) && is_number(orientations) => {
            "this is a puzzle's definition, twsearch's or ksolve's: give it with --rules".to_owned()
        }
        [first, ..] if first == "{" && words.len() == 1 || is_object(line.text()) => {
            "this is a JSON object, such as a KPuzzle pattern; only a JSON list of strings is read"
                .to_owned()
        }
        _ => return None,
    };
    Some(Directive::Refused(line.error(format!("{cause}. The rest of the input is not read"))))
}

fn is_object(text: &str) -> bool {
    let inside = text.trim_start_matches(['[', ' ']).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}
