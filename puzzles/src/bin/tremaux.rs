//! Every command, for every puzzle in the list.

fn main() -> std::process::ExitCode {
    tremaux::cli::main(tremaux_puzzles::ALL)
}
