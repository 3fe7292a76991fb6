//! The checkers puzzle, in the judge's format.

fn main() -> std::process::ExitCode {
    tremaux::cli::judge(&tremaux_puzzles::checkers::Plugin, &[])
}
