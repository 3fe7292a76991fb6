//! Two ranks on loopback, with a relay between them that damages, cuts, stalls or records the bytes.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use tremaux::{Census, Cluster, Error, Limits, Storage};

use crate::{ports::free_address, spaces::*};

/// Changes what rank 1 sends, given how many bytes came before. Returning false cuts the link.
type Tamper<'a> = &'a (dyn Fn(usize, &mut Vec<u8>) -> bool + Sync);

fn pump(mut from: &TcpStream, mut to: &TcpStream, tamper: Tamper<'_>) {
    let mut buffer = vec![0; 1 << 16];
    let mut passed = 0;
    while let Ok(read @ 1..) = from.read(&mut buffer) {
        let mut bytes = buffer[..read].to_vec();
        let goes_on = tamper(passed, &mut bytes);
        if to.write_all(&bytes).is_err() || !goes_on {
            break;
        }
        passed += read;
    }
    _ = to.shutdown(Shutdown::Write);
    // Closing with bytes unread would reset the connection.
    _ = std::io::copy(&mut from, &mut std::io::sink());
}

/// How each rank's census ends.
fn through_relay(kind: Kind, tamper: Tamper<'_>) -> [Result<Census, Error>; 2] {
    let [first, second, detour] = [(); 3].map(|()| free_address());
    let relay = TcpListener::bind(&detour).unwrap();
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            for caller in
                relay.incoming().map(Result::unwrap).take_while(|_| !is_over.load(Relaxed))
            {
                let Ok(called) = TcpStream::connect(&first) else { continue };
                _ = caller.set_nodelay(true).and(called.set_nodelay(true));
                thread::scope(|scope| {
                    scope.spawn(|| pump(&caller, &called, tamper));
                    pump(&called, &caller, &|_, _| true);
                });
            }
        });
        let ranks = [(0, &first), (1, &detour)].map(|(rank, first)| {
            let cluster =
                Cluster::new([first, &second], rank, b"known to these ranks only").unwrap();
            let storage =
                Storage::new("a name to overhear").cluster(cluster.timeout(Duration::from_secs(2)));
            scope.spawn(move || {
                search(&numbers(kind), Limits::new().threads(1)).explore_in(&storage)
            })
        });
        let ends = ranks.map(|rank| rank.join());
        is_over.store(true, Relaxed);
        TcpStream::connect(&detour).unwrap();
        ends.map(Result::unwrap)
    })
}

#[track_caller]
fn assert_both_fail(ends: [Result<Census, Error>; 2], cause: &str) {
    let [first, second] = ends.map(|end| match end {
        Err(Error::Failed(text)) => text,
        other => panic!("{other:?}"),
    });
    assert!(first.contains("rank 1 (") && first.contains(cause), "{first}");
    assert!(second.contains("rank 0 ("), "{second}");
}

/// In the handshake, the greeting, the first records and the bulk of the keys.
#[test]
fn a_flipped_bit_anywhere_is_a_failure_that_names_the_peer() {
    let mut random = fastrand::Rng::with_seed(16);
    let late = (0..6).map(|_| random.usize(1_000..500_000));
    thread::scope(|scope| {
        for at in [3, 20, 60, 66, 120].into_iter().chain(late) {
            scope.spawn(move || {
                let ends = through_relay(Ring(60_001), &|passed, bytes| {
                    let byte = at.checked_sub(passed).and_then(|index| bytes.get_mut(index));
                    byte.into_iter().for_each(|byte| *byte ^= 1 << (at % 8));
                    true
                });
                assert_both_fail(ends, if at < 1_000 { "in vain" } else { "damaged" });
            });
        }
    });
}

#[test]
fn a_cut_or_shortened_stream_is_a_failure_that_names_the_peer() {
    let is_there = |passed: usize, bytes: &[u8]| (passed..passed + bytes.len()).contains(&100_000);
    let cut = through_relay(Ring(60_001), &|passed, bytes| {
        let is_cut = is_there(passed, bytes);
        bytes.truncate(bytes.len() - usize::from(is_cut));
        !is_cut
    });
    assert_both_fail(cut, "closed the connection");
    let shortened = through_relay(Ring(60_001), &|passed, bytes| {
        if is_there(passed, bytes) {
            bytes.truncate(bytes.len() / 2);
        }
        true
    });
    assert_both_fail(shortened, "lost");
}

#[test]
fn a_stalled_link_loses_nothing_and_reveals_nothing() {
    let kind = Ring(200_001);
    let overheard = Mutex::new(Vec::new());
    let ends = through_relay(kind, &|passed, bytes| {
        if (passed..passed + bytes.len()).contains(&1_000_000) {
            thread::sleep(Duration::from_millis(500));
        }
        overheard.lock().unwrap().extend_from_slice(bytes);
        true
    });
    let expected = layers(kind);
    ends.into_iter().for_each(|end| assert_eq!(end.unwrap().layers, expected));
    // In the clear, five bytes of each of these keys would be zero.
    let overheard = overheard.into_inner().unwrap();
    assert!(overheard.len() > 1_000_000);
    assert!(overheard.iter().filter(|&&byte| byte == 0).count() < overheard.len() / 200);
    assert!(!overheard[..10_000].windows(8).any(|text| text == b"overhear"));
}
