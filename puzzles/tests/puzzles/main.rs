//! Each puzzle against independent answers, and each parser against input as people save it.

mod cases;
mod layouts;
mod lookalikes;
mod permutations;
mod raw;
mod reader;
mod saved;
mod seeds;
