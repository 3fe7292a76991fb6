//! A work folder: who may use it, and how a checkpoint replaces the last.
//!
//! Nothing is written until the folder is known to be this search's. A commit syncs the new files,
//! renames a new manifest over the old, and only then deletes what that no longer names, so a kill
//! at any instant leaves one whole checkpoint and some files for the next run to delete.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use fs4::{FileExt, TryLockError};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    FileNames, cannot,
    manifest::{FileEntry, Manifest, Snapshot},
};
use crate::{
    Error,
    external::{Halt, Identity, Process},
};

const MANIFEST: &str = "tremaux.checkpoint";
const LOCK: &str = "tremaux.lock";
const IN_USE: &str = "is in use by another process";

pub(crate) struct Folder {
    names: FileNames,
    lock: Option<File>,
    manifest: Manifest,
    /// Whether `manifest` came from the folder.
    is_stored: bool,
}

impl Folder {
    /// Reads the checkpoint of this search under `root`, if there is one, and changes nothing.
    pub(crate) fn inspect(
        root: &Path,
        process: Process,
        identity: &Identity,
    ) -> Result<Self, Halt> {
        // A folder for each rank lets all machines name the same one on a shared file system.
        let is_alone = process.count == 1;
        let path =
            if is_alone { root.to_owned() } else { root.join(format!("rank-{}", process.rank)) };
        let prefix = format!("tremaux-{:016x}-", xxh3_64(identity.text().as_bytes()));
        let snapshots = vec![Snapshot::default()];
        let manifest = Manifest { identity: identity.clone(), sizes: Vec::new(), snapshots };
        let names = FileNames { folder: path, prefix };
        let mut folder = Self { names, lock: None, manifest, is_stored: false };
        if root.as_os_str().is_empty() {
            return Err(Error::Refused("the work folder's name is empty".to_owned()).into());
        }
        if is_alone && list(root).iter().any(|path| is_of_a_rank(path)) {
            return Err(refusal(root, "belongs to another search: that one runs on a cluster"));
        }
        if !is_alone && root.join(MANIFEST).exists() {
            return Err(refusal(root, "belongs to another search: that one runs in one process"));
        }
        folder.lock(false)?;
        if let Some(stored) = folder.read_manifest()? {
            if let Some(difference) = identity.difference(&stored.identity) {
                return Err(folder.refusal(&format!("belongs to another search: {difference}")));
            }
            (folder.manifest, folder.is_stored) = (stored, true);
        }
        Ok(folder)
    }

    /// The numbers of finished layers from which the search can resume.
    pub(crate) fn stages(&self) -> impl Iterator<Item = usize> {
        self.manifest.snapshots.iter().map(|snapshot| snapshot.layers)
    }

    /// Takes the folder, to go on from one of its [`stages`](Self::stages). Returns the sizes of
    /// the layers until then, and the bucket sets.
    pub(crate) fn resume(&mut self, stage: usize) -> Result<(Vec<u64>, Vec<FileEntry>), Halt> {
        if self.lock.is_none() {
            fs::create_dir_all(&self.names.folder).map_err(|cause| self.unusable(cause))?;
            self.lock(true)?;
            if self.read_manifest()?.as_ref() != self.is_stored.then_some(&self.manifest) {
                return Err(self.refusal(IN_USE));
            }
        }
        self.keep_only(stage)?;
        Ok((self.manifest.sizes.clone(), self.manifest.snapshots[0].bucket_sets.clone()))
    }

    /// Adds a checkpoint whose bucket sets are synced. The one before it stays if `keeps_last`.
    pub(crate) fn commit(
        &mut self,
        sizes: &[u64],
        bucket_sets: Vec<FileEntry>,
        keeps_last: bool,
    ) -> Result<(), Halt> {
        self.manifest.sizes.extend(&sizes[self.manifest.sizes.len()..]);
        self.manifest.snapshots.truncate(usize::from(keeps_last));
        self.manifest.snapshots.push(Snapshot { layers: sizes.len(), bucket_sets });
        self.write_manifest()
    }

    /// Forgets every other checkpoint, and deletes the search's files that this one does not need.
    pub(crate) fn keep_only(&mut self, stage: usize) -> Result<(), Halt> {
        if !self.is_stored || self.manifest.snapshots.len() > 1 {
            self.manifest.snapshots.retain(|snapshot| snapshot.layers == stage);
            self.manifest.sizes.truncate(stage);
            self.write_manifest()?;
        }
        let needed = self.files();
        let is_spare = |serial| needed.iter().all(|entry| entry.serial != serial);
        for path in list(&self.names.folder) {
            if self.names.serial_of(&path).is_some_and(is_spare) || path == self.names.draft() {
                fs::remove_file(&path).map_err(cannot("delete", &path))?;
            }
        }
        Ok(())
    }

    pub(super) fn names(&self) -> &FileNames {
        &self.names
    }

    pub(super) fn files(&self) -> BTreeSet<FileEntry> {
        self.manifest.snapshots.iter().flat_map(|snapshot| &snapshot.bucket_sets).copied().collect()
    }

    pub(super) fn next_serial(&self) -> u64 {
        self.files().last().map_or(0, |entry| entry.serial.wrapping_add(1))
    }

    pub(super) fn refusal(&self, clause: &str) -> Halt {
        refusal(&self.names.folder, clause)
    }

    /// The system drops the lock however the process ends.
    fn lock(&mut self, creates: bool) -> Result<(), Halt> {
        let path = self.names.folder.join(LOCK);
        let file = match File::options().write(true).create(creates).truncate(false).open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !creates => return Ok(()),
            opened => opened.map_err(|cause| self.unusable(cause))?,
        };
        match FileExt::try_lock(&file) {
            Ok(()) => self.lock = Some(file),
            Err(TryLockError::WouldBlock) => return Err(self.refusal(IN_USE)),
            Err(TryLockError::Error(cause)) => return Err(cannot("lock", &path)(cause)),
        }
        Ok(())
    }

    fn read_manifest(&self) -> Result<Option<Manifest>, Halt> {
        let holds_keys = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("tremaux-") && name.ends_with(".keys")
        };
        match fs::read(self.names.folder.join(MANIFEST)) {
            Ok(bytes) => Manifest::parse(&bytes).map(Some).map_err(|clause| self.refusal(&clause)),
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(self.unusable(cause)),
            Err(_) if list(&self.names.folder).iter().any(holds_keys) => {
                Err(self.refusal(&format!("is damaged: it has layers, but no {MANIFEST}")))
            }
            Err(_) => Ok(None),
        }
    }

    fn write_manifest(&mut self) -> Result<(), Halt> {
        let (draft, path) = (self.names.draft(), self.names.folder.join(MANIFEST));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(self.manifest.to_text().as_bytes())?;
            file.sync_all()?;
            // The new files' names must be on the disk before the manifest that needs them.
            sync_folder(&self.names.folder)?;
            fs::rename(&draft, &path)?;
            sync_folder(&self.names.folder)
        };
        write().inspect_err(|_| _ = fs::remove_file(&draft)).map_err(cannot("write", &path))?;
        self.is_stored = true;
        Ok(())
    }

    /// A path that can never serve is the caller's mistake. Anything else is the disk's.
    fn unusable(&self, cause: io::Error) -> Halt {
        use ErrorKind::*;
        match cause.kind() {
            NotFound | NotADirectory | IsADirectory | AlreadyExists | PermissionDenied
            | ReadOnlyFilesystem | InvalidFilename | InvalidInput => {
                self.refusal(&format!("cannot be used: {cause}"))
            }
            _ => cannot("use the work folder", &self.names.folder)(cause),
        }
    }
}

fn refusal(folder: &Path, clause: &str) -> Halt {
    Error::Refused(format!("the work folder {} {clause}", folder.display())).into()
}

/// What a folder holds, as far as it can be listed.
fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn is_of_a_rank(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("rank-") && path.join(MANIFEST).exists()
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
