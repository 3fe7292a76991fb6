//! Each puzzle against independent answers, and each parser against input as people save it.

mod cases;
mod checkers;
mod goals;
mod grid;
mod layouts;
mod lookalikes;
mod matchsticks;
mod pegs;
mod permutations;
mod psvn;
mod queens;
mod raw;
mod reader;
mod rush_hour;
mod saved;
mod seeds;
mod sudoku;
mod support;
mod triangle;
mod twisty;
