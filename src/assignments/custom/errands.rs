//! The C that must run in the middle of a draw: a builder, or the calls whose results a later input names.
//!
//! A draw that needs such a run gives up and says which. Many are then run in one worker, and drawn again.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::{
    answers::key,
    choices::FIRST,
    copier::{Copier, Junk},
    expression::{DrawError, invalid},
    generate::Generator,
    helpers::{CHOICES, CHOSEN, Helpers, MAX_CHOICES},
    oracle::{Asking, Behaviour, Oracle},
    values::Drawer,
};
use crate::{
    domain::{Call, Cause, Interface, Length, Scenario, Type, Value, Variable, World},
    rubric::SetUp,
};

#[derive(Debug)]
pub struct Errand {
    scenario: Scenario,
    /// Otherwise its calls are the model's.
    is_builder: bool,
}

pub struct Errands<'a> {
    pub helpers: Option<&'a Helpers>,
    /// An error says what a builder did wrong, and is empty if these inputs just cannot be had.
    done: HashMap<blake3::Hash, Result<Behaviour, String>>,
}

impl Errand {
    fn key(&self) -> blake3::Hash {
        key(if self.is_builder { "builder" } else { "" }, &self.scenario)
    }
}

impl<'a> Errands<'a> {
    pub fn new(helpers: Option<&'a Helpers>) -> Self {
        Self { helpers, done: HashMap::new() }
    }

    pub fn run(&mut self, errands: &[Errand], model: (&Oracle, &Interface)) -> Result<()> {
        let builders = self.helpers.map(|helpers| (true, (&helpers.oracle, &helpers.interface)));
        for (is_builder, (oracle, interface)) in builders.into_iter().chain([(false, model)]) {
            let own = errands.iter().filter(|errand| errand.is_builder == is_builder).collect_vec();
            let scenarios = own.iter().map(|errand| &errand.scenario).collect_vec();
            for (errand, behaviour) in own.iter().zip(oracle.run(interface, &scenarios, Asking::WARY)?) {
                let is_mistake =
                    is_builder && behaviour.seen.stop.is_some_and(|stop| stop.cause != Cause::Aborted);
                let flaw = oracle.flaw(&errand.scenario, &behaviour.seen);
                let outcome =
                    flaw.map_or(Ok(behaviour), |flaw| Err(if is_mistake { flaw } else { String::new() }));
                self.done.insert(errand.key(), outcome);
            }
        }
        Ok(())
    }

    /// Makes the calls on a copy of their scope. The last one's result is in what it returned, and in no variable.
    fn outcome(
        &self,
        (interface, is_builder): (&Interface, bool),
        drawer: &Drawer,
        calls: &[Call],
    ) -> Result<(Scenario, &Behaviour), DrawError> {
        let mut calls = calls.to_vec();
        calls.last_mut().into_iter().for_each(|last| last.result = None);
        let world = World { files: drawer.scope.files.clone(), ..World::default() };
        let (variables, heap) = drawer.scope.clone().used_by(&mut calls, interface);
        let scenario = Scenario { world, variables, heap, ..Scenario::new(drawer.names.size.clone(), calls) };
        let errand = Errand { scenario, is_builder };
        match self.done.get(&errand.key()) {
            None => Err(DrawError::Awaits(errand.into())),
            Some(Ok(behaviour)) => Ok((errand.scenario, behaviour)),
            Some(Err(flaw)) if flaw.is_empty() => Err(DrawError::Rejected),
            Some(Err(flaw)) => invalid(format!("its builder {flaw}")),
        }
    }
}

impl Generator<'_> {
    /// Lets the inputs that follow name what the calls so far have left in their variables.
    pub(super) fn read_state(&self, drawer: &mut Drawer) -> Result<(), DrawError> {
        let Some(last) = self.calls.last() else { return Ok(()) };
        let (scenario, behaviour) = self.errands.outcome((self.interface, false), drawer, &self.calls)?;
        let after = behaviour.after();
        for (name, id) in self.known.iter().filter_map(|(name, given)| Some((name, given.variable()?))) {
            let Variable { name: own, of, .. } = drawer.scope.variables[id.0].clone();
            let position = scenario.variables.iter().position(|variable| variable.name == own);
            let bytes = if last.result == Some(id) { after.last() } else { position.map(|at| &after[at]) };
            if let Some(bytes) = bytes.filter(|_| !of.holds_pointer()) {
                let value = Copier::new(&behaviour.seen, &drawer.names, Junk::IsUnset).copy(
                    &of,
                    bytes,
                    &mut drawer.scope,
                );
                drawer.bind(name, &of, &value.or_else(invalid)?);
            }
        }
        Ok(())
    }

    /// Runs a builder. What it leaves behind each pointer becomes an input of that parameter's name.
    pub(super) fn build(
        &mut self,
        drawer: &mut Drawer,
        builder: &str,
        step: &SetUp,
    ) -> Result<(), DrawError> {
        let found = self
            .errands
            .helpers
            .and_then(|helpers| Some((&helpers.interface, helpers.interface.position(builder)?)));
        let Some((interface, function)) = found else {
            return invalid(format!("there is no builder {builder}"));
        };
        let outer = drawer.scope.clone();
        let passed =
            self.known.iter().filter(|(_, given)| given.number().is_some() || self.is_as_made(given));
        let known = passed.map(|(name, given)| (name.clone(), given.clone())).collect();
        let mut own = Generator { interface, errands: self.errands, known, calls: Vec::new() };
        let choices = drawer
            .within(0, |drawer| drawer.choices.unbounded(MAX_CHOICES))
            .into_iter()
            .map(Value::Int)
            .collect();
        for (name, of, initial) in [
            (CHOICES, Type::Int.array(Length::Fixed(MAX_CHOICES)), Value::List(choices)),
            (CHOSEN, Type::Int, Value::Int(0)),
        ] {
            own.known.insert(
                name.into(),
                Value::Variable(drawer.scope.add(Variable { name: name.into(), of, initial })),
            );
        }
        drawer.within(1, |drawer| own.call(drawer, function, &step.inputs, None))?;
        let (scenario, behaviour) = self.errands.outcome((interface, true), drawer, &own.calls)?;
        drawer.scope = outer;
        self.known.extend(own.known.into_iter().filter(|(_, given)| given.number().is_some()));

        let (signature, after) = (&interface.functions[function], behaviour.after());
        let given = signature.parameters.iter().zip(scenario.observed_arguments());
        let variables = given
            .filter(|(parameter, _)| step.returns.as_ref() != Some(&parameter.name))
            .filter_map(|(parameter, given)| {
                let at = given.variable()?.0;
                Some((&*parameter.name, scenario.variables[at].of.clone(), &after[at]))
            });
        let returns = drawer.names.concrete(&signature.returns)?;
        let result = step.returns.as_deref().map(|name| (name, returns, &behaviour.seen.returned));
        let (mut chosen, mut made) = (0, Vec::new());
        let names = drawer.names.clone();
        let mut copier = Copier::new(&behaviour.seen, &names, Junk::IsUnset);
        // Other inputs may point into what an earlier builder has made.
        copier.settled = drawer.scope.heap.end();
        for (name, of, bytes) in variables.chain(result) {
            if name == CHOICES {
                made = bytes.as_chunks().0.iter().map(|choice| i32::from_ne_bytes(*choice)).collect();
                continue;
            }
            let value = copier
                .copy(&of, bytes, &mut drawer.scope)
                .or_else(|why| invalid(format!("{builder}'s `{name}` {why}")))?;
            match (name, value) {
                (CHOSEN, Value::Int(count)) => chosen = count as usize,

                (_, value) => self.take_in(drawer, name, of, value),
            }
        }
        if chosen > MAX_CHOICES {
            return invalid(format!("{builder} makes more than {MAX_CHOICES} choices"));
        }
        drawer.within(0, |drawer| {
            drawer.choices.record.lists.push((drawer.choices.path.clone(), 0));
            for (nth, distance) in made.into_iter().take(chosen).enumerate() {
                drawer.within(FIRST + nth, |drawer| drawer.choices.keep(distance.into()));
            }
        });
        Ok(())
    }

    /// Whether it is a variable that no call can have changed.
    fn is_as_made(&self, given: &Value) -> bool {
        given.variable().is_some_and(|id| {
            self.calls.iter().all(|call| call.result != Some(id) && !call.arguments.contains(given))
        })
    }

    fn take_in(&mut self, drawer: &mut Drawer, name: &str, of: Type, initial: Value) {
        drawer.names.inputs.insert(name.into());
        drawer.bind(name, &of, &initial);
        let scope = &mut drawer.scope;
        let earlier = self.known.get(name).filter(|known| self.is_as_made(known)).and_then(Value::variable);
        match earlier.filter(|id| scope.variables[id.0].of == of) {
            Some(id) => scope.variables[id.0].initial = initial,
            None => {
                let variable = scope.add(Variable { name: scope.unused(name), of, initial });
                self.known.insert(name.into(), Value::Variable(variable));
            }
        }
    }
}
