//! The engine's one contract, held against every strategy in every mode.

mod anytime;
mod corpus;
mod counting;
mod deepening;
mod edge_cases;
mod graphs;
mod limits;
mod migration;
mod opt_ins;
mod outside;
mod pattern_databases;
mod plugins;
mod solutions;
mod spaces;
mod strategies;
mod threads;
mod weights;
