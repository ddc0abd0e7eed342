//! results.json, and `check --format json`.

use std::io::{self, Write};

use anyhow::Result;

use crate::results::Results;

/// JSON lets C1 controls through as they are, and some terminals obey them.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    /// serde_json never writes part of a character.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = bytes;
        while !rest.is_empty() {
            let (plain, tail) =
                rest.split_at(rest.iter().position(|byte| matches!(byte, 0x7F | 0xC2)).unwrap_or(rest.len()));
            self.0.write_all(plain)?;
            rest = match tail {
                [code @ 0x7F, after @ ..] | [0xC2, code @ ..0xA0, after @ ..] => {
                    write!(self.0, "\\u{code:04x}").map(|()| after)?
                }
                [first, after @ ..] => self.0.write_all(&[*first]).map(|()| after)?,
                [] => tail,
            };
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A large class's results are too long to hold as text as well.
pub fn write_json(results: &Results, mut out: impl Write) -> Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut out), results)?;
    Ok(writeln!(out)?)
}

pub fn json(results: &Results) -> Result<String> {
    let mut text = Vec::new();
    write_json(results, &mut text)?;
    Ok(String::from_utf8(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_escaped_and_read_back_and_other_text_is_left_alone() {
        let (text, mut bytes) = ("a\u{7f}\u{80}\u{9f}\u{a0}£é\u{9b}", Vec::new());
        serde_json::to_writer(Escaping(&mut bytes), text).unwrap();
        assert_eq!(str::from_utf8(&bytes).unwrap(), "\"a\\u007f\\u0080\\u009f\u{a0}£é\\u009b\"");
        assert_eq!(serde_json::from_slice::<String>(&bytes).unwrap(), text);
    }
}
