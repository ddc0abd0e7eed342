//! What one student handed in at one time.

use super::{
    Sender,
    files::{self, Found},
    item::Item,
};

#[derive(Clone, Default)]
pub struct Upload {
    pub sender: Sender,
    /// What the instructor should look at.
    pub doubts: Vec<String>,
    pub(super) parts: Vec<Item>,
    /// The names of the parts of which a later copy was handed in with them.
    pub(super) older_copies: Vec<String>,
    /// Where feedback on each part goes in feedback.zip.
    pub(super) return_to: Vec<String>,
}

impl Upload {
    pub(super) fn new(sender: Sender, parts: Vec<Item>) -> Self {
        Self { sender, parts, ..Self::default() }
    }

    pub fn files(&self) -> Found {
        Found { older_copies: self.older_copies.clone(), ..files::gather(&self.parts) }
    }

    /// The entry of feedback.zip that the LMS returns to whoever sent `file`.
    pub fn feedback_name(&self, file: Option<&str>) -> Option<String> {
        let outermost = file.and_then(|file| file.split('/').next());
        let part = self.parts.iter().position(|part| Some(&*part.name) == outermost);
        part.and_then(|part| self.return_to.get(part)).or(self.return_to.first()).cloned()
    }

    /// Whether marking one would be marking the other, as with a zip and the folder that it unpacks to.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        let contents = |upload: &Self| {
            let Found { candidates, companions, problems, .. } = upload.files();
            let mut all: Vec<_> = candidates.into_iter().chain(companions).map(|file| file.bytes).collect();
            all.sort();
            (all, problems.len())
        };
        contents(self) == contents(other)
    }
}
