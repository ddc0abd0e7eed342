//! Guesses the calls that come first, for a function that keeps something in a global or `static` variable.

use itertools::Itertools;

use super::{
    arrays::STARTS,
    inputs::{Guess, inputs},
    pointers::{Guesser, has_any},
};
use crate::domain::Signature;

impl Guesser<'_> {
    /// The functions that change a variable of the model's own which this one uses. It may be one of them.
    fn writers(&self) -> Vec<&Signature> {
        let (source, own) = (self.model.source, &self.signature.name);
        let variables =
            source.own_names().map(|(name, _)| name).filter(|name| source.function(name).is_none());
        let used = variables.filter(|name| self.signature.parameters.iter().all(|each| each.name != *name));
        let used =
            used.filter(|name| source.mentions_in(&source.reach(own), name).next().is_some()).collect_vec();
        let has_static = self
            .tokens()
            .any(|at| source.at(at) == "static" && source.at(at + 1) != "const" && source.at(at + 3) != "[");
        let writes = |other: &&Signature| {
            has_static && other.name == *own
                || used.iter().any(|name| source.is_changed_in(&source.reach(&other.name), name))
        };
        self.model.functions.iter().filter(writes).collect()
    }

    /// The lines of its `before`. There are none if it keeps nothing.
    pub fn earlier_calls(&self) -> Vec<String> {
        let call = |signature: &Signature| {
            let guesses =
                inputs(Guesser { signature, limits: &[], ..*self }).iter().map(Guess::entry).join(", ");
            let inputs = if guesses.is_empty() { guesses } else { format!(", inputs: {{ {guesses} }}") };
            format!("{{ call: {}{inputs} }}", signature.name)
        };
        let writers = self.writers();
        let start = writers.iter().find(|each| has_any(&each.name, STARTS) && each.parameters.is_empty());
        // Twice as often if it is given something, so that there is usually something stored.
        let choices = writers.iter().flat_map(|each| {
            std::iter::repeat_n(each, 1 + usize::from(!each.parameters.is_empty() && writers.len() > 1))
        });
        let any = ["- any:".into()]
            .into_iter()
            .chain(choices.map(|each| format!("    - {}", call(each))))
            .chain(["  times: [0..4, 0..24]".into()]);
        start
            .map(|first| format!("- {}", call(first)))
            .into_iter()
            .chain(any)
            .filter(|_| !writers.is_empty())
            .collect()
    }
}
