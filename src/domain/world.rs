//! All that a scenario's calls can reach besides their arguments.

use std::{ops::Deref, sync::Arc};

use rkyv::Archive;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Archive, rkyv::Serialize)]
#[serde(default)]
pub struct World {
    /// `argv`, which starts with the program's name.
    pub arguments: Vec<String>,
    pub stdin: Stdin,
    pub files: Vec<StartingFile>,
    /// What `rand` gives first. With this, it then goes on in a fixed way that `srand` does not change.
    pub random: Option<Vec<i32>>,
    /// What `time` gives first.
    pub time: Option<i64>,
    /// Which of the observed call's allocations fails, counted from 1.
    pub failing_allocation: Option<u32>,
}

/// With any input, even an empty one, `exit` is a proper way for a call to end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Archive, rkyv::Serialize)]
pub enum Stdin {
    /// The call is not meant to read, and finds the end at once.
    #[default]
    Absent,
    /// As from a file: it ends after these bytes.
    Piped(Bytes),
    /// A person types one line each time that the call asks, and sees standard error too.
    Console {
        typed: Bytes,
        /// Whether the call may still be asking when the lines run out. It then ends there, with no stop.
        may_wait: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Archive, rkyv::Serialize)]
pub struct StartingFile {
    pub name: String,
    pub contents: Bytes,
}

/// Shared by the scenarios, plans and checks that hold them. JSON has them as text where they are text.
#[derive(Clone, Debug, Default, PartialEq, Archive, rkyv::Serialize)]
pub struct Bytes(pub Arc<[u8]>);

impl Stdin {
    pub fn bytes(&self) -> Option<&Bytes> {
        match self {
            Self::Absent => None,
            Self::Piped(bytes) | Self::Console { typed: bytes, .. } => Some(bytes),
        }
    }
}

impl World {
    pub fn piping(text: Option<String>) -> Self {
        Self { stdin: text.map_or(Stdin::Absent, |text| Stdin::Piped(text.into())), ..Self::default() }
    }

    /// A file's contents, unless there is none of that name.
    pub fn file(&self, name: &str) -> Option<&Bytes> {
        self.files.iter().find(|file| file.name == name).map(|file| &file.contents)
    }

    /// Of its input and its files together.
    pub fn byte_count(&self) -> usize {
        self.stdin
            .bytes()
            .into_iter()
            .chain(self.files.iter().map(|file| &file.contents))
            .map(|bytes| bytes.len())
            .sum()
    }

    pub fn has_input(&self) -> bool {
        self.stdin != Stdin::Absent
    }
}

impl<T: Into<Vec<u8>>> From<T> for Bytes {
    fn from(bytes: T) -> Self {
        Self(bytes.into().into())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable().then(|| str::from_utf8(self)) {
            Some(Ok(text)) => serializer.serialize_str(text),
            _ => serializer.serialize_bytes(self),
        }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_bytes::deserialize::<Vec<u8>, D>(deserializer).map(Self::from)
    }
}
