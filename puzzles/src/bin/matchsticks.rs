//! The matchstick puzzle, in the judge's format.

use tremaux::cli::{Variant, judge};

const COBOL: Variant =
    Variant::new("cobol", "Pad the line with spaces to 450 characters", |line| {
        format!("{line:450}")
    });

fn main() -> std::process::ExitCode {
    judge(&tremaux_puzzles::matchsticks::Plugin, &[COBOL])
}
