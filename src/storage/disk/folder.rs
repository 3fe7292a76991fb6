//! The work folder of a census: whose it is, and how a checkpoint replaces the last.
//!
//! A commit syncs the new files, renames a new manifest over the old, and only then deletes what
//! that no longer names. So a kill at any instant leaves one whole checkpoint, and some files for
//! the next run to delete.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    manifest::{Manifest, Snapshot},
    work_folder::{CENSUS_FILE, IN_USE, Purpose, WorkFolder, cannot, list},
};
use crate::{
    buckets::backend::FileEntry,
    storage::{halt::Halt, identity::Identity, peers::Process},
};

pub(crate) struct Folder {
    folder: WorkFolder,
    names: FileNames,
    manifest: Manifest,
    /// Whether `manifest` came from the folder.
    is_stored: bool,
    is_claimed: bool,
}

impl Folder {
    /// Reads the checkpoint of this search under `root`, if there is one, and changes nothing.
    pub(crate) fn inspect(
        root: &Path,
        process: Process,
        identity: &Identity,
    ) -> Result<Self, Halt> {
        let purpose =
            if process.count == 1 { Purpose::Census } else { Purpose::CensusRank(process.rank) };
        let folder = WorkFolder::inspect(root, purpose)?;
        let prefix = format!("tremaux-{:016x}-", xxh3_64(identity.text().as_bytes()));
        let snapshots = vec![Snapshot::default()];
        let manifest = Manifest { identity: identity.clone(), sizes: Vec::new(), snapshots };
        let names = FileNames { folder: folder.path().to_owned(), prefix };
        let mut folder = Self { folder, names, manifest, is_stored: false, is_claimed: false };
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
        if self.folder.claim()?
            && self.read_manifest()?.as_ref() != self.is_stored.then_some(&self.manifest)
        {
            return Err(self.refusal(IN_USE));
        }
        self.is_claimed = true;
        let spill = self.names.spill_folder();
        if spill.exists() {
            fs::remove_dir_all(&spill).map_err(cannot("delete", &spill))?;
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
        self.folder.refusal(clause)
    }

    fn read_manifest(&self) -> Result<Option<Manifest>, Halt> {
        let holds_keys = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("tremaux-") && name.ends_with(".keys")
        };
        match self.folder.read(CENSUS_FILE)? {
            Some(bytes) => {
                Manifest::parse(&bytes).map(Some).map_err(|clause| self.refusal(&clause))
            }
            None if list(&self.names.folder).iter().any(holds_keys) => {
                Err(self.refusal(&format!("is damaged: it has layers, but no {CENSUS_FILE}")))
            }
            None => Ok(None),
        }
    }

    fn write_manifest(&mut self) -> Result<(), Halt> {
        self.folder.replace(CENSUS_FILE, &self.names.draft(), &self.manifest.to_text())?;
        self.is_stored = true;
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_claimed {
            // If this fails, the next run deletes it.
            _ = fs::remove_dir(self.names.spill_folder());
        }
    }
}

/// The files that a search may delete. Their names hold a hash of its identity.
#[derive(Clone)]
pub(super) struct FileNames {
    folder: PathBuf,
    prefix: String,
}

impl FileNames {
    pub(super) fn keys(&self, serial: u64) -> PathBuf {
        self.folder.join(format!("{}{serial}.keys", self.prefix))
    }

    /// The number that [`keys`](Self::keys) turns into `path`, if there is one.
    fn serial_of(&self, path: &Path) -> Option<u64> {
        let digits = path.file_stem()?.to_str()?.strip_prefix(&self.prefix)?;
        digits.parse().ok().filter(|&serial| self.keys(serial) == path)
    }

    /// The folder of the anonymous files. On NFS they do have names, which we cannot choose, and a
    /// lost machine leaves them behind.
    pub(super) fn spill_folder(&self) -> PathBuf {
        self.folder.join(format!("{}spill", self.prefix))
    }

    /// The next manifest, until it is complete.
    fn draft(&self) -> PathBuf {
        self.folder.join(format!("{}draft", self.prefix))
    }
}
