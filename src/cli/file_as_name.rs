//! A definition's file in place of a puzzle's name: `solve jugs.lua` is `solve script --rules jugs.lua`.

use std::{ffi::OsString, path::Path};

use clap::ArgMatches;

use crate::plugin::Puzzle;

/// The command line with such a file spelt out, if it has one. `matches` is what `words` parse to.
pub(super) fn spelt_out(
    words: &[OsString],
    matches: &ArgMatches,
    puzzles: &[&dyn Puzzle],
) -> Option<Vec<OsString>> {
    let (_, command) = matches.subcommand()?;
    let (file, rest) = command.subcommand()?;
    let extension = Path::new(file).extension()?;
    let (puzzle, option) = puzzles.iter().find_map(|puzzle| {
        let mut formats = puzzle.options().into_iter().filter_map(|option| option.file);
        let format = formats
            .find(|format| format.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it)))?;
        Some((puzzle.name(), format.option))
    })?;
    // The parser leaves alone all that follows a name that it does not know.
    let following = rest.try_get_raw("").ok()?.map_or(0, Iterator::count);
    let at = words.len() - following - 1;
    let mut words = words.to_vec();
    words.splice(at..=at, [puzzle.into(), format!("--{option}={file}").into()]);
    Some(words)
}
