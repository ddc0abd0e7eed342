//! What a rule or a case says of its scenarios' world, and of how their text is compared.

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Serialize;

use super::{
    Form,
    recipe::{Never, Scalar},
};
use crate::domain::Channel;

/// One line, or a list with an item for each word.
pub type Words = Form<Vec<Scalar>, Never>;

/// Each text may name inputs between braces.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct WorldText {
    pub args: Option<Words>,
    pub stdin: Option<String>,
    pub files: IndexMap<String, String>,
    pub random: Option<Words>,
    pub time: Option<Scalar>,
    pub fail_malloc: Option<Scalar>,
}

#[derive(Clone, Default)]
pub struct Patterns {
    /// What matches is not compared.
    pub ignored: Option<Regex>,
    pub required: Vec<(Channel, Regex)>,
}
