//! The text file that says which search a folder belongs to, how far it has come, and in which
//! files its layers are. Replacing it is what commits a checkpoint.

use std::fmt::{self, Display};

use xxhash_rust::xxh3::xxh3_64;

use crate::external::Identity;

const HEADING: &str = "tremaux checkpoint ";
const VERSION: u32 = 1;

/// What it takes to read a bucket set's file again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileEntry {
    pub(super) serial: u64,
    pub(super) bits: u32,
    pub(super) file_bytes: u64,
    pub(super) key_bytes: u64,
    pub(super) seed: u64,
}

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
        let body = self.to_string();
        format!("{body}checksum {:016x}\n", xxh3_64(body.as_bytes()))
    }

    /// Fails with a clause about the folder.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause| format!("is damaged: its checkpoint file {cause}");
        let text = String::from_utf8_lossy(bytes);
        let version = text.lines().next().and_then(|line| line.strip_prefix(HEADING)?.parse().ok());
        match version {
            Some(VERSION) => {}
            None => return Err(damaged("does not begin as one")),
            Some(other) => {
                return Err(format!(
                    "has a checkpoint of format {other}, and this version reads format {VERSION}"
                ));
            }
        }
        let checked = text.rsplit_once("checksum ");
        match checked.filter(|(body, sum)| *sum == format!("{:016x}\n", xxh3_64(body.as_bytes()))) {
            Some((body, _)) => Self::parse_body(body).ok_or_else(|| damaged("makes no sense")),
            None => Err(damaged("fails its checksum")),
        }
    }

    fn parse_body(body: &str) -> Option<Self> {
        let (heading, rest) = body.split_once("\n\n")?;
        let identity = Identity::from_text(&format!("{}\n", heading.split_once('\n')?.1));
        let (mut sizes, mut snapshots) = (Vec::new(), Vec::<Snapshot>::new());
        for line in rest.lines() {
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
        is_sound.then_some(Self { identity, sizes, snapshots })
    }
}

/// All but the checksum.
impl Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADING}{VERSION}\n{}\nsizes", self.identity.text())?;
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
