//! twsearch's formats, and scrambles as cubers type them.

mod algorithm;
mod block;
mod scramble;
mod sequences;
mod token;
mod tws;

pub(crate) use self::{
    algorithm::with_plain_primes,
    scramble::{Start, start},
    tws::{Tws, comment},
};
