//! The one rule for who is who: two uploads are one student's only if the download gives both the
//! same id, name and email address, letter for letter.

use itertools::Itertools;

/// What the download says of an upload. Nothing here is ever guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sender {
    /// As the download spells it. A student's id is this, unless that is shared or is a team's number.
    pub id: Option<String>,
    pub name: Option<String>,
    pub email: Option<String>,
    pub late: Option<bool>,
    pub submitted: Option<String>,
    /// How many attempts there are up to the one that is marked, if there are several.
    pub attempts: Option<usize>,
    /// Greater for a later upload, where the download shows which is later.
    pub order: Option<u64>,
}

impl Sender {
    pub fn with_id(id: &str) -> Self {
        Self { id: Some(id.into()), ..Self::default() }
    }

    pub fn identity(&self) -> [Option<String>; 3] {
        [self.id.clone(), self.name.clone(), self.email.clone()]
    }
}

/// For each sender and the id that they would go by: an id that is unique in the class and safe as
/// the name of a folder, and a remark if it had to change.
///
/// Nobody keeps a shared id, so nothing that is addressed to it can reach the wrong one. The suffix
/// comes from the sender alone, so it stays theirs whoever else joins.
pub fn student_ids(senders: &[(&Sender, &str)]) -> Vec<(String, Option<String>)> {
    let ids: Vec<_> = senders.iter().map(|(_, wanted)| as_folder(wanted)).collect();
    // Two that differ only in case would share a folder on Windows.
    let sharers = (0..ids.len()).into_group_map_by(|at| ids[*at].to_lowercase());
    let suffixed = |at: usize| {
        let hash = blake3::hash(serde_json::json!(senders[at].0.identity()).to_string().as_bytes());
        format!("{}~{}", ids[at], &hash.to_hex()[..8])
    };
    let id = |at: usize| match &sharers[&ids[at].to_lowercase()][..] {
        [_] => (ids[at].clone(), None),
        all => {
            let others = all.iter().filter(|other| **other != at).take(5).map(|other| suffixed(*other));
            (suffixed(at), Some(format!("the id {} is shared with {}", ids[at], others.format(" and "))))
        }
    };
    (0..ids.len()).map(id).collect()
}

fn as_folder(wanted: &str) -> String {
    let mut id = wanted.replace(|c: char| c.is_control() || "/\\".contains(c), "_");
    id.truncate(id.floor_char_boundary(200));
    if id.is_empty() || id.starts_with('.') {
        id.insert(0, '_');
    }
    id
}
