//! Buckets in files, and checkpoints made of them. `docs/large-searches.md` gives the format.
//!
//! A bucket set is one file and holds no index in memory, so neither memory nor the number of open
//! files grows with the layers.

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
