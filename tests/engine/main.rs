//! The engine's one contract, held against every strategy in every mode.

mod corpus;
mod counting;
mod deepening;
mod edge_cases;
mod graphs;
mod limits;
mod pattern_databases;
mod plugins;
mod spaces;
mod strategies;
mod threads;
mod weights;
