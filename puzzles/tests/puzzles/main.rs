//! Each puzzle against independent answers, and each parser against input as people save it.

mod checkers;
mod goals;
mod grid;
mod lookalikes;
mod matchsticks;
mod pegs;
mod permutations;
mod queens;
mod reader;
mod rush_hour;
mod saved;
mod seeds;
mod sudoku;
mod support;
