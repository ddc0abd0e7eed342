//! results.json, and `check --format json`.

use anyhow::Result;

use crate::results::Results;

/// JSON lets C1 controls through as they are, and some terminals obey them.
pub fn json(results: &Results) -> Result<String> {
    let text = serde_json::to_string_pretty(results)? + "\n";
    let is_raw_control = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !text.contains(is_raw_control) {
        return Ok(text);
    }
    Ok(text
        .chars()
        .map(|c| if is_raw_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect())
}
