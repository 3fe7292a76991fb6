//! A search across machines, on timely dataflow.
//!
//! Each process is one timely worker. Its threads search as they do alone, while the calling thread
//! steps the worker. Timely routes what they send, and its frontiers bound what is in flight and end
//! each phase. We supply only the connections, since timely's own are open to anyone, wait for ever
//! on a silent peer, and panic on a lost one.
//!
//! | Module | Does |
//! |---|---|
//! | `connect`, `handshake` | connect every pair, prove the secret, compare the searches |
//! | `channel` | encrypt and authenticate every byte |
//! | `link` | notice a lost or frozen peer |
//! | `dataflow` | the operators, and what their frontiers mean |
//! | `phases`, `send_buffer` | run each phase of a search beside the worker |

mod channel;
mod connect;
mod dataflow;
mod handshake;
mod link;
mod members;
mod phases;
mod send_buffer;

pub use members::Cluster;
pub(crate) use phases::run_with_peers;
