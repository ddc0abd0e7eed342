//! A rule about the source, with only the keys that its `check` has.

use anyhow::Result;

use super::{
    Conduct, Inspection, Located, SourceRule,
    format::{self, At},
    load::File,
};
use crate::source::OPERATORS;

const ENOUGH_COMMENTS: usize = 2;

pub(super) fn read(rule: format::SourceRule, id: Located<String>, file: &File) -> Result<SourceRule> {
    let says_what = !(rule.forbid.is_empty() && rule.require.is_empty())
        || rule.only_calls.is_some()
        || rule.only_operators.is_some();
    let about_calls = rule.check == Inspection::Calls;
    if says_what != about_calls || !about_calls && !rule.functions.is_empty() {
        return Err(id.error("`check: calls` needs `forbid`, `require`, `only_calls` or `only_operators`, and no other check has them or `in`"));
    } else if rule.at_least.is_some() && rule.check != Inspection::Comments {
        return Err(id.error("only `check: comments` has `at_least`"));
    } else if rule.only_headers.is_some() != (rule.check == Inspection::Headers) {
        return Err(id.error("`check: headers` needs `only_headers`, and no other check has it"));
    } else if rule.at_most.is_some() && rule.forbid.is_empty() {
        return Err(id.error("`at_most` counts what `forbid` lists, and this rule forbids nothing"));
    }
    let conduct = |names: Vec<At<String>>| -> Vec<_> {
        names.into_iter().map(|name| file.locate(name).map(Conduct::named)).collect()
    };
    let (only_calls, only_operators) = (rule.only_calls.map(conduct), rule.only_operators.map(conduct));
    if let Some(other) = only_calls.iter().flatten().find(|each| !matches!(each.value, Conduct::Function(_)))
    {
        return Err(other.error("`only_calls` lists functions of the C library"));
    } else if let Some(other) =
        only_operators.iter().flatten().find(|each| !matches!(each.value, Conduct::Operator(Some(_))))
    {
        return Err(
            other.error(format!("`only_operators` lists some of {}, each in quotes", OPERATORS.join(" ")))
        );
    }
    Ok(SourceRule {
        id: id.value,
        title: rule.title,
        marks: rule.marks,
        hint: rule.hint.trim().into(),
        check: rule.check,
        forbid: conduct(rule.forbid),
        require: conduct(rule.require),
        at_most: rule.at_most.unwrap_or(0),
        only_calls,
        only_operators,
        only_headers: rule.only_headers.unwrap_or_default(),
        functions: rule.functions.into_iter().map(|name| file.locate(name)).collect(),
        at_least: rule.at_least.unwrap_or(ENOUGH_COMMENTS),
    })
}
