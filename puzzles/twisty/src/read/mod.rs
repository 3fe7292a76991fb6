//! Text in: twsearch's definitions, and instances and solutions as cubers write them.
//!
//! [`instance`] decides which form an instance has, and hands it to that form's reader.

mod algorithm;
mod block;
mod entry;
mod foreign;
mod instance;
mod json_list;
mod row;
mod sequences;
mod span;
mod stickers;
mod table;
mod title;
mod tws;

pub(crate) use self::{
    instance::{Written, instance, solution},
    tws::{Tws, comment},
};
