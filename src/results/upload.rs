//! How results.json stores what a download says. A change to intake's own types does not compile until it is met here.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::intake::{Lms, Sender};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Sender")]
pub struct StoredSender {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: Option<String>,
    email: Option<String>,
    late: Option<bool>,
    submitted: Option<String>,
    attempts: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    order: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lms", rename_all = "kebab-case")]
enum StoredLms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

#[derive(Serialize, Deserialize)]
pub struct LmsName(#[serde(with = "StoredLms")] Lms);

impl LmsName {
    pub fn write<S: Serializer>(lms: &Option<Lms>, serializer: S) -> Result<S::Ok, S::Error> {
        lms.map(Self).serialize(serializer)
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Lms>, D::Error> {
        Ok(Option::<Self>::deserialize(deserializer)?.map(|name| name.0))
    }
}
