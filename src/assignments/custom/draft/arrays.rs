//! Works out which parameter is which array's length, which are only written to, and what order an array is in.

use itertools::Itertools;

use super::{
    inputs::{Guess, is_length, is_open, is_whole, value},
    numbers::is_an_end,
    pointers::{Guesser, has_any},
    texts::SHORT_NAME,
    usage::Usage,
};
use crate::domain::{Length, Parameter, Type};

/// Of an output whose length nothing gives.
const ROOM: usize = 256;
const USUAL_LENGTH: &str = "10";

impl<'a> Guesser<'a> {
    fn wholes(&self) -> impl Iterator<Item = &'a Parameter> + use<'a> {
        self.signature.parameters.iter().filter(|each| is_whole(&each.of))
    }

    /// What ends a loop over one of its indices: a parameter, or a constant.
    fn bound_of(&self, array: &str) -> Option<String> {
        let (source, indices) = (self.model.source, self.usage(array).indices().collect_vec());
        let ends = |at: usize| {
            indices.contains(&source.at(at - 2))
                && (matches!(source.at(at - 1), "<" | "!=")
                    || source.at(at - 1) == "=" && source.at(at + 1) == "-")
        };
        let parameter = self
            .wholes()
            .filter(|each| !is_an_end(&each.name) && self.usage(&each.name).mentions.into_iter().any(ends))
            .max_by_key(|each| is_length(&each.name));
        let constant = || self.tokens().filter(|at| ends(*at)).find_map(|at| self.model.constant_at(at));
        parameter.map(|each| each.name.clone()).or_else(constant)
    }

    /// The parameter or the constant that says how long an array is.
    pub fn length_for(&self, at: usize) -> Option<String> {
        let (all, array) = (&self.signature.parameters, &self.signature.parameters[at]);
        let named = |each: &&Parameter| is_whole(&each.of) && is_length(&each.name);
        let next = all.get(at + 1).filter(named);
        let by_place = || {
            all[at..]
                .iter()
                .find(named)
                .or(all.iter().rfind(named))
                .or(all.get(at + 1).filter(|each| is_whole(&each.of) && !is_an_end(&each.name)))
        };
        match array.of.innermost() {
            _ if !is_open(&array.of) && array.of.depth() == 1 => next.map(|each| each.name.clone()),
            _ if !is_open(&array.of) => None,
            Type::Char if array.of.depth() == 1 => {
                let ends_itself = self.usage(&array.name).tests().iter().any(|test| test.constant == 0.0)
                    || self.mentions_any(&["strlen"]);
                next.map(|each| each.name.clone()).filter(|own| {
                    self.is_output(array) || !ends_itself && self.bound_of(&array.name).as_ref() == Some(own)
                })
            }
            _ if matches!(array.of, Type::Pointer(_)) && !self.usage(&array.name).is_indexed() => None,
            _ => next
                .map(|each| each.name.clone())
                .or_else(|| self.bound_of(&array.name))
                .or_else(|| by_place().map(|each| each.name.clone())),
        }
    }

    /// Whether it is some array's length, or a part of one's type.
    pub fn is_a_length(&self, name: &str) -> bool {
        let mut all = self.signature.parameters.iter().enumerate().filter(|(_, each)| each.is_by_address());
        all.any(|(at, each)| {
            self.length_for(at).as_deref() == Some(name)
                || each.of.declare("").contains(&format!("[{name}]"))
                || each.of.depth() > 1 && is_length(name)
        })
    }

    pub fn is_output(&self, parameter: &Parameter) -> bool {
        let usage = self.usage(&parameter.name);
        let at_a_given_place = usage.indices().any(|index| self.wholes().any(|each| each.name == index));
        let is_whole_struct = !matches!(parameter.of.innermost(), Type::Struct { .. })
            || has_any(&self.signature.name, STARTS)
            || usage.follows(&["*"]);
        parameter.is_by_address()
            && usage.starts_with_a_store()
            && is_whole_struct
            && (!at_a_given_place || usage.mentions.len() > 1 && parameter.of.depth() == 1)
    }

    /// A pointer or an array that leads to no further pointers.
    pub fn pointed_to(&self, at: usize) -> Guess {
        let (parameter @ Parameter { name, of, .. }, length) =
            (&self.signature.parameters[at], self.length_for(at));
        let (usage, Type::Pointer(to) | Type::Array(to, _)) = (self.usage(name), of) else {
            return Guess::new(name, value(of, self.range));
        };
        let is_text = *to.unqualified() == Type::Char && !(usage.follows(&["*"]) && !usage.is_indexed());
        let is_array = matches!(of, Type::Array(..)) || usage.is_indexed() || is_text;
        if self.is_output(parameter) {
            let input = match length.filter(|_| is_text).or_else(|| (!is_text).then(|| self.room_for(at))) {
                Some(room) if is_array && is_open(of) => format!("{{ capacity: {room} }}"),
                _ => "out".into(),
            };
            return Guess::new(name, input).because("only written to");
        } else if is_text && is_open(of) {
            return self.text(parameter, length.as_deref());
        } else if !is_array || of.is_chars() || length.is_none() && !is_open(of) {
            return Guess::new(name, self.contents(name, &usage, if is_array { of } else { to }, false));
        }
        let length = length.unwrap_or(USUAL_LENGTH.into());
        let (order, why) = self.order_of(parameter);
        let grows = usage.indices().any(|index| index == length)
            && has_any(&self.signature.name, &["insert", "append", "push", "add"])
            || has_any(&self.signature.name, &["insert"]) && !has_any(&self.signature.name, &["sort"]);
        let room = if grows && is_open(of) { format!(", capacity: {length} + 1") } else { String::new() };
        let each = self.contents(name, &usage, to, matches!(**to, Type::Array(..)));
        Guess { why, ..Guess::new(name, format!("{{ length: {length}, each: {each}{order}{room} }}")) }
    }

    /// For an array that is only written to.
    fn room_for(&self, at: usize) -> String {
        let all = &self.signature.parameters;
        let inputs =
            (0..all.len()).filter(|other| all[*other].is_by_address() && !self.is_output(&all[*other]));
        let lengths = inputs.filter_map(|other| self.length_for(other)).collect_vec();
        let own = all
            .get(at + 1)
            .filter(|next| is_whole(&next.of) && is_length(&next.name))
            .map(|next| next.name.clone());
        let together = (!lengths.is_empty()).then(|| lengths.join(" + "));
        let is_alone = self.usage(&all[at].name).indices().all_equal();
        let bound = self
            .bound_of(&all[at].name)
            .filter(|bound| is_alone || self.wholes().all(|each| each.name != *bound));
        own.or(bound).or(together).unwrap_or(ROOM.to_string())
    }

    fn order_of(&self, Parameter { name, of, .. }: &Parameter) -> (String, Option<String>) {
        let function = self.signature.name.to_lowercase();
        let halves = self.mentions_any(&["mid", "middle"]) && !function.contains("sort");
        let makes_order = function.starts_with("is")
            || function.starts_with("check")
            || function.contains("sort") && !function.contains("sorted");
        let is_said = self.says(r"\b(the|a|an|two|both|is|are|already) (sorted|ascending|increasing)\b|\b(is|are) in (ascending|increasing|non-decreasing) order");
        let is_sorted = (halves || is_said || has_any(&function, &["sorted", "merge"]))
            && !makes_order
            && self.usage(name).is_indexed();
        let takes_any = !has_any(&function, &["bound", "first", "last", "count", "insert"])
            && !self.says("first|last|lowest|leftmost|repeat|duplicate");
        match () {
            () if !is_sorted || matches!(of.innermost(), Type::Struct { .. }) || of.depth() > 1 => {
                (String::new(), None)
            }
            () if halves && takes_any || self.says("distinct|no duplicates|no repeats") => (
                ", sorted: true, distinct: true".into(),
                Some("assumed to be sorted, with no value twice".into()),
            ),
            () => (", sorted: true".into(), Some("assumed to be sorted".into())),
        }
    }

    /// A value of this type, which the model knows as `name`.
    pub fn contents(&self, name: &str, usage: &Usage, of: &Type, is_grid: bool) -> String {
        match of.unqualified() {
            Type::Char => self.cell(is_grid),
            Type::Array(_, length) if of.is_chars() && !is_grid => match length {
                Length::Fixed(..4) => value(of, self.range),
                _ => SHORT_NAME.into(),
            },
            Type::Array(element, _) => {
                let is_grid = is_grid || matches!(element.unqualified(), Type::Array(..));
                format!("{{ each: {} }}", self.contents(name, usage, element, is_grid))
            }
            Type::Struct { fields, .. } if !of.unqualified().is_union() => {
                let field = |(name, of): &(String, Type)| {
                    let days = self.day_among(name, &fields.iter().map(|(name, _)| &**name).collect_vec());
                    let days = days.filter(|_| !has_any(&self.signature.name, &["valid"]));
                    format!(
                        "{name}: {}",
                        days.unwrap_or_else(|| self.contents(name, &self.usage_of_field(name), of, false))
                    )
                };
                format!("{{ fields: {{ {} }} }}", fields.iter().map(field).join(", "))
            }
            number if is_whole(number) || number.is_real() => self.element(name, usage, number, is_grid),
            other => value(other, self.range),
        }
    }

    /// `up_to` for each array whose used part the function counts out and returns.
    pub fn counted_arrays(&self) -> Vec<String> {
        let source = self.model.source;
        let returned = source.function(&self.signature.name).map(|own| own.tokens.end - 2);
        let start = returned
            .and_then(|end| (0..end).rfind(|at| source.at(*at) == "return"))
            .filter(|_| is_whole(&self.signature.returns));
        let words = start.map_or(Vec::new(), |start| {
            (start + 1..).map(|at| source.at(at)).take_while(|word| !matches!(*word, ";" | "")).collect()
        });
        let counter =
            words.into_iter().filter(|word| !matches!(*word, "-" | "--" | "+" | "1")).exactly_one().ok();
        let is_counted = |(at, each): &(usize, &Parameter)| {
            let usage = self.usage(&each.name);
            let is_changed =
                usage.is_followed_by(&["="]) && each.of.depth() == 1 && *each.of.innermost() != Type::Char;
            let counts = |counter: &str| {
                usage.indices().any(|index| index == counter)
                    || !self.is_output(each) && self.length_for(*at).as_deref() == Some(counter)
            };
            is_changed && counter.is_some_and(counts)
        };
        self.signature
            .parameters
            .iter()
            .enumerate()
            .filter(is_counted)
            .map(|(_, each)| format!("{}: result", each.name))
            .collect()
    }
}

/// In the name of a function that gives a struct its first value.
pub const STARTS: &[&str] = &["create", "new", "init", "make", "open", "start", "setup"];
