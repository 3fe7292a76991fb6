//! The text file that says which search a folder belongs to, how far it has come, and in which
//! files its layers are. Replacing it is what commits a checkpoint.

use std::fmt::{self, Display};

use super::text_file::Format;
use crate::{buckets::backend::FileEntry, storage::identity::Identity};

const FORMAT: Format = Format { heading: "tremaux checkpoint ", version: 1 };

/// A point to resume from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Snapshot {
    /// How many layers were finished.
    pub(super) layers: usize,
    /// The bucket sets that the next step needs, with the newest layer last.
    pub(super) bucket_sets: Vec<FileEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Manifest {
    pub(super) identity: Identity,
    /// The size of each finished layer. A zero ends a finished search.
    pub(super) sizes: Vec<u64>,
    /// Oldest first. There are two only until every process of a cluster has the newer.
    pub(super) snapshots: Vec<Snapshot>,
}

impl Manifest {
    pub(super) fn to_text(&self) -> String {
        FORMAT.write(&self.identity, &self.to_string())
    }

    /// Fails with a clause about the folder.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (identity, (sizes, snapshots)) = FORMAT.read(bytes, Self::parse_body)?;
        Ok(Self { identity, sizes, snapshots })
    }

    fn parse_body(body: &str) -> Option<(Vec<u64>, Vec<Snapshot>)> {
        let mut sizes = Vec::new();
        let mut snapshots = Vec::<Snapshot>::new();
        for line in body.lines() {
            let mut words = line.split(' ');
            let kind = words.next()?;
            let numbers: Vec<u64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
            match (kind, &numbers[..]) {
                ("sizes", _) if snapshots.is_empty() => sizes = numbers,
                ("snapshot", &[layers]) if layers <= sizes.len() as u64 => {
                    snapshots.push(Snapshot { layers: layers as usize, bucket_sets: Vec::new() });
                }
                ("keys", &[serial, bits @ 0..=30, file_bytes, key_bytes, seed]) => {
                    let entry =
                        FileEntry { serial, bits: bits as u32, file_bytes, key_bytes, seed };
                    snapshots.last_mut()?.bucket_sets.push(entry);
                }
                _ => return None,
            }
        }
        let is_whole = |snapshot: &Snapshot| {
            let has_more = sizes[..snapshot.layers].last().is_some_and(|&size| size > 0);
            has_more != snapshot.bucket_sets.is_empty()
        };
        let is_sound = !snapshots.is_empty() && snapshots.iter().all(is_whole);
        is_sound.then_some((sizes, snapshots))
    }
}

/// The body.
impl Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sizes")?;
        self.sizes.iter().try_for_each(|size| write!(f, " {size}"))?;
        writeln!(f)?;
        for snapshot in &self.snapshots {
            writeln!(f, "snapshot {}", snapshot.layers)?;
            for FileEntry { serial, bits, file_bytes, key_bytes, seed } in &snapshot.bucket_sets {
                writeln!(f, "keys {serial} {bits} {file_bytes} {key_bytes} {seed}")?;
            }
        }
        Ok(())
    }
}
