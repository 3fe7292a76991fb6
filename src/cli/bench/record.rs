//! A line of a results file: a version, the cell as `--json` prints it, and the conditions that it
//! was measured under. `docs/benchmarking.md` describes the format.

use std::{
    io::{BufRead, BufReader, Read},
    num::NonZero,
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{args::Args, cell::Cell, contender::Contender};
use crate::cli::exit::Failure;

const VERSION: u64 = 1;
/// How every line starts. It tells a line that was cut short from text that is not ours.
const OPENING: &str = r#"{"tremaux_results":"#;
const LONGEST_LINE: u64 = 1 << 24;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    tremaux_results: u64,
    #[serde(flatten)]
    pub(super) cell: Cell,
    pub(super) conditions: Conditions,
}

/// Everything that a cell is given, apart from its contender.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Conditions {
    /// The puzzle's name and options.
    puzzle: String,
    /// The instance's digest.
    input: String,
    pub(super) limits: Settings,
}

/// The limits as the command line gave them. `None` means that one was left at its default.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Settings {
    nanoseconds: Option<u64>,
    bytes: Option<u64>,
    nodes: Option<u64>,
    depth: Option<usize>,
    prune: bool,
    repeat: Option<NonZero<usize>>,
}

/// A contender on an instance of a puzzle, under any limits.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CellKey {
    contender: Contender,
    puzzle: String,
    input: String,
}

impl Conditions {
    pub(super) fn new(puzzle: &str, input: &str, args: &Args) -> Self {
        let given = &args.limits;
        let limits = Settings {
            nanoseconds: given.time_limit.map(|it| it.as_nanos().try_into().unwrap_or(u64::MAX)),
            bytes: given.memory_limit,
            nodes: given.node_limit,
            depth: given.depth_limit,
            prune: !given.no_prune,
            repeat: args.repeat,
        };
        Self { puzzle: puzzle.to_owned(), input: input.to_owned(), limits }
    }

    /// The key for the contender of `cell`, which need not have a result yet.
    pub(super) fn key(&self, cell: &Cell) -> CellKey {
        CellKey {
            contender: cell.contender(),
            puzzle: self.puzzle.clone(),
            input: self.input.clone(),
        }
    }
}

impl Record {
    pub(super) fn new(cell: Cell, conditions: Conditions) -> Self {
        Self { tremaux_results: VERSION, cell, conditions }
    }

    fn parse(line: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            tremaux_results: u64,
        }

        match serde_json::from_slice(line) {
            Ok(Versioned { tremaux_results: VERSION }) => {
                serde_json::from_slice(line).map_err(|error| format!("is damaged: {error}"))
            }
            Ok(Versioned { tremaux_results: other }) => {
                Err(format!("has version {other} of the format, and this program reads {VERSION}"))
            }
            Err(_) if line.starts_with(OPENING.as_bytes()) => Err("is damaged".to_owned()),
            Err(_) => Err("was not written by `bench --results`".to_owned()),
        }
    }
}

/// A file's records, and how the part that holds them ends.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) records: Vec<Record>,
    /// In bytes, without a last line that was cut short.
    pub(super) length: u64,
    pub(super) lacks_line_end: bool,
}

/// Only the last line may be unfinished. Any other fault is refused, so that nothing is lost.
pub(super) fn read(file: impl Read, path: &Path) -> Result<Contents, Failure> {
    let mut file = BufReader::new(file);
    let mut line = Vec::new();
    let mut contents = Contents::default();
    for number in 1_u64.. {
        line.clear();
        let read = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        let length = read.map_err(|error| Failure::reading(path, &error))? as u64;
        if length == 0 {
            break;
        }
        let is_last = !line.ends_with(b"\n") && length < LONGEST_LINE;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        match Record::parse(text) {
            Ok(record) => contents.records.push(record),
            Err(_) if text.is_empty() => {}
            Err(_) if is_last && is_torn(text, number) => break,
            Err(fault) => {
                return Err(Failure::usage(format!("line {number} of {} {fault}", path.display())));
            }
        }
        contents.length += length;
        contents.lacks_line_end = is_last;
    }
    Ok(contents)
}

/// Whether the line is the start of a record, or the zeros that a power cut can leave after earlier ones.
fn is_torn(line: &[u8], number: u64) -> bool {
    let is_start = line.iter().zip(OPENING.as_bytes()).all(|(byte, opening)| byte == opening);
    let is_unfinished = serde_json::from_slice::<serde::de::IgnoredAny>(line).is_err();
    is_start && is_unfinished || number > 1 && line.contains(&0)
}
