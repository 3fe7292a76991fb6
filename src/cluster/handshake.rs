//! What two processes say before they trust each other.
//!
//! They make a Noise handshake, keyed by the shared secret. The caller goes first, so a listener
//! tells a stranger nothing that depends on the secret. Then each says, in private, who it is and
//! what it searches. Versions of the protocol are compared there, so this much must never change.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::TcpStream,
    sync::Arc,
    time::Duration,
};

use sha2::{Digest, Sha256};
use snow::{Builder, HandshakeState};
use xxhash_rust::xxh3::xxh3_64;

use super::channel::{Channel, damaged};
use crate::storage::identity::Identity;

/// The longest wait for one step of making a connection.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(5);

const NOISE: &str = "Noise_NNpsk0_25519_AESGCM_SHA256";
const OPENING: &[u8; 8] = b"tremaux2";
/// Either message of the handshake: a public key and a tag.
type Message = [u8; 48];

/// What a listener answers to a caller with another secret.
const DECLINED: Message = [0; 48];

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

pub(super) enum Handshake {
    Trusted(Box<Channel>, Greeting),
    /// Why the other side is not trusted, as a clause about it.
    Declined(&'static str),
}

pub(super) fn shake(
    socket: Arc<TcpStream>,
    side: Side,
    secret: &[u8],
    own: &Greeting,
) -> io::Result<Handshake> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(STEP_TIMEOUT))?;
    socket.set_write_timeout(Some(STEP_TIMEOUT))?;
    let mut noise = start(side, secret).map_err(io::Error::other)?;
    if side == Side::Caller {
        send_next(&socket, &mut noise)?;
    }
    let message = receive(&socket)?;
    let is_trusted = noise.read_message(&message, &mut []).is_ok();
    match side {
        Side::Listener if is_trusted => send_next(&socket, &mut noise)?,
        Side::Listener => send(&socket, &DECLINED)?,
        Side::Caller => {}
    }
    if !is_trusted {
        return Ok(Handshake::Declined("has another secret"));
    }
    let keys = noise.into_stateless_transport_mode().map_err(io::Error::other)?;
    let mut channel = Box::new(Channel::new(socket, keys));
    // A caller's first message could be a recording. Its greeting cannot.
    greet(&mut channel, own).map(|greeting| Handshake::Trusted(channel, greeting))
}

fn start(side: Side, secret: &[u8]) -> Result<HandshakeState, snow::Error> {
    let key = Sha256::digest(secret).into();
    let builder = Builder::new(NOISE.parse()?).prologue(OPENING)?.psk(0, &key)?;
    if side == Side::Caller { builder.build_initiator() } else { builder.build_responder() }
}

fn send_next(socket: &TcpStream, noise: &mut HandshakeState) -> io::Result<()> {
    let mut message = DECLINED;
    noise.write_message(&[], &mut message).map_err(io::Error::other)?;
    send(socket, &message)
}

/// The checksum only tells a damaged message from one under another secret.
fn send(mut socket: &TcpStream, message: &Message) -> io::Result<()> {
    socket.write_all(&[&OPENING[..], message, &xxh3_64(message).to_le_bytes()].concat())
}

fn receive(socket: &TcpStream) -> io::Result<Message> {
    if &read(socket)? != OPENING {
        return Err(io::Error::new(ErrorKind::InvalidData, "another program answers there"));
    }
    let message: Message = read(socket)?;
    let checksum = u64::from_le_bytes(read(socket)?);
    if checksum == xxh3_64(&message) { Ok(message) } else { Err(damaged()) }
}

fn greet(channel: &mut Channel, own: &Greeting) -> io::Result<Greeting> {
    let text = format!("{} {} {}", own.rank, own.called, own.identity.text());
    channel.writer.write(0, text.as_bytes())?;
    let mut bytes = Vec::new();
    channel.reader.read(&mut bytes, STEP_TIMEOUT)?;
    let text = String::from_utf8_lossy(&bytes);
    let mut parts = text.splitn(3, ' ');
    let mut number = || parts.next().and_then(|part| part.parse().ok()).ok_or_else(damaged);
    let rank = number()?;
    let called = number()?;
    Ok(Greeting { rank, called, identity: Identity::from_text(parts.next().unwrap_or_default()) })
}

fn read<const N: usize>(mut socket: &TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    socket.read_exact(&mut bytes).map(|()| bytes)
}
