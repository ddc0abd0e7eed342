//! Finds the brace that a function's indentation says is missing, or is one too many.

use super::scene::{Found, Scene};
use crate::source::{Function, Source};

/// Reading a function's indentation takes time that grows with the square of its length.
const MAX_TOKENS: usize = 20_000;

#[derive(PartialEq)]
pub enum Fault {
    NeverClosed,
    NeverOpened,
    Spare,
}

/// The fault, the line to change, and the text of the line at the block's other end.
fn fault(source: &Source, function: &Function) -> Option<(Fault, usize, usize)> {
    let line = |at: usize| source.tokens()[at].line;
    let depth = |at: usize| source.indentation(line(at));
    let starts_line = |at: usize| at == 0 || line(at - 1) < line(at);
    // The head of a block may take several lines.
    let head = |brace: usize| {
        source
            .partner(brace - 1)
            .filter(|_| source.at(brace - 1) == ")" && !starts_line(brace))
            .unwrap_or(brace)
    };
    let mut open = Vec::new();
    for at in function.body..function.tokens.end {
        let innermost = open.last().map(|brace| depth(head(*brace)));
        let is_label = matches!(source.at(at), "case" | "default") || source.at(at + 1) == ":";
        match (source.at(at), innermost.filter(|_| starts_line(at) && !is_label)) {
            ("}", Some(wanted)) if depth(at) > wanted => {
                let mut earlier = (function.body..at).rev().filter(|other| starts_line(*other));
                let start = earlier.find(|other| depth(*other) <= depth(at))?;
                let is_head = matches!(
                    source.at(start + usize::from(source.at(start) == "}")),
                    "if" | "else" | "for" | "while" | "do" | "switch"
                );
                let has_brace = (start..at)
                    .take_while(|next| line(*next) == line(start))
                    .any(|next| source.at(next) == "{");
                return Some(if is_head && !has_brace {
                    (Fault::NeverOpened, line(start), line(at))
                } else {
                    (Fault::Spare, line(at), line(at))
                });
            }
            ("}", Some(wanted)) if depth(at) == wanted => drop(open.pop()),
            (_, Some(wanted)) if depth(at) <= wanted && matches!(source.at(at - 1), ";" | "}") => {
                return Some((Fault::NeverClosed, line(at - 1), line(head(*open.last()?))));
            }
            ("}", _) if open.is_empty() => return Some((Fault::Spare, line(at), line(at))),
            ("}", _) => drop(open.pop()),
            ("{", _) => open.push(at),
            _ => {}
        }
    }
    Some((Fault::NeverClosed, line(function.tokens.end - 1), line(head(*open.last()?))))
}

impl Scene<'_> {
    pub fn brace(&self, wanted: Fault) -> Found {
        let source = self.source;
        let is_it =
            |function: &&Function| !function.balanced && self.line_of(function.body) == Some(self.line);
        let function =
            source.functions().iter().find(is_it).filter(|function| function.tokens.len() <= MAX_TOKENS)?;
        // Code with no indentation tells nothing.
        let margin = source.indentation(self.line);
        self.line_of(function.body + 1).filter(|first| source.indentation(*first) > margin)?;
        let (_, line, other) = fault(source, function).filter(|(found, ..)| *found == wanted)?;
        Some((line, [source.excerpt(other)?, String::new()]))
    }
}
