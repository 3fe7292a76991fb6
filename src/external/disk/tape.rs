//! Bytes that threads append to, and later read from anywhere. The file is made only when they
//! outgrow a buffer or must last, so a thin layer costs no system call.

use std::{
    fs::{self, File},
    io, mem,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use super::cannot;
use crate::{
    Error,
    external::Halt,
    run::{Lease, lock},
};

/// A sealed tape of up to this many bytes stays in memory.
const HELD_BYTES: usize = 8 << 10;
/// A named file is synced in the background this often, to leave its commit little to wait for.
const SYNC_EVERY: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    /// The file has no name, so not even a kill leaves it behind.
    Nameless,
    /// The file is deleted with the tape.
    Unsynced,
    /// A checkpoint may refer to the file.
    Lasting,
}

pub(super) struct Tape {
    /// The file, or the folder of a nameless one.
    path: PathBuf,
    life: Life,
    write_bytes: usize,
    tail: Mutex<Tail>,
    /// Where a sealed tape is read from: the file if there is one, or else these bytes.
    file: Option<Arc<File>>,
    held: Vec<u8>,
}

/// The end that is being written.
struct Tail {
    file: Option<Arc<File>>,
    /// Where `buffer` belongs in the file.
    start: u64,
    buffer: Vec<u8>,
    spares: Vec<Vec<u8>>,
    syncing: Option<JoinHandle<io::Result<()>>>,
    synced: u64,
    lease: Lease,
}

impl Tape {
    pub(super) fn nameless(folder: PathBuf, write_bytes: usize, lease: Lease) -> Self {
        let (buffer, spares) = (Vec::new(), Vec::new());
        let tail = Tail { file: None, start: 0, buffer, spares, syncing: None, synced: 0, lease };
        let (life, tail) = (Life::Nameless, Mutex::new(tail));
        Self { path: folder, life, write_bytes, tail, file: None, held: Vec::new() }
    }

    pub(super) fn named(path: PathBuf, write_bytes: usize, lease: Lease) -> Self {
        let mut tape = Self::nameless(path, write_bytes, lease);
        tape.life = Life::Unsynced;
        tape
    }

    /// A sealed tape from a checkpoint.
    pub(super) fn open(path: PathBuf, lease: Lease) -> Result<Self, Halt> {
        let file = File::open(&path).map_err(cannot("open", &path))?;
        let len = file.metadata().map_err(cannot("read", &path))?.len();
        let mut tape = Self::nameless(path, 0, lease);
        (tape.life, tape.file) = (Life::Lasting, Some(Arc::new(file)));
        lock(&tape.tail).start = len;
        Ok(tape)
    }

    pub(super) fn len(&self) -> u64 {
        let tail = lock(&self.tail);
        tail.start + tail.buffer.len() as u64
    }

    /// Appends `parts` next to each other, and returns where they begin.
    pub(super) fn append(&self, parts: &[&[u8]]) -> Result<u64, Halt> {
        let bytes: usize = parts.iter().map(|part| part.len()).sum();
        let mut guard = lock(&self.tail);
        let tail = &mut *guard;
        let is_full = tail.buffer.len() + bytes > self.write_bytes;
        let full = is_full.then(|| self.take_buffer(tail)).transpose()?;
        let offset = tail.start + tail.buffer.len() as u64;
        tail.lease.room(&mut tail.buffer, bytes)?;
        parts.iter().for_each(|part| tail.buffer.extend_from_slice(part));
        // Other threads fill the next buffer meanwhile.
        drop(guard);
        if let Some((file, start, mut buffer)) = full {
            write_at(&file, &buffer, start).map_err(self.cannot_write())?;
            buffer.clear();
            let tail = &mut *lock(&self.tail);
            tail.spares.push(buffer);
            self.sync_in_background(tail, file)?;
        }
        Ok(offset)
    }

    /// Ends writing, and frees the buffers.
    pub(super) fn seal(&mut self) -> Result<(), Halt> {
        let tail = &mut *lock(&self.tail);
        if tail.start == 0 && tail.buffer.len() <= HELD_BYTES {
            self.held = tail.buffer.clone();
            tail.start = self.held.len() as u64;
        } else {
            let (file, start, buffer) = self.take_buffer(tail)?;
            write_at(&file, &buffer, start).map_err(self.cannot_write())?;
            self.file = Some(file);
        }
        (tail.buffer, tail.spares, tail.lease) = (Vec::new(), Vec::new(), tail.lease.sibling());
        Ok(tail.lease.grow(self.held.len())?)
    }

    pub(super) fn read(&self, buffer: &mut [u8], offset: u64) -> Result<(), Halt> {
        let Some(file) = &self.file else {
            buffer.copy_from_slice(&self.held[offset as usize..][..buffer.len()]);
            return Ok(());
        };
        read_at(file, buffer, offset).map_err(cannot("read", &self.path))
    }

    /// Returns once a sealed tape is on the disk itself. Its file then outlives it.
    pub(super) fn persist(&mut self) -> Result<(), Halt> {
        if self.life == Life::Unsynced {
            let tail = &mut *lock(&self.tail);
            let file = self.file_of(tail)?;
            let synced = write_at(&file, &self.held, 0).and_then(|()| tail.finish_sync());
            synced.and_then(|()| file.sync_all()).map_err(self.cannot_write())?;
            self.life = Life::Lasting;
        }
        Ok(())
    }

    pub(super) fn damaged(&self, cause: &str) -> Halt {
        Error::Failed(format!("{} is not as it was written: {cause}", self.path.display())).into()
    }

    /// The bytes to write, and where.
    fn take_buffer(&self, tail: &mut Tail) -> Result<(Arc<File>, u64, Vec<u8>), Halt> {
        let (file, start) = (self.file_of(tail)?, tail.start);
        tail.start += tail.buffer.len() as u64;
        Ok((file, start, mem::replace(&mut tail.buffer, tail.spares.pop().unwrap_or_default())))
    }

    fn file_of(&self, tail: &mut Tail) -> Result<Arc<File>, Halt> {
        let file = match (tail.file.take(), self.life) {
            (Some(file), _) => Ok(file),
            (None, Life::Nameless) => tempfile::tempfile_in(&self.path).map(Arc::new),
            (None, _) => File::create_new(&self.path).map(Arc::new),
        };
        Ok(Arc::clone(tail.file.insert(file.map_err(self.cannot_write())?)))
    }

    fn sync_in_background(&self, tail: &mut Tail, file: Arc<File>) -> Result<(), Halt> {
        if self.life == Life::Unsynced
            && tail.start - tail.synced >= SYNC_EVERY
            && tail.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            tail.finish_sync().map_err(self.cannot_write())?;
            tail.synced = tail.start;
            tail.syncing = thread::Builder::new().spawn(move || file.sync_data()).ok();
        }
        Ok(())
    }

    fn cannot_write(&self) -> impl FnOnce(io::Error) -> Halt {
        let is_nameless = self.life == Life::Nameless;
        cannot(if is_nameless { "write a temporary file in" } else { "write" }, &self.path)
    }
}

impl Tail {
    /// A failed write is reported to one sync only, so no result may be lost.
    fn finish_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |sync| sync.join().expect("a sync does not panic"))
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.file = None;
        if lock(&self.tail).file.take().is_some() && self.life == Life::Unsynced {
            // If this fails, the next run sweeps the file up.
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
