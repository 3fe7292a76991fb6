//! Buckets in files, and checkpoints made of them.
//!
//! A bucket set is one file and holds no index in memory, so neither memory nor the number of open
//! files grows with the layers.
//!
//! # A census's checkpoint
//!
//! This is format 1, which later versions must open. `puzzles/tests/scale/format-1` holds a sample.
//! Checksums are 64-bit XXH3.
//!
//! | File | Is |
//! |---|---|
//! | `tremaux.checkpoint` | the manifest |
//! | `tremaux.lock` | empty, and locked while a search runs |
//! | `tremaux-ID-N.keys` | a layer's keys, or those of several merged; ID is the checksum of the manifest's identity lines |
//! | `tremaux-ID-draft` | the next manifest, while it is written |
//! | `tremaux-ID-spill/` | successors, in files with no name; a resume deletes any that a lost machine left on NFS |
//!
//! A commit syncs the new key files, syncs the draft, renames it over the manifest and syncs the folder.
//! Only then does it delete the key files with its own ID that the manifest does not list.
//!
//! ```text
//! tremaux checkpoint 1
//! puzzle: numbers
//! symmetry: off
//! shape: undirected
//! key: 8 bytes, little-endian
//! fingerprint of the start, rules and key layout: ff213ac5298314de
//!
//! sizes 1 18 146 706 2236 4696 6206
//! snapshot 7
//! keys 7 4 38592 37568 15651811110357318021
//! keys 8 4 50672 49648 7719858129546332536
//! checksum 40bcec9d44abdbf2
//! ```
//!
//! | Line | Holds |
//! |---|---|
//! | `NAME: VALUE` | the search's identity; the command adds `instance`, and a cluster `number of processes` and `rank` |
//! | `sizes` | the size of each finished layer, over all ranks; a last 0 means that the search is complete |
//! | `snapshot L` | a point to resume from, after L layers; a rank keeps two until all ranks have the newer |
//! | `keys N BITS FILE_BYTES KEY_BYTES SEED` | a file of that snapshot, the newest layer last |
//! | `checksum` | of all the text before it |
//!
//! A key file is blocks, then a directory with an entry for each of its 2^BITS buckets. A key's bucket is the
//! top BITS bits of its hash, which `src/space/key.rs` defines. Numbers are little-endian and 8 bytes long.
//!
//! | Part | Layout |
//! |---|---|
//! | link | a block's offset, the size of its keys (0 for no block, at most 65,472), and its checksum |
//! | block | the link to the previous block of its bucket, then keys in no order |
//! | block checksum | of the keys, seeded with the checksum of the block's first 24 bytes, itself seeded with SEED |
//! | entry | the link to the bucket's last block, the size of all its keys, and the checksum of those 32 bytes seeded with SEED plus the bucket's number |

mod backend;
mod bucket_file;
mod folder;
mod manifest;
mod spill_file;
mod text_file;
mod work_folder;

pub(crate) use self::{
    backend::DiskBackend,
    folder::Folder,
    text_file::Format,
    work_folder::{Purpose, WorkFolder, solve_file},
};
