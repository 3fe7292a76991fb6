//! The options of `explore` and `solve` for a search that outgrows memory, one run or one machine.

use std::{path::PathBuf, time::Duration};

use clap::ValueHint;

use super::{exit::Failure, grammar::Call, search_args::parse_time};
use crate::Storage;

#[derive(clap::Args)]
#[command(next_help_heading = "Large searches")]
pub(super) struct StorageArgs {
    /// Keep checkpoints in this folder and resume from them; `explore` keeps its layers there too
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    workdir: Option<PathBuf>,
    /// Share the search among processes: a line of HOST:PORT for each (needs the `cluster` feature)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires_all = ["rank", "secret_file"])]
    hosts: Option<PathBuf>,
    /// Which of the hosts this process is, from 0; rank 0 prints the result
    #[arg(long, value_name = "I", requires = "hosts")]
    rank: Option<usize>,
    /// A file with 16 or more random bytes that the processes share, to protect their traffic
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "hosts")]
    secret_file: Option<PathBuf>,
    /// Give up on a process that is missing or silent for this long [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_timeout, requires = "hosts")]
    peer_timeout: Option<Duration>,
}

/// Those of `solve`.
#[derive(clap::Args)]
pub(super) struct ResumeArgs {
    #[command(flatten)]
    pub(super) storage: StorageArgs,
    /// Write a checkpoint this often, and at any stop [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "workdir")]
    checkpoint_every: Option<Duration>,
}

impl ResumeArgs {
    pub(super) fn storage(&self, call: &Call<'_>) -> Result<Option<Storage>, Failure> {
        Ok(match (self.storage.storage(call)?, self.checkpoint_every) {
            (Some(storage), Some(interval)) => Some(storage.checkpoint_every(interval)),
            (storage, _) => storage,
        })
    }
}

impl StorageArgs {
    /// What the options ask for, or `None` for an ordinary search in memory.
    pub(super) fn storage(&self, call: &Call<'_>) -> Result<Option<Storage>, Failure> {
        if self.workdir.is_none() && self.hosts.is_none() {
            return Ok(None);
        }
        let mut storage = Storage::new(&call.options.describe(call.puzzle));
        if let Some(folder) = &self.workdir {
            storage = storage.workdir(folder);
        }
        self.with_cluster(storage).map(Some)
    }

    pub(super) fn has_peers(&self) -> bool {
        self.hosts.is_some()
    }

    pub(super) fn prints_result(&self) -> bool {
        self.rank.unwrap_or(0) == 0
    }

    #[cfg(feature = "cluster")]
    fn with_cluster(&self, storage: Storage) -> Result<Storage, Failure> {
        let (Some(hosts), Some(rank), Some(secret)) = (&self.hosts, self.rank, &self.secret_file)
        else {
            return Ok(storage);
        };
        let hosts = crate::input::decode(read_small(hosts)?)
            .map_err(|error| Failure::usage(format!("{}: {error}", hosts.display())))?;
        let hosts = hosts.lines().filter_map(|line| line.split('#').next()).map(str::trim);
        // An editor's last line end is no part of the secret.
        let secret = read_small(secret)?;
        let mut cluster =
            crate::Cluster::new(hosts.filter(|host| !host.is_empty()), rank, secret.trim_ascii())?;
        if let Some(timeout) = self.peer_timeout {
            cluster = cluster.timeout(timeout);
        }
        Ok(storage.cluster(cluster))
    }

    #[cfg(not(feature = "cluster"))]
    fn with_cluster(&self, storage: Storage) -> Result<Storage, Failure> {
        match self.hosts {
            None => Ok(storage),
            Some(_) => Err(Failure::usage(
                "this program was built without the `cluster` feature, which --hosts needs: \
                 build it with `--features cluster`",
            )),
        }
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    let time = Some(parse_time(text)?).filter(|time| time.as_secs() >= 1);
    time.ok_or_else(|| "expected at least 1s".to_owned())
}

#[cfg(feature = "cluster")]
fn read_small(path: &std::path::Path) -> Result<Vec<u8>, Failure> {
    use std::{fs::File, io::Read};

    const MOST_BYTES: u64 = 1 << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::reading(path, &error))? as u64 > MOST_BYTES {
        return Err(Failure::usage(format!("{} is larger than 1 MiB", path.display())));
    }
    Ok(bytes)
}
