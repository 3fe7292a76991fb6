//! Rule sets through the public API, against brute force.

mod defaults;
mod meaning;
mod plain;
mod searches;
mod stored;
