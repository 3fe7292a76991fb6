//! Where a new crate gets the engine from: a folder, or a git repository.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::checkout::Checkout;
use crate::cli::exit::Failure;

/// Where a package is.
#[derive(Clone)]
pub(super) enum Source {
    Folder(String),
    Git { url: String, revision: Option<String> },
}

impl Source {
    /// The engine that `--engine` names, or else the one that this program was built from.
    pub(super) fn find(engine: Option<String>) -> Result<Self, Failure> {
        let git = |url| Ok(Self::Git { url, revision: None });
        match engine {
            Some(url) if url.contains("://") => git(url),
            Some(path) if is_engine(Path::new(&path)) => Self::folder(Path::new(&path)),
            // Git's short form for ssh, `user@host:path`, which cargo does not take.
            Some(short) if short.split_once(':').is_some_and(|(host, _)| host.contains('@')) => {
                git(format!("ssh://{}", short.replacen(":/", ":", 1).replacen(':', "/", 1)))
            }
            Some(path) => Err(Failure::usage(format!(
                "`{path}` is neither a git URL nor the folder of the tremaux package"
            ))),
            None => Self::of_this_program(),
        }
    }

    fn of_this_program() -> Result<Self, Failure> {
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR"));
        let program = env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
        let known = match Checkout::at(built_from) {
            Some(checkout) => checkout.source(&program),
            None => is_engine(built_from).then(|| Self::folder(built_from)).transpose()?,
        };
        known.map_or_else(|| Self::folder(&engine_around_here()?), Ok)
    }

    fn folder(folder: &Path) -> Result<Self, Failure> {
        let path = folder.canonicalize().map_err(|error| Failure::reading(folder, &error))?;
        path.into_os_string().into_string().map(Self::Folder).map_err(|path| {
            Failure::usage(format!("a manifest cannot hold {}, which is not UTF-8", path.display()))
        })
    }

    /// The package of puzzles that goes with this engine.
    pub(super) fn of_puzzles(&self) -> Result<Self, Failure> {
        match self {
            Self::Folder(engine) => Self::folder(&Path::new(engine).join("puzzles")),
            Self::Git { .. } => Ok(self.clone()),
        }
    }

    /// The manifest's words for it.
    pub(super) fn dependency(&self) -> String {
        // A JSON string is also a TOML string.
        let entry = |key, value: &str| format!("{key} = {}", serde_json::Value::from(value));
        match self {
            Self::Folder(path) => entry("path", path),
            Self::Git { url, revision: None } => entry("git", url),
            Self::Git { url, revision: Some(revision) } => {
                format!("{}, {}", entry("git", url), entry("rev", revision))
            }
        }
    }
}

fn engine_around_here() -> Result<PathBuf, Failure> {
    let here = env::current_dir().unwrap_or_default();
    here.ancestors().find(|place| is_engine(place)).map(Path::to_owned).ok_or_else(|| {
        Failure::usage("the engine's source was not found: give --engine PATH_OR_GIT_URL")
    })
}

fn is_engine(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    manifest.lines().any(|line| line.trim() == "name = \"tremaux\"")
        && folder.join("src/plugin").is_dir()
}
