//! Guesses the sequences of calls that build an opaque value, and that show what it holds.

use itertools::Itertools;

use super::{
    arrays::STARTS,
    inputs::{Guess, inputs},
    pointers::{Guesser, has_any},
};
use crate::domain::{Parameter, Signature, Type};

/// The most calls that lead up to a state of a plain struct.
const MOST_CALLS: usize = 70;

/// The opaque type that a function takes or returns.
pub fn handle_of(signature: &Signature) -> Option<&Type> {
    let types = signature.parameters.iter().map(|each| &each.of).chain([&signature.returns]);
    types.map(Type::innermost).find(|of| matches!(of, Type::Opaque(_)))
}

fn handles<'a>(signature: &'a Signature, handle: &Type) -> Vec<&'a Parameter> {
    signature.parameters.iter().filter(|each| each.of.innermost() == handle).collect()
}

fn makes(signature: &Signature, handle: &Type) -> bool {
    let is_named_so = has_any(&signature.name, STARTS);
    match handles(signature, handle)[..] {
        [] => signature.returns.innermost() == handle && matches!(handle, Type::Opaque(_)),
        [only] => (only.stores_handle() || has_state(&only.of)) && is_named_so,
        _ => false,
    }
}

/// Whether it points to a board, a stack or the like, of which only some states make sense.
fn has_state(of: &Type) -> bool {
    matches!(of.target(), Some(own @ Type::Struct { fields, .. })
        if !own.holds_pointer() && fields.len() > 1 && fields.iter().any(|(_, of)| matches!(of, Type::Array(..)) && !of.is_chars()))
}

/// Whether a struct seems opaque although nothing makes one, so that students must be given its fields.
pub fn lacks_constructor(all: &[Signature]) -> bool {
    all.iter().filter_map(handle_of).any(|handle| !all.iter().any(|other| makes(other, handle)))
}

pub struct Sequences<'a> {
    own: &'a Signature,
    handle: &'a Type,
    constructor: &'a Signature,
    /// Those that take one handle, and leave it usable.
    others: Vec<&'a Signature>,
    guesser: Guesser<'a>,
}

impl<'a> Sequences<'a> {
    /// `None` unless the function has to do with an opaque type that can be made, or with a struct that another starts off.
    pub fn of(guesser: Guesser<'a>) -> Option<Self> {
        let (own, all) = (guesser.signature, guesser.model.functions);
        let plain = own
            .parameters
            .iter()
            .filter(|each| has_state(&each.of))
            .exactly_one()
            .ok()
            .map(|each| each.of.innermost());
        let handle = handle_of(own).or(plain)?;
        let starts_afresh = |signature: &Signature| {
            let usage = |each: &Parameter| Guesser { signature, ..guesser }.usage(&each.name);
            handle_of(signature).is_some()
                || handles(signature, handle).into_iter().all(|each| usage(each).starts_with_a_store())
        };
        let constructor = all
            .iter()
            .filter(|other| makes(other, handle) && starts_afresh(other))
            .min_by_key(|other| other.parameters.len())?;
        let mut sequences = Self { own, handle, constructor, others: Vec::new(), guesser };
        sequences.others = all
            .iter()
            .filter(|other| {
                handles(other, handle).len() == 1 && !sequences.destroys(other) && !sequences.makes(other)
            })
            .collect();
        (!sequences.is_plain() || constructor.name != own.name && !sequences.changers().is_empty())
            .then_some(sequences)
    }

    /// Of several functions that are named as if they started a plain struct off, such as `openAccount`, only one does.
    fn makes(&self, signature: &Signature) -> bool {
        if self.is_plain() { signature.name == self.constructor.name } else { makes(signature, self.handle) }
    }

    fn is_plain(&self) -> bool {
        !matches!(self.handle, Type::Opaque(_))
    }

    fn destroys(&self, signature: &Signature) -> bool {
        let guesser = Guesser { signature, ..self.guesser };
        let is_freed =
            |each: &&Parameter| guesser.frees(&each.name) || has_any(&signature.name, &["free", "destroy"]);
        signature.returns == Type::Void
            && matches!(&handles(signature, self.handle)[..], [only] if is_freed(only) && signature.parameters.len() == 1)
    }

    fn changes(&self, signature: &Signature) -> bool {
        let source = self.guesser.model.source;
        let bodies = source.reach(&signature.name).into_iter().filter_map(|name| source.function(name));
        // An assignment to something that starts with a pointer's field, as in `q->items[n] = 1` or `--q->size`.
        let is_store = |at: usize| {
            let start = (0..at)
                .rfind(|before| matches!(source.at(*before), ";" | "{" | "}" | "=" | "(" | ")"))
                .unwrap_or(0);
            matches!(source.at(at), "=" | "+=" | "-=" | "++" | "--")
                && (start..at).any(|before| source.at(before) == "->")
                || matches!(source.at(at), "++" | "--") && source.at(at + 2) == "->"
        };
        handles(signature, self.handle).iter().any(|each| !each.of.declare("").starts_with("const "))
            && bodies.flat_map(|function| function.tokens.clone()).any(is_store)
    }

    fn shows(&self, signature: &Signature) -> bool {
        let has_output = signature.parameters.iter().any(|each| {
            each.of.target().is_some_and(|to| to.innermost() != self.handle && *to != Type::Char)
        });
        signature.returns != Type::Void && signature.returns.innermost() != self.handle
            || has_output
            || self.guesser.model.source.calls(&signature.name, "printf")
    }

    /// Whether the function's own call has something to compare.
    pub fn has_answer(&self) -> bool {
        self.shows(self.own)
    }

    /// The variable for each of its own handles.
    fn names(&self) -> Vec<String> {
        match &handles(self.own, self.handle)[..] {
            _ if self.makes(self.own) => Vec::new(),
            _ if self.is_plain() => {
                handles(self.constructor, self.handle).iter().map(|each| each.name.clone()).collect()
            }
            [only] => vec![only.name.clone()],
            several => (1..=several.len()).map(|number| format!("handle{number}")).collect(),
        }
    }

    /// The inputs of a call on these variables.
    fn inputs_of(&self, signature: &Signature, variables: &[String]) -> Vec<Guess> {
        let mut variables = variables.iter().filter(|_| self.is_plain() || !makes(signature, self.handle));
        // Few values, so that a key is often one that is there already.
        let range =
            if self.is_plain() { self.guesser.range.into() } else { self.guesser.range.replace("100", "9") };
        let limits = if signature.name == self.own.name { self.guesser.limits } else { &[] };
        let guesses = inputs(Guesser { signature, range: &range, limits, ..self.guesser });
        let guess = |(guess, each): (Guess, &Parameter)| match (each.of.innermost() == self.handle)
            .then(|| variables.next())
            .flatten()
        {
            Some(variable) => (*variable != each.name).then(|| Guess::new(&each.name, variable)),
            None if self.makes(signature) && guess.input == range => Some(Guess::new(&each.name, "1..9")),
            None => {
                let input = guess
                    .input
                    .replace("length: 0..20, alphabet: \"a-eA-E0-2 \"", "length: 1..2, alphabet: a-c");
                Some(Guess { input, ..guess })
            }
        };
        guesses.into_iter().zip(&signature.parameters).filter_map(guess).collect()
    }

    pub fn inputs(&self) -> Vec<Guess> {
        self.inputs_of(self.own, &self.names())
    }

    fn call(&self, signature: &Signature, variable: &str) -> String {
        let inputs = self.inputs_of(signature, &[variable.into()]);
        let inputs = if inputs.is_empty() {
            String::new()
        } else {
            format!(", inputs: {{ {} }}", inputs.iter().map(Guess::entry).join(", "))
        };
        let returns = if !self.is_plain()
            && (signature.returns.innermost() == self.handle || makes(signature, self.handle))
        {
            format!(", returns: {variable}")
        } else {
            String::new()
        };
        format!("{{ call: {}{inputs}{returns} }}", signature.name)
    }

    /// One step that chooses among these functions.
    fn any(&self, functions: Vec<&Signature>, variable: &str, times: &str) -> Vec<String> {
        let calls = functions.iter().map(|signature| format!("    - {}", self.call(signature, variable)));
        let times = (!times.is_empty()).then(|| format!("  times: {times}"));
        ["- any:".into()].into_iter().chain(calls).chain(times).filter(|_| !functions.is_empty()).collect()
    }

    /// One that is given a value probably adds it. It is listed twice, so that there is usually something inside.
    fn changers(&self) -> Vec<&Signature> {
        let changers = self.others.iter().filter(|other| self.changes(other));
        let adds = |other: &Signature| {
            other
                .parameters
                .iter()
                .any(|each| each.of.innermost() != self.handle && !each.of.declare("").contains("int *"))
        };
        let all_add = changers.clone().all(|other| adds(other));
        changers
            .flat_map(|other| std::iter::repeat_n(*other, 1 + usize::from(adds(other) && !all_add)))
            .collect()
    }

    pub fn before(&self) -> Vec<String> {
        // Enough to fill its largest array.
        let room = self
            .handle
            .members()
            .into_iter()
            .flatten()
            .map(|(_, of)| of.width() / of.innermost().width().max(1))
            .max();
        let times =
            room.map_or("0..24".into(), |room| format!("[0..8, 0..{}]", (4 * room).clamp(12, MOST_CALLS)));
        let steps = |name: &String| {
            [
                vec![format!("- {}", self.call(self.constructor, name))],
                self.any(self.changers(), name, &times),
            ]
            .concat()
        };
        self.names().iter().flat_map(steps).collect()
    }

    /// Empty for a function that leaves no handle changed or new.
    pub fn after(&self) -> Vec<String> {
        let variable = match self.names().first() {
            _ if self.is_plain() => return Vec::new(),
            _ if self.own.returns.innermost() == self.handle || makes(self.own, self.handle) => {
                "result".into()
            }
            Some(name) if self.changes(self.own) && !self.destroys(self.own) => name.clone(),
            _ => return Vec::new(),
        };
        let observers = self.others.iter().copied().filter(|other| self.shows(other)).collect_vec();
        [self.any(self.changers(), &variable, "0..6"), self.any(observers, &variable, "")].concat()
    }
}
