//! The engine's one contract, held against every strategy in every mode.

mod anytime;
mod corpus;
mod counting;
mod deepening;
mod edge_cases;
mod erased;
mod graphs;
mod limits;
mod migration;
mod newcomer;
mod opt_ins;
mod outside;
mod pattern_databases;
mod plugins;
mod pruning;
mod solutions;
mod spaces;
mod strategies;
mod table_cache;
mod tables;
mod threads;
mod weights;
