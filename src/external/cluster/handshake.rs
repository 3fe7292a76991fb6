//! What two processes say before they trust each other.
//!
//! Each sends a random challenge. The caller answers first, with an HMAC of both challenges under
//! the secret; the listener answers only a caller who was right. The two answers differ, so neither
//! can be played back. Then each says who it is and what it searches.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::TcpStream,
};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::external::identity::Identity;

/// Every version begins so, and is told apart by its identity.
const OPENING: &[u8; 8] = b"tremaux\n";
const LONGEST_IDENTITY: u32 = 1 << 24;

type Challenge = [u8; 32];
type Answer = [u8; 32];

/// What a listener sends in place of its answer, to a caller whose own was wrong.
const DECLINED: Answer = [0; 32];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Caller,
    Listener,
}

pub(super) struct Greeting {
    pub(super) rank: usize,
    /// The rank that a caller means to reach.
    pub(super) called: usize,
    pub(super) identity: Identity,
}

/// The other side's greeting, or `None` if it has another secret.
pub(super) fn shake(
    mut socket: &TcpStream,
    side: Side,
    secret: &[u8],
    own: &Greeting,
) -> io::Result<Option<Greeting>> {
    let mut challenge = Challenge::default();
    getrandom::fill(&mut challenge).map_err(|cause| io::Error::other(cause.to_string()))?;
    socket.write_all(&[&OPENING[..], &challenge].concat())?;
    if &read(socket)? != OPENING {
        return Err(io::Error::new(ErrorKind::InvalidData, "another program answers there"));
    }
    let theirs: Challenge = read(socket)?;
    let challenges = if side == Side::Caller { [challenge, theirs] } else { [theirs, challenge] };
    let answer_of = |side: Side| {
        let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes keys of any length");
        mac.chain_update(OPENING).chain_update([side as u8]).chain_update(challenges.as_flattened())
    };
    let own_answer: Answer = answer_of(side).finalize().into_bytes().into();
    let is_right =
        |other| Ok::<_, io::Error>(answer_of(other).verify_slice(&read::<32>(socket)?).is_ok());
    let is_trusted = match side {
        Side::Caller => {
            socket.write_all(&own_answer)?;
            is_right(Side::Listener)?
        }
        Side::Listener => {
            let is_trusted = is_right(Side::Caller)?;
            socket.write_all(if is_trusted { &own_answer } else { &DECLINED })?;
            is_trusted
        }
    };
    is_trusted.then(|| greet(socket, own)).transpose()
}

fn greet(mut socket: &TcpStream, own: &Greeting) -> io::Result<Greeting> {
    let text = own.identity.text().as_bytes();
    let numbers = [own.rank, own.called, text.len()].map(|number| (number as u32).to_le_bytes());
    socket.write_all(&[numbers.as_flattened(), text].concat())?;
    let number = || read(socket).map(u32::from_le_bytes);
    let (rank, called) = (number()? as usize, number()? as usize);
    let mut text = vec![0; number()?.min(LONGEST_IDENTITY) as usize];
    socket.read_exact(&mut text)?;
    Ok(Greeting { rank, called, identity: Identity::from_text(&String::from_utf8_lossy(&text)) })
}

fn read<const N: usize>(mut socket: &TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    socket.read_exact(&mut bytes).map(|()| bytes)
}
