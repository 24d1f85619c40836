//! One message on a socket: a big-endian `u32` length, a `u64` call number, then JSON.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use ngari_error::Fault;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::Interest;
use tokio::net::UnixStream;

use crate::{ChannelError, descriptor};

const MOST_DESCRIPTORS: usize = 4;
const ANCILLARY: usize = rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS));

/// An encoded message and the descriptors that go with it.
pub struct Packet {
    bytes: Vec<u8>,
    descriptors: Vec<OwnedFd>,
}

impl Packet {
    pub fn encode(value: &impl Serialize, limit: usize) -> Result<Self, Fault> {
        let (bytes, descriptors) = descriptor::beside(Vec::new(), || serde_json::to_vec(value));
        let bytes = bytes.map_err(malformed)?;
        if bytes.len() > limit {
            return Err(ChannelError::TooLarge { bytes: bytes.len(), limit }.into());
        }
        Ok(Self { bytes, descriptors })
    }

    pub(crate) fn decode<T: DeserializeOwned>(self) -> Result<T, Fault> {
        let (value, _unused) =
            descriptor::beside(self.descriptors, || serde_json::from_slice(&self.bytes));
        value.map_err(malformed)
    }
}

fn malformed(error: serde_json::Error) -> Fault {
    ChannelError::Malformed { cause: error.to_string() }.into()
}

pub fn adopt(socket: OwnedFd) -> io::Result<UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(socket);
    socket.set_nonblocking(true)?;
    UnixStream::from_std(socket)
}

/// After an error the peer does not have the whole message, so it cannot have acted on it.
pub(crate) async fn write(socket: &UnixStream, call: u64, packet: &Packet) -> io::Result<()> {
    let length = u32::try_from(packet.bytes.len()).map_err(io::Error::other)?;
    let frame = [&length.to_be_bytes()[..], &call.to_be_bytes(), &packet.bytes].concat();
    let descriptors: Vec<_> = packet.descriptors.iter().map(AsFd::as_fd).collect();
    let mut sent = 0;
    while sent < frame.len() {
        let send = || {
            let mut space = [MaybeUninit::uninit(); ANCILLARY];
            let mut ancillary = SendAncillaryBuffer::new(&mut space);
            let goes_now = sent == 0 && !descriptors.is_empty();
            if goes_now && !ancillary.push(SendAncillaryMessage::ScmRights(&descriptors)) {
                return Err(io::Error::other("too many descriptors in one message"));
            }
            let rest = [IoSlice::new(&frame[sent..])];
            Ok(sendmsg(socket, &rest, &mut ancillary, SendFlags::NOSIGNAL)?)
        };
        sent += socket.async_io(Interest::WRITABLE, send).await?;
    }
    Ok(())
}

/// A length over `limit` is an error before any room is made for it.
pub(crate) async fn read(socket: &UnixStream, limit: usize) -> io::Result<(u64, Packet)> {
    let mut descriptors = Vec::new();
    let mut header = [0; 12];
    fill(socket, &mut header, &mut descriptors).await?;
    let [a, b, c, d, call @ ..] = header;
    let length = u32::from_be_bytes([a, b, c, d]) as usize;
    if length > limit {
        return Err(io::Error::other(format!("a message of {length} bytes is over the limit")));
    }
    let mut bytes = vec![0; length];
    fill(socket, &mut bytes, &mut descriptors).await?;
    Ok((u64::from_be_bytes(call), Packet { bytes, descriptors }))
}

async fn fill(socket: &UnixStream, buffer: &mut [u8], got: &mut Vec<OwnedFd>) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        let receive = || {
            let mut space = [MaybeUninit::uninit(); ANCILLARY];
            let mut ancillary = RecvAncillaryBuffer::new(&mut space);
            let mut rest = [IoSliceMut::new(&mut buffer[filled..])];
            let message = recvmsg(socket, &mut rest, &mut ancillary, RecvFlags::CMSG_CLOEXEC)?;
            for item in ancillary.drain() {
                if let RecvAncillaryMessage::ScmRights(descriptors) = item {
                    got.extend(descriptors);
                }
            }
            Ok(message.bytes)
        };
        match socket.async_io(Interest::READABLE, receive).await? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
        if got.len() > MOST_DESCRIPTORS {
            return Err(io::Error::other("too many descriptors in one message"));
        }
    }
    Ok(())
}
