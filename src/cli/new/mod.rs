//! `new`: a small working script or plugin crate, to be turned into one's own puzzle or strategy.

mod checkout;
mod source;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use clap::{ArgMatches, Args as _, FromArgMatches};

use self::source::Source;
use super::{
    exit::{Exit, Failure},
    external,
    grammar::{Command, Run},
    output, output_files, strategy_args,
};
use crate::plugin::Puzzle;

pub(super) const COMMAND: Command = Command {
    name: "new",
    about: "Start a puzzle or a strategy of your own, as a script or a plugin crate",
    examples: &["mine --script", "jugs --engine ../tremaux", "fringe --strategy"],
    args: Args::augment_args,
    run: Run::Alone(run),
};

/// Each file's template, for a puzzle and for a strategy. None is called `Cargo.toml`, since
/// `cargo package` would leave its folder out.
const FILES: [(&str, [&str; 2]); 4] = [
    ("Cargo.toml", [include_str!("manifest.template"); 2]),
    ("README.md", [include_str!("readme.template"), include_str!("strategy_readme.template")]),
    (".gitignore", ["/target\n"; 2]),
    ("src/main.rs", [include_str!("main.template"), include_str!("strategy.template")]),
];

#[derive(clap::Args)]
struct Args {
    /// The puzzle's or strategy's name, and the folder to make; the binary is `tremaux-NAME`
    name: String,
    /// Write NAME.lua, a puzzle as a script, which needs no compiler
    #[arg(long, conflicts_with_all = ["strategy", "engine"])]
    script: bool,
    /// Start a strategy, which runs on every built-in puzzle
    #[arg(long)]
    strategy: bool,
    /// The engine's source [default: the folder, or the git URL and revision, that this program was built from]
    #[arg(long, value_name = "PATH_OR_GIT_URL", value_hint = clap::ValueHint::DirPath)]
    engine: Option<String>,
}

fn run(puzzles: &[&dyn Puzzle], matches: &ArgMatches) -> Result<Exit, Failure> {
    let Args { name, script, strategy, engine } = Args::from_arg_matches(matches)?;
    let kind = if strategy { "strategy" } else { "puzzle" };
    if !external::is_name(&name) {
        return Err(Failure::usage(format!(
            "`{name}` cannot name a {kind}: start with a letter, and use up to 64 of a-z, 0-9, - and _"
        )));
    }
    if script {
        return write_script(&name);
    }
    let is_taken = match strategy {
        true => strategy_args::table(puzzles).iter().any(|strategy| strategy.name == name),
        false => puzzles.iter().any(|puzzle| puzzle.name() == name),
    };
    if is_taken {
        return Err(Failure::usage(format!("there is a {kind} called `{name}` already")));
    }
    let source = Source::find(engine)?;
    let folder = Path::new(&name);
    let engine = source.dependency();
    let puzzles = strategy.then(|| source.of_puzzles()).transpose()?;
    let puzzles = puzzles.map(|source| {
        format!(
            "# Add `features = [\"script\"]` for puzzles in Lua, which needs a C compiler.\n\
             tremaux-puzzles = {{ {}, default-features = false }}\n",
            source.dependency()
        )
    });
    let is_empty = || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty() {
        return Err(Failure::usage(format!("`{name}` exists already, and nothing is overwritten")));
    }
    for (file, templates) in FILES {
        let text = templates[usize::from(strategy)].replace("{{name}}", &name);
        let path = folder.join(file);
        let text = text.replace("{{puzzles}}", puzzles.as_deref().unwrap_or_default());
        if let Err(error) = create(&path, &text.replace("{{engine}}", &engine)) {
            // The folder is left empty, so that the command can be tried again.
            FILES.iter().for_each(|(file, _)| drop(fs::remove_file(folder.join(file))));
            let _ = fs::remove_dir(folder.join("src"));
            return Err(Failure::writing(&path, &error));
        }
    }
    let example = match strategy {
        true => format!("tiles \"8 6 7 / 2 5 4 / 3 0 1\" -s {name}"),
        false => format!("{name} \"3 5 4\""),
    };
    output::print(&format!(
        "Made the plugin {name} (engine {engine}).\n\
         The {kind} is in {name}/src/main.rs. Try:\n\n  \
         cd {name}\n  cargo run -- solve {example}\n  cargo test"
    ))?;
    Ok(Exit::Done)
}

fn write_script(name: &str) -> Result<Exit, Failure> {
    let file = format!("{name}.lua");
    let path = Path::new(&file);
    if path.symlink_metadata().is_ok() {
        return Err(Failure::usage(format!("`{file}` exists already, and nothing is overwritten")));
    }
    let text = include_str!("script.template").replace("{{name}}", name);
    output_files::write(path, &text)?;
    output::print(&format!(
        "It is a small working puzzle. Try:\n\n  tremaux solve {file} \"3 0 1 2\" --show"
    ))?;
    Ok(Exit::Done)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(text.as_bytes())
}
