//! Slips that compile, and of which gcc or clang says nothing.

use std::ops::Range;

use super::Clue;
use crate::source::{Function, Home, Kind, Source, Variable, Variables, is_type_word};

const WHOLE: &[&str] = &["int", "long", "short", "unsigned", "size_t", "char"];
const REAL: &[&str] = &["double", "float"];
const ORDERINGS: &[&str] = &["<", "<=", ">", ">="];

struct Reader<'a> {
    source: &'a Source,
    variables: &'a Variables<'a>,
    function: &'a Function,
}

pub fn in_function(source: &Source, variables: &Variables, function: &Function) -> Vec<Clue> {
    let reader = Reader { source, variables, function };
    let slip = |at: usize| {
        let words = match source.at(at) {
            "if" | "for" | "while" => reader.empty_body(at).or_else(|| reader.missing_braces(at)),
            "/" => reader.whole_division(at),
            "||" | "&&" => reader.bare_constant(at),
            "<" | "<=" | ">" | ">=" => reader.chained_comparison(at),
            "^" => reader.power(at),
            "++" | "--" => reader.moved_pointer(at),
            word if word == source.name(function) => reader.lost_result(at),
            "malloc" => reader.size_of_pointer(at),
            _ => reader.hidden_variable(at).or_else(|| reader.lost_parameter(at)),
        };
        Some(Clue::new(Some(reader.line(at)), words?))
    };
    (function.body..function.tokens.end).filter_map(slip).collect()
}

impl Reader<'_> {
    fn line(&self, at: usize) -> usize {
        self.source.tokens().get(at).map_or(0, |token| token.line)
    }

    fn depth(&self, at: usize) -> usize {
        self.source.indentation(self.line(at))
    }

    /// Whether a token seems to be under the control of the head at `word`.
    fn seems_inside(&self, word: usize, at: usize) -> bool {
        self.source.at(at) != "}" && self.line(at) > self.line(word) && self.depth(at) > self.depth(word)
    }

    fn empty_body(&self, word: usize) -> Option<String> {
        let (source, name) = (self.source, self.source.at(word));
        let end = source.partner(word + 1)? + 1;
        let block = source.partner(word - 1).filter(|_| source.at(word - 1) == "}");
        let ends_a_do = name == "while" && block.is_some_and(|open| source.at(open - 1) == "do");
        let has_body = source.at(end + 1) == "{"
            || self.seems_inside(word, end + 1)
            || self.line(end + 1) == self.line(end) && source.at(end + 1) != "}";
        (source.at(end) == ";"
            && self.line(end) == self.line(end - 1)
            && !ends_a_do
            && (has_body || name == "if"))
            .then(|| {
                format!(
                    "The ; straight after the brackets ends this {name}, so it does not control what follows."
                )
            })
    }

    fn missing_braces(&self, word: usize) -> Option<String> {
        let source = self.source;
        let start = source.partner(word + 1)? + 1;
        let end = source.next_outside_brackets(
            start..self.function.tokens.end,
            &[";", "{", "if", "for", "while", "do"],
        )?;
        let is_misleading = source.at(end) == ";"
            && end > start
            && source.at(end + 1) != "else"
            && self.line(word - 1) < self.line(word);
        (is_misleading && self.seems_inside(word, end + 1) && self.depth(end + 1) == self.depth(start)).then(|| {
            format!("With no {{ and }}, this {} controls only one statement, though the next is indented too.", source.at(word))
        })
    }

    /// The operand that ends at a token, or with `is_after` the one that starts there.
    fn operand(&self, edge: usize, is_after: bool) -> Range<usize> {
        let source = self.source;
        let (mut start, mut end) = (edge, edge + 1);
        if is_after {
            let first = edge + usize::from(matches!(source.at(edge), "*" | "-"));
            end = source.partner(first).unwrap_or(first) + 1;
            while let ("[" | "(", Some(close)) = (source.at(end), source.partner(end)) {
                end = close + 1;
            }
        } else {
            while let ("]" | ")", Some(open)) = (source.at(start), source.partner(start)) {
                start = open - usize::from(source.ends_a_value(open - 1));
            }
        }
        start..end
    }

    fn is_whole(&self, mut tokens: Range<usize>) -> bool {
        let source = self.source;
        tokens.all(|at| match (source.tokens()[at].kind, self.variables.at(at)) {
            (_, Some(variable)) => variable.has(source, WHOLE),
            (Kind::Number, _) => source.at(at).bytes().all(|byte| byte.is_ascii_digit()),
            (Kind::Word, _) => source.is_whole_constant(source.at(at)) || source.at(at) == "strlen",
            _ => !matches!(source.at(at), "." | "->"),
        })
    }

    fn is_real(&self, at: usize) -> bool {
        let source = self.source;
        let is_number = source.tokens()[at].kind == Kind::Number && source.at(at).contains('.');
        is_number
            || REAL.contains(&source.at(at))
            || self.variables.at(at).is_some_and(|each| each.has(source, REAL))
    }

    /// Of two whole numbers, in a statement that wants a real one.
    fn whole_division(&self, slash: usize) -> Option<String> {
        let source = self.source;
        let (mut left, right) = (self.operand(slash - 1, false), self.operand(slash + 1, true));
        while matches!(source.at(left.start - 1), "*" | "/") && source.ends_a_value(left.start - 2) {
            left.start = self.operand(left.start - 2, false).start;
        }
        let is_cast = source.at(left.start - 1) == ")" && is_type_word(source.at(left.start - 2));
        let start = (self.function.body..slash).rfind(|at| matches!(source.at(*at), ";" | "{" | "}"))? + 1;
        let end = (slash..self.function.tokens.end).find(|at| matches!(source.at(*at), ";" | "{"))?;
        let is_index = (start..slash).any(|at| source.at(at) == "[" && source.partner(at) > Some(slash));
        let is_returned = (start..slash).any(|at| source.at(at) == "return")
            && (self.function.tokens.start..self.function.name).any(|at| REAL.contains(&source.at(at)));
        let wants_real = is_returned || (start..end).any(|at| self.is_real(at));
        (wants_real && !is_cast && !is_index && self.is_whole(left.start..right.end)).then(|| {
            format!(
                "`{}` divides one whole number by another, which drops the fraction: 7 / 2 is 3.",
                source.spell(left.start..right.end)
            )
        })
    }

    /// As in `c == 'a' || 'e'`.
    fn bare_constant(&self, operator: usize) -> Option<String> {
        let source = self.source;
        let is_constant = matches!(source.tokens().get(operator + 1)?.kind, Kind::Number | Kind::Quoted);
        let is_alone = matches!(source.at(operator + 2), ")" | "||" | "&&" | ";");
        (is_constant && is_alone && matches!(source.at(operator - 2), "==" | "!=")).then(|| {
            format!(
                "`{}` alone is compared with nothing. Each side of {} needs a whole comparison.",
                source.at(operator + 1),
                source.at(operator)
            )
        })
    }

    fn chained_comparison(&self, first: usize) -> Option<String> {
        let middle = self.operand(first + 1, true);
        ORDERINGS.contains(&self.source.at(middle.end)).then(|| {
            "Comparisons cannot be chained: the first gives 0 or 1, and that is what the second compares. Join two of them with &&.".into()
        })
    }

    fn power(&self, operator: usize) -> Option<String> {
        let is_power =
            matches!(self.source.at(operator + 1), "2" | "3") || self.source.at(operator - 1) == "10";
        is_power.then(|| "In C, ^ is not a power. It works on the bits of two numbers.".into())
    }

    /// As in `keys[*count++]`.
    fn moved_pointer(&self, step: usize) -> Option<String> {
        (self.source.at(step - 3) == "[" && self.source.at(step - 2) == "*")
            .then(|| format!("This moves the pointer `{}`, and leaves what it points to alone, as ++ and -- come before *.", self.source.at(step - 1)))
    }

    /// Of a call that a function makes to itself.
    fn lost_result(&self, call: usize) -> Option<String> {
        let (source, before) = (self.source, call - 1);
        let is_void = source.at(self.function.name.wrapping_sub(1)) == "void";
        let starts = matches!(source.at(before), ";" | "{" | "}" | "else") || source.ends_a_head(before);
        (starts && !is_void && source.at(source.partner(call + 1)? + 1) == ";")
            .then(|| format!("What this call of {} returns is thrown away.", source.at(call)))
    }

    /// As in `node = malloc(sizeof node)`.
    fn size_of_pointer(&self, call: usize) -> Option<String> {
        let source = self.source;
        let word = (call..source.partner(call + 1)?).find(|at| source.at(*at) == "sizeof")?;
        let name = word + 1 + usize::from(source.at(word + 1) == "(");
        let variable = self
            .variables
            .at(name)
            .filter(|each| source.at(each.name - 1) == "*" && source.at(name + 1) == ")")?;
        let is_target = (self.function.body..call)
            .rev()
            .take(8)
            .any(|at| source.at(at) == source.at(name) && source.at(at + 1) == "=");
        is_target.then(|| {
            format!(
                "`{}` is a pointer, so this asks for the size of a pointer, and not of what it points to.",
                source.at(variable.name)
            )
        })
    }

    fn is_mentioned(&self, variable: &Variable, mut within: Range<usize>) -> bool {
        within.any(|at| self.variables.at(at).is_some_and(|named| named.name == variable.name))
    }

    /// A declaration in an inner block, where the outer variable was meant and is used afterwards.
    fn hidden_variable(&self, name: usize) -> Option<String> {
        let source = self.source;
        let inner = self
            .variables
            .at(name)
            .filter(|each| each.name == name && source.at(each.specifiers.start - 1) != "(")?;
        let outer = self
            .variables
            .named(source.at(name))
            .rfind(|each| each.name < name && each.scope.contains(&name) && each.home != Home::Global)?;
        self.is_mentioned(outer, inner.scope.end..outer.scope.end).then(|| {
            format!("With a type in front, this makes a second `{}`, which ends with its block. The first one is left as it was.", source.at(name))
        })
    }

    /// A parameter that is only ever assigned to, from here on.
    fn lost_parameter(&self, name: usize) -> Option<String> {
        let source = self.source;
        let is_assigned = source.at(name + 1) == "=" && !matches!(source.at(name - 1), "*" | "(");
        let parameter = self.variables.at(name).filter(|each| is_assigned && each.home == Home::Parameter)?;
        let is_read = |at: usize| source.at(at + 1) != "=" || source.at(at - 1) == "*";
        let end = source.next_outside_brackets(name..self.function.tokens.end, &[";"])?;
        let first_loop =
            (self.function.body..name).find(|at| matches!(source.at(*at), "for" | "while" | "do"));
        let mut later = first_loop.unwrap_or(end)..self.function.tokens.end;
        (!later.any(|at| is_read(at) && self.is_mentioned(parameter, at..at + 1)))
            .then(|| format!("`{}` is this function's own copy of what it was given, so the caller never sees this change.", source.at(name)))
    }
}
