//! `new`: a small working plugin crate, to be turned into one's own puzzle.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::{ArgMatches, Args as _, FromArgMatches};

use super::{
    exit::{Exit, Failure},
    external,
    grammar::{Command, Run},
    output,
};
use crate::plugin::Puzzle;

pub(super) const COMMAND: Command = Command {
    name: "new",
    about: "Start a plugin crate for a puzzle of your own",
    examples: &["jugs --engine ../tremaux"],
    args: Args::augment_args,
    run: Run::Alone(run),
};

/// No template is called `Cargo.toml`, since `cargo package` would leave its folder out.
const FILES: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("manifest.template")),
    ("README.md", include_str!("readme.template")),
    (".gitignore", "/target\n"),
    ("src/main.rs", include_str!("main.template")),
];

#[derive(clap::Args)]
struct Args {
    /// The puzzle's name, and the folder to make; the binary is `tremaux-NAME`
    name: String,
    /// The engine's source [default: the checkout that this program was built from]
    #[arg(long, value_name = "PATH_OR_GIT_URL", value_hint = clap::ValueHint::DirPath)]
    engine: Option<String>,
}

fn run(puzzles: &[&dyn Puzzle], matches: &ArgMatches) -> Result<Exit, Failure> {
    let Args { name, engine } = Args::from_arg_matches(matches)?;
    if !external::is_name(&name) {
        return Err(Failure::usage(format!(
            "`{name}` cannot name a puzzle: start with a letter, and use up to 64 of a-z, 0-9, - and _"
        )));
    }
    if puzzles.iter().any(|puzzle| puzzle.name() == name) {
        return Err(Failure::usage(format!("there is a puzzle called `{name}` already")));
    }
    let (engine, folder) = (dependency(engine)?, Path::new(&name));
    let is_empty = || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty() {
        return Err(Failure::usage(format!("`{name}` exists already, and nothing is overwritten")));
    }
    for (file, template) in FILES {
        let (path, text) = (folder.join(file), template.replace("{{name}}", &name));
        if let Err(error) = create(&path, &text.replace("{{engine}}", &engine)) {
            // The folder is left empty, so that the command can be tried again.
            FILES.iter().for_each(|(file, _)| drop(fs::remove_file(folder.join(file))));
            let _ = fs::remove_dir(folder.join("src"));
            return Err(Failure::writing(&path, &error));
        }
    }
    output::print(&format!(
        "Made the plugin {name} (engine {engine}).\n\
         The puzzle is in {name}/src/main.rs. Try:\n\n  \
         cd {name}\n  cargo run -- solve {name} \"3 5 4\"\n  cargo test"
    ))?;
    Ok(Exit::Done)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(text.as_bytes())
}

/// The manifest's words for where the engine is.
fn dependency(engine: Option<String>) -> Result<String, Failure> {
    let (key, place) = match engine {
        Some(url) if url.contains("://") => ("git", url),
        Some(path) if is_engine(Path::new(&path)) => ("path", absolute(Path::new(&path))?),
        // Git's short form for ssh, `user@host:path`, which cargo does not take.
        Some(short) if short.split_once(':').is_some_and(|(host, _)| host.contains('@')) => {
            ("git", format!("ssh://{}", short.replacen(":/", ":", 1).replacen(':', "/", 1)))
        }
        Some(path) => {
            return Err(Failure::usage(format!(
                "`{path}` is neither a git URL nor the folder of the tremaux package"
            )));
        }
        None => ("path", absolute(&nearest_engine()?)?),
    };
    // A JSON string is also a TOML string.
    Ok(format!("{key} = {}", serde_json::Value::from(place)))
}

fn nearest_engine() -> Result<PathBuf, Failure> {
    let here = env::current_dir().unwrap_or_default();
    let mut places = [Path::new(env!("CARGO_MANIFEST_DIR"))].into_iter().chain(here.ancestors());
    places.find(|place| is_engine(place)).map(Path::to_owned).ok_or_else(|| {
        Failure::usage("the engine's source was not found: give --engine PATH_OR_GIT_URL")
    })
}

fn is_engine(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    manifest.lines().any(|line| line.trim() == "name = \"tremaux\"")
        && folder.join("src/plugin").is_dir()
}

fn absolute(folder: &Path) -> Result<String, Failure> {
    let path = folder.canonicalize().map_err(|error| Failure::reading(folder, &error))?;
    path.into_os_string().into_string().map_err(|path| {
        Failure::usage(format!("a manifest cannot hold {}, which is not UTF-8", path.display()))
    })
}
