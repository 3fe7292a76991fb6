//! A file that is written under another name and then renamed, so that its path holds either the
//! old contents or all of the new. A pipe or a device cannot be replaced, and is written directly.

use std::{
    fs::{self, File},
    io::{self, Seek, SeekFrom, Write},
    path::{self, Path, PathBuf},
    sync::Mutex,
};

use tempfile::TempPath;

use crate::run::lock;

/// The temporary files, for an exit that runs no destructors.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Dropped without [`commit`](Self::commit), it leaves no trace.
pub(super) struct AtomicFile {
    file: File,
    /// The temporary name, and the final one.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        let target = resolve(path);
        if old.is_some() && !target.is_file() {
            return Ok(Self { file: File::create(path)?, rename: None });
        }
        let mut unfinished = lock(&UNFINISHED);
        // Created like any other file, and not for its owner alone as `tempfile` would.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".tremaux-")
            .suffix(".partial")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        unfinished.retain(|path| path.exists());
        unfinished.push(temporary.to_path_buf());
        if let Some(old) = old {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, rename: Some((temporary, target)) })
    }

    /// Takes back all but the first `length` bytes, unless a pipe's reader has had them.
    pub(super) fn truncate(&mut self, length: u64) -> io::Result<()> {
        if self.rename.is_some() {
            self.file.set_len(length)?;
            self.file.seek(SeekFrom::Start(length))?;
        }
        Ok(())
    }

    pub(super) fn commit(self) -> io::Result<()> {
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        self.file.sync_all()?;
        Ok(temporary.persist(target)?)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(super) fn remove_unfinished() {
    for path in lock(&UNFINISHED).drain(..) {
        let _ = fs::remove_file(path);
    }
}

/// Where `path` leads, through any links, whether or not the file exists yet.
pub(super) fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(path::absolute(path).ok(), follow);
    let end = chain.take(MOST_LINKS).last().unwrap_or_else(|| path.to_owned());
    let by_folder = || Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?));
    end.canonicalize().ok().or_else(by_folder).unwrap_or(end)
}
