//! C that builds a scenario's lists, trees and blocks, and that prints them afterwards.

use itertools::Itertools;

use super::{literal::literal_with, showing, statements::Printer};
use crate::domain::{Block, Length, Type, Value};

impl Printer<'_> {
    /// Those of an earlier call have the same names, in a scope of their own.
    fn blocks(&self) -> impl Iterator<Item = (String, &Block)> {
        let all = self.driver.heap.iter().flat_map(|heap| &heap.blocks);
        all.enumerate().map(|(nth, block)| (format!("block{}", nth + 1), block))
    }

    /// A value, in which each pointer is an expression of the blocks and the variables.
    pub(super) fn in_c(self, of: &Type, value: &Value) -> String {
        let pointer = |address: u64| {
            let starts = self.driver.heap.iter().flat_map(|heap| &heap.addresses);
            let variables = self
                .driver
                .variables
                .iter()
                .zip(starts)
                .map(|(each, start)| (super::statements::address(each), *start));
            let all = self.blocks().map(|(name, block)| (name, block.address)).chain(variables);
            match all.filter(|(_, start)| *start <= address).max_by_key(|(_, start)| *start) {
                Some((name, start)) if start == address => name,
                Some((name, start)) => format!("(void *)((char *){name} + {})", address - start),
                None => "NULL".into(),
            }
        };
        literal_with(of, value, &pointer)
    }

    pub(super) fn allocations(self) -> Vec<String> {
        let allocation = |(name, block): (String, &Block)| match &block.of {
            Type::Array(element, Length::Fixed(count)) => {
                format!(
                    "{} = malloc({count} * sizeof *{name});",
                    (**element).clone().pointer().declare(&name)
                )
            }
            of => format!("{} = malloc(sizeof *{name});", of.clone().pointer().declare(&name)),
        };
        self.blocks().map(allocation).collect()
    }

    pub(super) fn contents(self) -> Vec<String> {
        let filling = |(name, block): (String, &Block)| {
            let of = self.interface.struct_at(&block.of, &self.driver.size);
            let (value, written) = (self.in_c(of, &block.value), of.declare(""));
            match of {
                _ if block.value.sets_nothing() => {
                    format!("memset({name}, {:#X}, {}); /* not set yet */", self.driver.junk, of.width())
                }
                _ if matches!(block.value, Value::Text(_)) => format!("strcpy({name}, {value});"),
                Type::Array(..) => format!("memcpy({name}, ({written}){value}, sizeof({written}));"),
                Type::Struct { .. } => format!("*{name} = ({written}){value};"),
                _ => format!("*{name} = {value};"),
            }
        };
        self.blocks().map(filling).collect()
    }

    /// The functions that are passed, and one that prints each struct behind a pointer in `shown`.
    pub(super) fn helpers(self, shown: &[&Type]) -> String {
        let parameters = self.interface.functions.iter().flat_map(|each| &each.parameters);
        let is_used = |name: &str| self.calls().iter().any(|line| line.contains(name));
        let callbacks =
            parameters.filter_map(|each| if let Type::Callback(own) = &each.of { Some(own) } else { None });
        let choices =
            callbacks.flat_map(|callback| callback.choices.iter().map(move |choice| (callback, choice)));
        let used = choices.filter(|(_, (name, _))| is_used(name)).unique_by(|(_, (name, _))| name);
        let definitions = used.map(|(callback, (name, expression))| {
            callback.definition(&callback_name(name), expression) + "\n\n"
        });

        let pointed_to = shown
            .iter()
            .filter(|of| of.holds_pointer())
            .map(|of| self.interface.struct_at(of.innermost(), &self.driver.size));
        let structs =
            pointed_to.flat_map(Type::structs_reached).unique_by(|of| of.struct_name()).collect_vec();
        let prototypes = structs.iter().map(|of| format!("{};\n", showing::header(of)));
        let printers = structs.iter().map(|of| showing::function(of));
        definitions.chain(prototypes).chain(printers).collect()
    }
}

/// The student may have a function of the plain name.
pub(super) fn callback_name(name: &str) -> String {
    format!("callback_{name}")
}
