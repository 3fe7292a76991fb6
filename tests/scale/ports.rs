//! Loopback addresses for ranks, which must be known before anything listens on them.

use std::{
    net::TcpListener,
    process,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

/// No two calls give the same port. It lies below those that the system gives to outgoing
/// connections, so none of them can take it first.
pub fn free_address() -> String {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next = || {
        let port = 12_000 + process::id() % 40 * 500 + TRIED.fetch_add(1, Relaxed);
        format!("127.0.0.1:{port}")
    };
    let mut addresses = std::iter::repeat_with(next).take(500);
    addresses.find(|address| TcpListener::bind(address).is_ok()).expect("a port is free")
}
