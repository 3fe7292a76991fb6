//! Bytes that threads append to, and later read from anywhere. The file is made only when they
//! outgrow a buffer or must last, so a thin layer costs no system call.

use std::{
    fs::{self, File},
    io, mem,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use super::work_folder::cannot;
use crate::{
    Error,
    run::{Lease, lock},
    storage::halt::Halt,
};

/// A sealed spill file of up to this many bytes stays in memory.
const HELD_BYTES: usize = 8 << 10;
/// A named file is synced in the background this often, to leave its commit little to wait for.
const SYNC_EVERY: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Durability {
    /// The file has no name, so on a local disk not even a kill leaves it behind.
    Anonymous,
    /// The file is deleted on drop.
    Unsynced,
    /// A checkpoint may refer to the file.
    Persistent,
}

pub(super) struct SpillFile {
    /// The file, or the folder of an anonymous one.
    path: PathBuf,
    durability: Durability,
    write_bytes: usize,
    end: Mutex<WriteEnd>,
    /// Where a sealed spill file is read from: the file if there is one, or else these bytes.
    file: Option<Arc<File>>,
    held: Vec<u8>,
}

/// The end that is being written.
struct WriteEnd {
    file: Option<Arc<File>>,
    /// Where `buffer` belongs in the file.
    start: u64,
    buffer: Vec<u8>,
    spares: Vec<Vec<u8>>,
    syncing: Option<JoinHandle<io::Result<()>>>,
    synced: u64,
    lease: Lease,
}

impl SpillFile {
    pub(super) fn anonymous(folder: PathBuf, write_bytes: usize, lease: Lease) -> Self {
        let buffer = Vec::new();
        let spares = Vec::new();
        let end =
            WriteEnd { file: None, start: 0, buffer, spares, syncing: None, synced: 0, lease };
        let durability = Durability::Anonymous;
        let end = Mutex::new(end);
        Self { path: folder, durability, write_bytes, end, file: None, held: Vec::new() }
    }

    pub(super) fn named(path: PathBuf, write_bytes: usize, lease: Lease) -> Self {
        let mut spill = Self::anonymous(path, write_bytes, lease);
        spill.durability = Durability::Unsynced;
        spill
    }

    /// A sealed spill file from a checkpoint.
    pub(super) fn open(path: PathBuf, lease: Lease) -> Result<Self, Halt> {
        let file = File::open(&path).map_err(cannot("open", &path))?;
        let len = file.metadata().map_err(cannot("read", &path))?.len();
        let mut spill = Self::anonymous(path, 0, lease);
        (spill.durability, spill.file) = (Durability::Persistent, Some(Arc::new(file)));
        lock(&spill.end).start = len;
        Ok(spill)
    }

    pub(super) fn len(&self) -> u64 {
        let end = lock(&self.end);
        end.start + end.buffer.len() as u64
    }

    /// Appends `parts` next to each other, and returns where they begin.
    pub(super) fn append(&self, parts: &[&[u8]]) -> Result<u64, Halt> {
        let bytes: usize = parts.iter().map(|part| part.len()).sum();
        let mut guard = lock(&self.end);
        let end = &mut *guard;
        let is_full = end.buffer.len() + bytes > self.write_bytes;
        let full = is_full.then(|| self.take_buffer(end)).transpose()?;
        let offset = end.start + end.buffer.len() as u64;
        end.lease.room(&mut end.buffer, bytes)?;
        parts.iter().for_each(|part| end.buffer.extend_from_slice(part));
        // Other threads fill the next buffer meanwhile.
        drop(guard);
        if let Some((file, start, mut buffer)) = full {
            write_at(&file, &buffer, start).map_err(self.cannot_write())?;
            buffer.clear();
            let end = &mut *lock(&self.end);
            end.spares.push(buffer);
            self.sync_in_background(end, file)?;
        }
        Ok(offset)
    }

    /// Ends writing, and frees the buffers.
    pub(super) fn seal(&mut self) -> Result<(), Halt> {
        let end = &mut *lock(&self.end);
        if end.start == 0 && end.buffer.len() <= HELD_BYTES {
            self.held = end.buffer.clone();
            end.start = self.held.len() as u64;
        } else {
            let (file, start, buffer) = self.take_buffer(end)?;
            write_at(&file, &buffer, start).map_err(self.cannot_write())?;
            self.file = Some(file);
        }
        (end.buffer, end.spares, end.lease) = (Vec::new(), Vec::new(), end.lease.sibling());
        Ok(end.lease.grow(self.held.len())?)
    }

    pub(super) fn read(&self, buffer: &mut [u8], offset: u64) -> Result<(), Halt> {
        let Some(file) = &self.file else {
            buffer.copy_from_slice(&self.held[offset as usize..][..buffer.len()]);
            return Ok(());
        };
        read_at(file, buffer, offset).map_err(cannot("read", &self.path))
    }

    /// Syncs the sealed bytes to the disk. The file is then no longer deleted on drop.
    pub(super) fn persist(&mut self) -> Result<(), Halt> {
        if self.durability == Durability::Unsynced {
            let end = &mut *lock(&self.end);
            let file = self.file_of(end)?;
            let synced = write_at(&file, &self.held, 0).and_then(|()| end.finish_sync());
            synced.and_then(|()| file.sync_all()).map_err(self.cannot_write())?;
            self.durability = Durability::Persistent;
        }
        Ok(())
    }

    pub(super) fn damaged(&self, cause: &str) -> Halt {
        Error::Failed(format!("{} is not as it was written: {cause}", self.path.display())).into()
    }

    /// The bytes to write, and where.
    fn take_buffer(&self, end: &mut WriteEnd) -> Result<(Arc<File>, u64, Vec<u8>), Halt> {
        let file = self.file_of(end)?;
        let start = end.start;
        end.start += end.buffer.len() as u64;
        Ok((file, start, mem::replace(&mut end.buffer, end.spares.pop().unwrap_or_default())))
    }

    fn file_of(&self, end: &mut WriteEnd) -> Result<Arc<File>, Halt> {
        let file = match (end.file.take(), self.durability) {
            (Some(file), _) => Ok(file),
            (None, Durability::Anonymous) => fs::create_dir_all(&self.path)
                .and_then(|()| tempfile::tempfile_in(&self.path))
                .map(Arc::new),
            (None, _) => File::create_new(&self.path).map(Arc::new),
        };
        Ok(Arc::clone(end.file.insert(file.map_err(self.cannot_write())?)))
    }

    fn sync_in_background(&self, end: &mut WriteEnd, file: Arc<File>) -> Result<(), Halt> {
        if self.durability == Durability::Unsynced
            && end.start - end.synced >= SYNC_EVERY
            && end.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            end.finish_sync().map_err(self.cannot_write())?;
            end.synced = end.start;
            end.syncing = thread::Builder::new().spawn(move || file.sync_data()).ok();
        }
        Ok(())
    }

    fn cannot_write(&self) -> impl FnOnce(io::Error) -> Halt {
        let is_anonymous = self.durability == Durability::Anonymous;
        cannot(if is_anonymous { "write a temporary file in" } else { "write" }, &self.path)
    }
}

impl WriteEnd {
    /// A failed write is reported to one sync only, so no result may be lost.
    fn finish_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |sync| sync.join().expect("a sync does not panic"))
    }
}

impl Drop for SpillFile {
    fn drop(&mut self) {
        self.file = None;
        if lock(&self.end).file.take().is_some() && self.durability == Durability::Unsynced {
            // If this fails, the next run deletes the file.
            _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let _turn = seek(file, offset)?;
    io::Read::read_exact(&mut file, buffer)
}

#[cfg(not(unix))]
fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let _turn = seek(file, offset)?;
    io::Write::write_all(&mut file, bytes)
}

/// Threads share a file's position, so they take turns.
#[cfg(not(unix))]
fn seek(mut file: &File, offset: u64) -> io::Result<std::sync::MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = lock(&TURN);
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset)).map(|_| turn)
}
