//! Plugins outside this program: a `tremaux-NAME` on `PATH` is run for the puzzle NAME, as cargo
//! runs its subcommands.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use super::{exit::Failure, output};

/// Set for every plugin that is run, so that plugins do not go on to run each other.
const NO_PLUGINS: &str = "TREMAUX_NO_PLUGINS";
const LISTING_TIMEOUT: Duration = Duration::from_secs(3);
const LONGEST_LISTING: u64 = 1 << 20;

/// A puzzle's line of `list --json`.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) strategies: Vec<String>,
    pub(super) heuristics: Vec<String>,
}

/// Whether `name` suits a puzzle, a crate and a file on any system.
pub(super) fn is_name(name: &str) -> bool {
    let suits = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.len() <= 64
        && name.chars().all(suits)
}

/// The programs by puzzle name. Of several with one name, the first on `PATH`.
pub(super) fn find() -> BTreeMap<String, PathBuf> {
    let path = env::var_os("PATH").filter(|_| env::var_os(NO_PLUGINS).is_none());
    let mut programs = BTreeMap::new();
    for folder in env::split_paths(&path.unwrap_or_default()) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let file = entry.file_name();
            let name = file.to_str().and_then(|file| {
                file.strip_prefix("tremaux-")?.strip_suffix(env::consts::EXE_SUFFIX)
            });
            if let Some(name) = name.filter(|name| is_name(name) && is_program(&entry.path())) {
                programs.entry(name.to_owned()).or_insert_with(|| entry.path());
            }
        }
    }
    programs
}

fn is_program(path: &Path) -> bool {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file);
    #[cfg(unix)]
    let metadata = metadata.filter(|file| std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0);
    metadata.is_some()
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env(NO_PLUGINS, "1");
    command
}

/// Gives the whole command line to `program`. Returns only if that cannot be started.
pub(super) fn delegate(program: &Path) -> Failure {
    let mut command = command(program);
    command.args(env::args_os().skip(1));
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = match super::interrupt::cancellable(|| command.status()) {
        Ok(status) => std::process::exit(status.code().unwrap_or(4)),
        Err(error) => error,
    };
    Failure::system(format!("cannot run {}: {error}", program.display()))
}

/// Asks all the programs at once what they support. One that does not say is left out, with a
/// warning.
pub(super) fn entries(programs: &BTreeMap<String, PathBuf>) -> Vec<Entry> {
    let pending: Vec<_> = programs.values().map(|program| request_listing(program)).collect();
    let deadline = Instant::now() + LISTING_TIMEOUT;
    let entries = programs.iter().zip(pending).filter_map(|((name, program), pending)| {
        let listing = pending
            .map_err(|error| error.to_string())
            .and_then(|pending| await_listing(pending, deadline));
        let warn = |cause: &String| {
            output::remark(&format!("warning: {} is left out: {cause}", program.display()));
        };
        listing.and_then(|listing| entry(name, &listing)).inspect_err(warn).ok()
    });
    entries.collect()
}

/// A program that has been asked for its listing.
struct PendingListing {
    child: Child,
    output: Receiver<Vec<u8>>,
}

fn request_listing(program: &Path) -> io::Result<PendingListing> {
    let mut command = command(program);
    command.args(["list", "--json"]).stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let stdout = child.stdout.take();
    let (sender, receiver) = mpsc::channel();
    // Never joined: the pipe stays open for as long as anything that the program started lives.
    thread::Builder::new().spawn(move || {
        let mut listing = Vec::new();
        stdout?.take(LONGEST_LISTING).read_to_end(&mut listing).ok()?;
        sender.send(listing).ok()
    })?;
    Ok(PendingListing { child, output: receiver })
}

fn await_listing(mut pending: PendingListing, deadline: Instant) -> Result<Vec<u8>, String> {
    let listing = pending.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    let _ = pending.child.kill().and_then(|()| pending.child.wait());
    listing.map_err(|_| format!("it did not answer within {} s", LISTING_TIMEOUT.as_secs()))
}

fn entry(name: &str, listing: &[u8]) -> Result<Entry, String> {
    let lines = listing.split(|&byte| byte == b'\n');
    let mut entries = lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
    entries.find(|entry| entry.name == name).ok_or_else(|| format!("it lists no puzzle `{name}`"))
}
