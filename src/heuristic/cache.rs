//! The folder of cached tables, which several processes may share, and the bound on its size.
//!
//! A table is written under a temporary name and then renamed, so readers never see half of one.
//! A process keeps a lock on each file that it is writing or using. The system drops the lock when
//! the process ends, however it ends, so a file that can be locked is safe to delete.

use std::{
    fs::{self, File, FileTimes, Metadata},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::cache_file;

/// Room for the largest tables of several puzzles.
pub(super) const DEFAULT_LIMIT: u64 = 8 << 30;

const PARTIAL_PREFIX: &str = ".tmp";
const PARTIAL_SUFFIX: &str = ".partial";
const PARTIAL_RANDOM_LETTERS: usize = 6;
/// A writer locks its file just after making it. One that is still empty after this long has none.
const LONGEST_EMPTY: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) struct Cache<'a> {
    pub(super) folder: &'a Path,
    /// The most bytes that our files there may take.
    pub(super) limit: u64,
}

/// Our files in the folder.
#[derive(Default)]
struct Contents {
    /// Least recently used first.
    tables: Vec<Listed>,
    /// Of those tables, and of the ones that are being written.
    bytes: u64,
}

struct Listed {
    path: PathBuf,
    bytes: u64,
    last_used: Option<SystemTime>,
}

impl Cache<'_> {
    pub(super) fn path(self, key: &str) -> PathBuf {
        cache_file::path(self.folder, key)
    }

    /// Opens a table's file, and marks it as in use until the file is dropped.
    pub(super) fn open(self, key: &str) -> io::Result<File> {
        let file = File::open(self.path(key))?;
        locks::share(&file);
        // Many systems do not note each read. Only the file's owner may, and a miss costs little.
        _ = file.set_times(FileTimes::new().set_accessed(SystemTime::now()));
        Ok(file)
    }

    /// Stores a table, and marks it as in use until the file is dropped.
    pub(super) fn save(self, key: &str, table: &[u8]) -> io::Result<File> {
        let bytes = cache_file::size(key, table.len());
        let no_room = || {
            io::Error::other(format!("{bytes} bytes more would pass its limit of {}", self.limit))
        };
        if bytes > self.limit {
            return Err(no_room());
        }
        fs::create_dir_all(self.folder)?;
        // Created like any other file, so that a shared cache folder stays readable by its users.
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .rand_bytes(PARTIAL_RANDOM_LETTERS)
            .suffix(PARTIAL_SUFFIX)
            .make_in(self.folder, |path| File::create_new(path))?;
        locks::try_take(partial.as_file());
        // The file has its full size before room is made, so that other writers count it too.
        partial.as_file().set_len(bytes)?;
        let contents = self.sweep_and_list()?;
        if !contents.could_shrink_to(self.limit) || !contents.shrink_to(self.limit) {
            return Err(no_room());
        }
        cache_file::write(partial.as_file(), key, table)?;
        // No sync: a file torn by a crash fails its checksum and is rebuilt.
        let file = partial.persist(self.path(key))?;
        locks::share(&file);
        Ok(file)
    }

    /// Deletes what has been abandoned, and whatever passes a limit that has been lowered.
    pub(super) fn tidy(self) {
        if let Ok(contents) = self.sweep_and_list() {
            contents.shrink_to(self.limit);
        }
    }

    /// Deletes the abandoned partial files, and lists the rest of ours.
    fn sweep_and_list(self) -> io::Result<Contents> {
        let mut contents = Contents::default();
        for entry in fs::read_dir(self.folder)?.flatten() {
            // This follows no link, so a link is left alone.
            let Some(metadata) = entry.metadata().ok().filter(Metadata::is_file) else { continue };
            let path = entry.path();
            let name = entry.file_name().into_string().unwrap_or_default();
            let bytes = metadata.len();
            if cache_file::is_name(&name) {
                let last_used = metadata.accessed().ok().max(metadata.modified().ok());
                contents.tables.push(Listed { path, bytes, last_used });
                contents.bytes += bytes;
            } else if is_partial_name(&name) && !delete_if_abandoned(&path, &metadata) {
                contents.bytes += bytes;
            }
        }
        contents.tables.sort_by_key(|table| table.last_used);
        Ok(contents)
    }
}

impl Contents {
    /// Whether deleting would be enough. If not, nothing should be lost in the attempt.
    fn could_shrink_to(&self, limit: u64) -> bool {
        self.free_until(limit, |_| true)
    }

    /// Deletes tables until the rest fit in `limit`. Returns whether they do.
    fn shrink_to(&self, limit: u64) -> bool {
        self.free_until(limit, |path| fs::remove_file(path).is_ok())
    }

    /// Calls `free` on each table that no process is using, with its file locked, while that is needed.
    fn free_until(&self, limit: u64, free: impl Fn(&Path) -> bool) -> bool {
        let mut bytes = self.bytes;
        for table in &self.tables {
            if bytes <= limit {
                break;
            }
            if let Ok(file) = File::open(&table.path)
                && locks::try_take(&file)
                && (!cache_file::is_table(&file) || free(&table.path))
            {
                // A file that only has a table's name is not ours: it stays, and does not count.
                bytes -= table.bytes;
            }
        }
        bytes <= limit
    }
}

fn is_partial_name(name: &str) -> bool {
    let middle = name.strip_prefix(PARTIAL_PREFIX).and_then(|it| it.strip_suffix(PARTIAL_SUFFIX));
    middle.is_some_and(|middle| middle.len() == PARTIAL_RANDOM_LETTERS)
}

fn delete_if_abandoned(path: &Path, metadata: &Metadata) -> bool {
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
    let has_been_locked = metadata.len() > 0 || age > Some(LONGEST_EMPTY);
    has_been_locked
        && File::open(path)
            .is_ok_and(|file| locks::try_take(&file) && fs::remove_file(path).is_ok())
}

/// Where the file system has no locks, every file counts as in use.
#[cfg(any(unix, windows))]
mod locks {
    use std::fs::File;

    use fs4::FileExt;

    pub(super) fn try_take(file: &File) -> bool {
        FileExt::try_lock(file).is_ok()
    }

    pub(super) fn share(file: &File) {
        _ = FileExt::unlock(file);
        _ = FileExt::try_lock_shared(file);
    }
}

#[cfg(not(any(unix, windows)))]
mod locks {
    use std::fs::File;

    pub(super) fn try_take(_: &File) -> bool {
        false
    }

    pub(super) fn share(_: &File) {}
}
