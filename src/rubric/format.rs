//! The files exactly as they are written. docs/cases.md describes each key.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_saphyr::Spanned;

use crate::model::Marks;

pub const VERSION: u32 = 1;

/// Read first and alone, since a later format may have keys that this one does not know.
#[derive(Deserialize)]
pub struct Versioned {
    pub format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    #[serde(rename = "format")]
    _format: u32,
    pub engine: Spanned<String>,
    pub title: String,
    pub file: String,
    pub marks: Spanned<Marks>,
    pub partial_credit: Option<bool>,
    #[serde(default)]
    pub private_seed: u64,
    pub size: Option<Spanned<String>>,
    pub notes: Option<Spanned<String>>,
    pub tasks: Vec<Task>,
    #[serde(default)]
    pub rulings: Vec<Ruling>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: Spanned<String>,
    pub title: String,
    pub marks: Spanned<Marks>,
    pub function: Option<Spanned<String>>,
    pub rules: Option<Spanned<String>>,
    pub source: Option<Spanned<String>>,
    #[serde(default)]
    pub repeats: Vec<Spanned<String>>,
    #[serde(default)]
    pub sizes: Vec<OtherSize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OtherSize {
    pub size: Spanned<String>,
    pub generate_percent: Option<u8>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub question: String,
    pub answer: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: Spanned<String>,
    pub title: String,
    pub marks: Marks,
    #[serde(default)]
    pub hint: String,
    pub inputs: Spanned<String>,
    pub compare: Spanned<Vec<String>>,
    pub wording: Option<Spanned<String>>,
    pub generate: Option<Spanned<usize>>,
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub calls: Spanned<String>,
    pub size: Option<Spanned<String>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub expect: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceRule {
    pub id: Spanned<String>,
    pub title: String,
    #[serde(default)]
    pub marks: Marks,
    #[serde(default)]
    pub hint: String,
    pub check: Inspection,
    #[serde(default)]
    pub forbid: Vec<String>,
    #[serde(default, rename = "in")]
    pub functions: Vec<Spanned<String>>,
    pub at_least: Option<usize>,
}

/// What a rule about the source looks at.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Inspection {
    Errors,
    Warnings,
    Prototypes,
    Globals,
    Calls,
    Details,
    Comments,
}
