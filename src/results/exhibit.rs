//! Evidence as results.json stores it. [`Evidence`] says what each part means.

use serde::{Deserialize, Serialize};

use crate::domain::{Evidence, Shown};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Exhibit {
    Grids { before: Vec<String>, expected: Vec<String>, actual: Vec<String> },
    Cells { name: String, before: Vec<Vec<String>>, expected: Vec<Vec<String>>, actual: Vec<Vec<String>> },
    Text { expected: Vec<String>, actual: Vec<String> },
    Written { name: String, expected: Vec<String>, actual: Vec<String> },
    Terminal { lines: Vec<Vec<TerminalPart>> },
    Drawing { name: String, expected: Vec<String>, actual: Vec<String> },
    Curves { input: String, points: Vec<(i64, u64, u64)> },
    Value { name: String, expected: String, actual: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TerminalPart {
    Printed(String),
    Typed(String),
    Remark(String),
}

impl From<Evidence> for Exhibit {
    fn from(evidence: Evidence) -> Self {
        let part = |shown| match shown {
            Shown::Printed(text) => TerminalPart::Printed(text),
            Shown::Typed(text) => TerminalPart::Typed(text),
            Shown::Remark(text) => TerminalPart::Remark(text),
        };
        match evidence {
            Evidence::Grids { before, expected, actual } => Self::Grids { before, expected, actual },
            Evidence::Cells { name, before, expected, actual } => {
                Self::Cells { name, before, expected, actual }
            }
            Evidence::Text { expected, actual } => Self::Text { expected, actual },
            Evidence::Written { name, expected, actual } => Self::Written { name, expected, actual },
            Evidence::Terminal { lines } => Self::Terminal {
                lines: lines.into_iter().map(|line| line.into_iter().map(part).collect()).collect(),
            },
            Evidence::Drawing { name, expected, actual } => Self::Drawing { name, expected, actual },
            Evidence::Curves { input, points } => Self::Curves { input, points },
            Evidence::Value { name, expected, actual } => Self::Value { name, expected, actual },
        }
    }
}
