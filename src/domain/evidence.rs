//! What a report shows to back a verdict, in forms that need no knowledge of the assignment.

/// A wrong answer in plain words, with its evidence.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub summary: String,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// One character a cell. A grid with no rows is not shown.
    Grids {
        before: Vec<String>,
        expected: Vec<String>,
        actual: Vec<String>,
    },
    /// A grid whose cells may be wider than one character.
    Cells {
        name: String,
        before: Vec<Vec<String>>,
        expected: Vec<Vec<String>>,
        actual: Vec<Vec<String>>,
    },
    /// Printed lines, each with its line end if it has one.
    Text {
        expected: Vec<String>,
        actual: Vec<String>,
    },
    /// The same for standard error or a file.
    Written {
        name: String,
        expected: Vec<String>,
        actual: Vec<String>,
    },
    /// A run as a terminal shows it, line by line.
    Terminal {
        lines: Vec<Vec<Shown>>,
    },
    /// A list, a tree or the like, drawn in lines.
    Drawing {
        name: String,
        expected: Vec<String>,
        actual: Vec<String>,
    },
    /// For each size of an input: the size, the model's steps and the submission's.
    Curves {
        input: String,
        points: Vec<(i64, u64, u64)>,
    },
    Value {
        name: String,
        expected: String,
        actual: String,
    },
}

/// A part of a terminal's line.
#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Printed(String),
    Typed(String),
    /// Such as how many lines are left out.
    Remark(String),
}

/// `text` with everything that could drive a terminal or reorder a line spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push_str("\\t"),
            '\r' => shown.push_str("\\r"),
            '\n' => shown.push_str("\\n"),
            _ if c.is_ascii_control() => shown.push_str(&format!("\\x{:02X}", u32::from(c))),
            '\u{80}'..='\u{9f}'
            | '\u{61c}'
            | '\u{fffe}'
            | '\u{ffff}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
                shown.extend(c.escape_unicode());
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// The lines that are not empty, without the blanks around them.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// Like [`printable`], for a line of source, whose tabs stay.
pub fn printable_code(line: &str) -> String {
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

/// Like [`printable`], for bytes that need not be UTF-8.
pub fn printable_bytes(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        shown.push_str(&printable(chunk.valid()));
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    shown
}

/// Printed text as the lines of an [`Evidence::Text`].
pub fn shown_lines(text: &[u8]) -> Vec<String> {
    const MAX_LINE_BYTES: usize = 72;
    let show = |line: &[u8]| {
        let (content, end) = line.strip_suffix(b"\n").map_or((line, ""), |content| (content, "\n"));
        match content.split_at_checked(MAX_LINE_BYTES).filter(|(_, rest)| !rest.is_empty()) {
            Some((start, rest)) => format!("{}[{} bytes cut]{end}", printable_bytes(start), rest.len()),
            None => printable_bytes(content) + end,
        }
    };
    text.split_inclusive(|byte| *byte == b'\n').map(show).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_and_broken_bytes_are_spelled_out() {
        assert_eq!(printable_bytes(b"\x1b[2J\xff\0caf\xc3\xa9"), r"\x1B[2J\xFF\x00café");
        assert_eq!(printable("a\u{202e}b\u{9b}"), r"a\u{202e}b\u{9b}");
    }
}
