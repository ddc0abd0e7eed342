//! Standard input, handed over a little at a time so that it is known when a program asks for it.

use crate::domain::{ArchivedStdin, Observation};

/// Past these, a line's start is noted only if something has been printed, and then nothing is.
const MAX_LINES_NOTED: usize = 10_000;
const MAX_PAUSES_NOTED: usize = 1_000_000;

#[derive(Default)]
pub struct Keyboard {
    all: &'static [u8],
    at: usize,
    pub source: Source,
    may_discard: bool,
    /// `scanf` can take a part of a line, and print a prompt before it takes the next.
    by_word: bool,
    /// How much had been printed when it last asked.
    printed: usize,
    pub was_asked: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    #[default]
    Absent,
    Piped,
    Console,
}

impl Keyboard {
    pub fn new(stdin: &'static ArchivedStdin, may_discard: bool, scans: bool) -> Self {
        let (all, source): (&[u8], _) = match stdin {
            ArchivedStdin::Absent => (&[], Source::Absent),
            ArchivedStdin::Piped(bytes) => (&bytes.0, Source::Piped),
            ArchivedStdin::Console { typed, .. } => (&typed.0, Source::Console),
        };
        Self { all, source, may_discard, by_word: scans && source == Source::Piped, ..Self::default() }
    }

    pub fn left(&self) -> usize {
        self.all.len() - self.at
    }

    /// A stream that cannot be opened again is closed.
    pub fn cut_off(&mut self) {
        self.at = self.all.len();
        self.source = if self.source == Source::Absent { Source::Absent } else { Source::Piped };
    }

    fn is_at_line_start(&self) -> bool {
        self.all[..self.at].last().is_none_or(|byte| *byte == b'\n')
    }

    /// Gives the next line or word, or as much as fits if the reader `is_greedy` as `read` is. `None` if
    /// a console's lines have run out.
    pub fn give(
        &mut self,
        room: &mut [u8],
        is_greedy: bool,
        printed: usize,
        seen: &mut Observation,
    ) -> Option<usize> {
        self.was_asked = true;
        let (rest, starts_line) = (&self.all[self.at..], self.is_at_line_start());
        let has_printed = std::mem::replace(&mut self.printed, printed) != printed;
        match self.source {
            Source::Absent => return Some(0),
            Source::Console if starts_line => seen.asked_at.push(printed as u32),
            Source::Piped if starts_line && !rest.is_empty() && seen.asked_at.len() < MAX_LINES_NOTED => {
                seen.asked_at.push(printed as u32)
            }
            _ if has_printed && seen.paused_at.len() < MAX_PAUSES_NOTED => {
                seen.paused_at.push(printed as u32)
            }
            _ => {}
        }
        if rest.is_empty() {
            seen.asked_past_end |= starts_line;
            return (self.source == Source::Piped).then_some(0);
        }
        let fitting = &rest[..rest.len().min(room.len())];
        let last = match self.by_word {
            _ if is_greedy && self.source == Source::Piped => None,
            true => memchr::memchr3(b'\n', b' ', b'\t', fitting),
            false => memchr::memchr(b'\n', fitting),
        };
        let count = last.map_or(fitting.len(), |last| last + 1);
        room[..count].copy_from_slice(&rest[..count]);
        self.at += count;
        Some(count)
    }

    /// `fflush(stdin)` and `rewind(stdin)` come here, and libc drops what it has read ahead if this succeeds.
    pub fn seek(&mut self, offset: i64, whence: i32) -> Option<i64> {
        if self.may_discard {
            while self.left() > 0 && !self.is_at_line_start() {
                self.at += 1;
            }
            return Some(0);
        }
        let from = match whence {
            _ if self.source != Source::Piped => return None,
            libc::SEEK_SET => 0,
            libc::SEEK_CUR => self.at,
            _ => self.all.len(),
        };
        self.at = from.checked_add_signed(offset as isize)?.min(self.all.len());
        Some(self.at as i64)
    }
}
