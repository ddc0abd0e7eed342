//! What the model does in one scenario.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::memory::{JUNK, initial};
use crate::model::{Change, Scenario, Type};

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    /// What the set-up calls left in each variable, if there were any.
    pub state: Option<Vec<Vec<u8>>>,
    pub returned: Vec<u8>,
    pub changes: Vec<Change>,
    pub output: Vec<u8>,
    pub exited: Option<i32>,
    /// Sets a submission's budget of steps.
    pub scale: u32,
    pub returns: Type,
    /// For each variable, and then for the result.
    pub looks: Vec<Look>,
    /// The bytes of each variable that nothing has set when the judged call starts.
    #[serde(default)]
    pub unset_before: Vec<Vec<Range<usize>>>,
    /// The same when it has ended, and then those of the result. They are not judged.
    #[serde(default)]
    pub unset_after: Vec<Vec<Range<usize>>>,
}

/// How a variable is compared.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Look {
    /// Whether its arrays of `char` are strings. By default, those of one dimension are.
    pub is_text: Option<bool>,
    /// How many of its elements count, if not all.
    pub count: Option<usize>,
    /// The same for arrays that are its fields.
    pub fields: Vec<(String, usize)>,
    /// Overrules `is_text` for a field, such as `.team.names`, or with no path for the variable itself.
    #[serde(default)]
    pub texts: Vec<(String, bool)>,
}

impl Answer {
    pub fn before(&self, scenario: &Scenario) -> Vec<Vec<u8>> {
        self.state.clone().unwrap_or_else(|| initial(scenario, JUNK))
    }

    /// What the model leaves in a buffer.
    pub fn after(&self, buffer: usize, before: &[u8]) -> Vec<u8> {
        Change::applied(self.changes.iter().find(|change| change.buffer == buffer), before)
    }

    /// For each byte of a variable, or of the result, whether the model leaves it unset.
    pub fn mask(&self, nth: usize, length: usize) -> Vec<bool> {
        let mut mask = vec![false; length];
        for bytes in self.unset_after.get(nth).into_iter().flatten() {
            mask.get_mut(bytes.clone()).unwrap_or_default().fill(true);
        }
        mask
    }
}

impl Look {
    pub fn is_text_at(&self, path: &str) -> Option<bool> {
        self.texts.iter().find(|(own, _)| own == path).map(|(_, is_text)| *is_text).or(self.is_text)
    }
}

/// The stretches for which `mask` holds.
pub fn stretches(mask: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut all = Vec::<Range<usize>>::new();
    for (at, _) in mask.enumerate().filter(|(_, holds)| *holds) {
        match all.last_mut().filter(|last| last.end == at) {
            Some(last) => last.end += 1,
            None => all.push(at..at + 1),
        }
    }
    all
}
