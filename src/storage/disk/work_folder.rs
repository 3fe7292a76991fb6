//! A folder that one process at a time works in, and whose files survive a kill or a power cut.
//!
//! Nothing is written until the caller has seen that the folder is its own, and claims it.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    mem::discriminant,
    path::{Path, PathBuf},
};

use crate::{Error, storage::halt::Halt};

pub(super) const CENSUS_FILE: &str = "tremaux.checkpoint";
const LOCK: &str = "tremaux.lock";
pub(super) const IN_USE: &str = "is in use by another process";

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Census,
    CensusRank(usize),
    Solve,
}

impl Purpose {
    /// What a work folder is for, if this entry of it tells.
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        match name.strip_prefix("rank-") {
            Some(rank) if path.join(CENSUS_FILE).exists() => {
                rank.parse().ok().map(Self::CensusRank)
            }
            _ if name == CENSUS_FILE => Some(Self::Census),
            _ => (name.starts_with("tremaux-solve-") && name.ends_with(".checkpoint"))
                .then_some(Self::Solve),
        }
    }

    fn clause(self) -> &'static str {
        match self {
            Self::Census => "that one is a census that runs in one process",
            Self::CensusRank(_) => "that one is a census that runs on a cluster",
            Self::Solve => "that one looks for a solution",
        }
    }
}

/// The name of the checkpoint for this instance of a batch.
pub(crate) fn solve_file(instance: usize) -> String {
    format!("tremaux-solve-{instance}.checkpoint")
}

pub(crate) struct WorkFolder {
    path: PathBuf,
    lock: Option<File>,
}

impl WorkFolder {
    /// Refuses a folder that serves another purpose, takes its lock if it has one, and changes nothing.
    pub(crate) fn inspect(root: &Path, purpose: Purpose) -> Result<Self, Halt> {
        if root.as_os_str().is_empty() {
            return Err(Error::Refused("the work folder's name is empty".to_owned()).into());
        }
        let is_other = |other: &Purpose| discriminant(other) != discriminant(&purpose);
        if let Some(other) = list(root).iter().filter_map(|path| Purpose::of(path)).find(is_other) {
            return Err(refusal(root, &format!("belongs to another search: {}", other.clause())));
        }
        // A folder for each rank lets all machines name the same one on a shared file system.
        let path = match purpose {
            Purpose::CensusRank(rank) => root.join(format!("rank-{rank}")),
            Purpose::Census | Purpose::Solve => root.to_owned(),
        };
        let mut folder = Self { path, lock: None };
        folder.lock(false).map(|()| folder)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the folder and its lock, if need be. Returns whether the lock was taken only now: then
    /// another process may have changed the folder since it was inspected.
    pub(crate) fn claim(&mut self) -> Result<bool, Halt> {
        if self.lock.is_some() {
            return Ok(false);
        }
        let create = || {
            let path = std::path::absolute(&self.path)?;
            let missing = path.ancestors().take_while(|folder| !folder.exists()).count();
            fs::create_dir_all(&path)?;
            // A new folder's name is on the disk only once its parent is synced.
            path.ancestors().skip(1).take(missing).try_for_each(sync_folder)
        };
        create().map_err(|cause| self.unusable(cause))?;
        self.lock(true).map(|()| true)
    }

    /// The file of this name, if there is one.
    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Halt> {
        match fs::read(self.path.join(name)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| self.unusable(cause)),
        }
    }

    /// Replaces the file `name` atomically, by way of the file `draft`.
    pub(crate) fn replace(&self, name: &str, draft: &Path, text: &str) -> Result<(), Halt> {
        let path = self.path.join(name);
        let write = || {
            let mut file = File::create(draft)?;
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            // The names of new files must be on the disk before a manifest that lists them.
            sync_folder(&self.path)?;
            fs::rename(draft, &path)?;
            sync_folder(&self.path)
        };
        write().inspect_err(|_| _ = fs::remove_file(draft)).map_err(cannot("write", &path))
    }

    pub(crate) fn refusal(&self, clause: &str) -> Halt {
        refusal(&self.path, clause)
    }

    /// The system drops the lock however the process ends.
    fn lock(&mut self, creates: bool) -> Result<(), Halt> {
        let path = self.path.join(LOCK);
        let file = match File::options().write(true).create(creates).truncate(false).open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !creates => return Ok(()),
            opened => opened.map_err(|cause| self.unusable(cause))?,
        };
        if !try_lock(&file).map_err(cannot("lock", &path))? {
            return Err(self.refusal(IN_USE));
        }
        self.lock = Some(file);
        Ok(())
    }

    /// A path that can never serve is the caller's mistake. Anything else is the disk's.
    fn unusable(&self, cause: io::Error) -> Halt {
        use ErrorKind::*;
        match cause.kind() {
            NotFound | NotADirectory | IsADirectory | AlreadyExists | PermissionDenied
            | ReadOnlyFilesystem | InvalidFilename | InvalidInput | Unsupported => {
                self.refusal(&format!("cannot be used: {cause}"))
            }
            _ => cannot("use the work folder", &self.path)(cause),
        }
    }
}

fn refusal(folder: &Path, clause: &str) -> Halt {
    Error::Refused(format!("the work folder {} {clause}", folder.display())).into()
}

/// For `map_err`: says what could not be done, and to which file.
pub(super) fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Halt {
    move |cause| Error::Failed(format!("cannot {action} {}: {cause}", path.display())).into()
}

/// What a folder holds, as far as it can be listed.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Whether the lock was free.
#[cfg(any(unix, windows))]
fn try_lock(file: &File) -> io::Result<bool> {
    match fs4::FileExt::try_lock(file) {
        Ok(()) => Ok(true),
        Err(fs4::TryLockError::WouldBlock) => Ok(false),
        Err(fs4::TryLockError::Error(cause)) => Err(cause),
    }
}

#[cfg(not(any(unix, windows)))]
fn try_lock(_: &File) -> io::Result<bool> {
    Err(ErrorKind::Unsupported.into())
}

/// Only Unix can open a folder, and some of its file systems have no way to sync one.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    File::open(folder)?.sync_all().or_else(|cause| match cause.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(cause),
    })
}
