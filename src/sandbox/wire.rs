//! The messages between the grader and a launcher.

use std::{
    fs::File,
    io::{IoSlice, IoSliceMut},
    mem::MaybeUninit,
    os::fd::BorrowedFd,
};

use anyhow::Result;
use rustix::{io::retry_on_intr, net};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Ended, Limits};

const MAX_MESSAGE: usize = 2048;
const MAX_FILES: usize = 4;

/// Comes with the files: the output first, and then the inputs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Job {
    pub kind: Kind,
    pub limits: Limits,
    pub confinement: super::Confinement,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Kind {
    Tool,
    Worker,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ended(Ended),
    Stalled,
    Failed(String),
}

pub fn send(socket: BorrowedFd, message: &impl Serialize, files: &[BorrowedFd]) -> Result<()> {
    let mut bytes = [0; MAX_MESSAGE];
    let bytes = [IoSlice::new(postcard::to_slice(message, &mut bytes)?)];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut control = net::SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(net::SendAncillaryMessage::ScmRights(files));
    }
    retry_on_intr(|| net::sendmsg(socket, &bytes, &mut control, net::SendFlags::NOSIGNAL))?;
    Ok(())
}

/// `None` once the other end has gone.
pub fn receive<T: DeserializeOwned>(socket: BorrowedFd) -> Result<Option<(T, Vec<File>)>> {
    let mut bytes = [0; MAX_MESSAGE];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut control = net::RecvAncillaryBuffer::new(&mut space);
    let flags = net::RecvFlags::CMSG_CLOEXEC;
    let received =
        retry_on_intr(|| net::recvmsg(socket, &mut [IoSliceMut::new(&mut bytes)], &mut control, flags))?;
    if received.bytes == 0 {
        return Ok(None);
    }
    let mut files = Vec::new();
    for message in control.drain() {
        if let net::RecvAncillaryMessage::ScmRights(descriptors) = message {
            files.extend(descriptors.map(File::from));
        }
    }
    Ok(Some((postcard::from_bytes(&bytes)?, files)))
}
