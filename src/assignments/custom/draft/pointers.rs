//! Guesses the inputs that are lists, trees, blocks and functions.

use itertools::Itertools;

use super::{
    Model, RANGES,
    inputs::{is_length, is_whole, value},
    numbers::Span,
};
use crate::{
    assignments::custom::{Dictionary, builder::data_type},
    domain::{Callback, Node, Parameter, Signature, Type, is_capacity},
};

#[derive(Clone, Copy)]
pub struct Guesser<'a> {
    pub signature: &'a Signature,
    /// One of [`RANGES`].
    pub range: &'a str,
    pub model: &'a Model<'a>,
    /// The ranges that trying the model has narrowed, by parameter.
    pub limits: &'a [(String, Span)],
}

pub fn has_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

fn is_end(name: &str) -> bool {
    has_any(name, &["tail", "last", "rear", "back"])
}

/// The node of the list or the tree that a parameter or a field is, or points to.
fn linked(of: &Type) -> Option<(&Type, Node)> {
    let to = of.target()?;
    let to = to.target().unwrap_or(to);
    Some((to, to.node()?))
}

/// Whether it points to numbers or the like, which a count must go with.
fn is_open_block(of: &Type) -> bool {
    of.target().is_some_and(|to| {
        !matches!(to, Type::Char | Type::Void | Type::Named(_) | Type::Opaque(_)) && !to.is_linked()
    })
}

/// The field that says how many of a struct's elements are in use.
fn count_field(fields: &[(String, Type)]) -> Option<&str> {
    let is_count = |name: &str| (is_length(name) || has_any(name, &["used"])) && !is_capacity(name);
    fields.iter().find(|(name, of)| is_whole(of) && is_count(name)).map(|(name, _)| &**name)
}

impl Guesser<'_> {
    /// 0 for the boldest range. A model that cannot take an empty list gets longer ones later.
    fn caution(&self) -> usize {
        RANGES.iter().position(|range| *range == self.range).unwrap_or(0)
    }

    pub fn dictionary(&self) -> Dictionary {
        Dictionary::of(self.model.source, &[&self.signature.name], &self.model.names())
    }

    /// Few enough that a list often has one twice.
    fn keys(&self, node: &Node) -> &'static str {
        (if node.is_tree() { ["-20..20", "0..30", "1..30"] } else { ["-9..9", "0..9", "1..9"] })
            [self.caution()]
    }

    /// Whether the function's own text has these tokens in a row.
    pub fn has_tokens(&self, wanted: &[&str]) -> bool {
        let tokens = self
            .model
            .source
            .function(&self.signature.name)
            .map(|function| function.tokens.clone())
            .unwrap_or_default();
        tokens
            .into_iter()
            .any(|at| wanted.iter().zip(at..).all(|(word, at)| self.model.source.at(at) == *word))
    }

    pub fn frees(&self, name: &str) -> bool {
        ["free", "realloc"]
            .iter()
            .any(|word| [")", ","].iter().any(|end| self.has_tokens(&[word, "(", name, end])))
    }

    /// `None` if the parameter is of no kind that is known here. `length` is the parameter that may be its length.
    pub fn input(&self, at: usize, length: Option<&str>) -> Option<String> {
        let (parameters, range) = (&self.signature.parameters, self.range);
        let Parameter { name, of, .. } = &parameters[at];
        let whole = parameters
            .iter()
            .find_map(|each| Some((&each.name, linked(&each.of)?)))
            .filter(|(whole, _)| *whole != name);
        Some(match (of, of.target(), whole) {
            (Type::Callback(callback), ..) => callbacks(callback, name).into(),
            (Type::Variadic, ..) => {
                let word = if self.has_tokens(&[",", "double", ")"]) { "double" } else { "int" };
                format!("{{ type: {word}, length: {}, each: {range} }}", length?)
            }
            _ if parameters.last()?.of == Type::Variadic && length == Some(name) => "1..6".into(),
            _ if self.is_element_size(at) => "sizeof(int)".into(),
            (_, Some(Type::Void), _) if length.is_some() && !has_any(name, &["key", "value", "item"]) => {
                format!("{{ type: int, length: {}, each: {range} }}", length?)
            }
            (_, Some(Type::Void), _) => value(of, range),
            (_, Some(to), Some((whole, _)))
                if to.is_linked() && has_any(name, &["node", "target", "prev", "pos", "after"]) =>
            {
                format!("{{ into: {whole} }}")
            }
            (_, Some(to), _) if let Some(owner) = self.owner_of(to) => format!("{{ into: {owner} }}"),
            // From any node, its links lead to all the others.
            _ if let Some((node_type, node)) = linked(of)
                && node.back.is_some()
                && ["node", "n"].contains(&&**name) =>
            {
                self.list(node_type, &node).replacen("{ length: 0", "{ length: 1", 1).replacen(
                    "{ ",
                    "{ at: any, ",
                    1,
                )
            }
            _ if let Some((node_type, node)) = linked(of) => self.list(node_type, &node),
            (_, Some(Type::Struct { .. }), _)
                if has_any(&self.signature.name, &["init"]) && of.innermost().holds_pointer() =>
            {
                "out".into()
            }
            (_, Some(Type::Struct { fields, .. }), _)
                if of.innermost().holds_pointer() && length.is_none() =>
            {
                self.container(fields)
            }
            (Type::Struct { fields, .. }, ..) if of.holds_pointer() => self.container(fields),
            (_, Some(Type::Pointer(to)), _) => {
                let lengths = parameters
                    .iter()
                    .filter(|each| is_whole(&each.of) && is_length(&each.name))
                    .collect_vec();
                match (to.unqualified(), &lengths[..]) {
                    (Type::Char, [count, ..]) => {
                        format!("{{ length: {}, each: {} }}", count.name, value(of.target()?, range))
                    }
                    (_, [rows, others @ ..]) if self.has_tokens(&[name, "["]) => {
                        let columns = others.first().unwrap_or(rows);
                        format!(
                            "{{ length: {}, each: {{ length: {}, each: {} }} }}",
                            rows.name,
                            columns.name,
                            value(to, range)
                        )
                    }
                    _ => "out".into(),
                }
            }
            (_, None, Some((whole, _)))
                if is_whole(of)
                    && (has_any(name, &["index", "pos"]) || ["i", "k", "n"].contains(&&**name)) =>
            {
                format!(
                    "{}..len({whole}){}",
                    usize::from(self.caution() == 2),
                    if self.caution() == 1 { " - 1" } else { "" }
                )
            }
            (.., Some((whole, (node_type, node))))
                if data_type(node_type, &node).declare("") == of.declare("") && !of.holds_pointer() =>
            {
                format!("[{}, {{ pick: {whole} }}]", value(of, self.keys(&node)))
            }
            (_, None, Some((_, (_, node)))) => value(of, self.keys(&node)),
            (_, Some(Type::Char), Some(_)) => "{ length: 1..2, alphabet: a-c }".into(),
            _ => return None,
        })
    }

    /// The field of another parameter that holds a list or a tree of such nodes, such as `list.head`.
    fn owner_of(&self, node: &Type) -> Option<String> {
        self.signature.parameters.iter().find_map(|each| {
            let Type::Struct { fields, .. } = Some(each.of.innermost()).filter(|of| !of.is_linked())? else {
                return None;
            };
            let holds =
                |of: &Type| node.is_linked() && of.target().and_then(Type::struct_name) == node.struct_name();
            fields
                .iter()
                .find(|(name, of)| holds(of) && !is_end(name))
                .map(|(name, _)| format!("{}.{name}", each.name))
        })
    }

    fn list(&self, of: &Type, node: &Node) -> String {
        let (name, data) = (self.signature.name.to_lowercase(), data_type(of, node));
        let each = value(&data, self.keys(node))
            .replace("length: 1..6, alphabet: a-e", "length: 1..2, alphabet: a-c");
        let first_field = if let Type::Struct { fields, .. } = &data {
            fields.first().map(|(name, _)| &**name)
        } else {
            None
        };
        let more = match () {
            () if node.is_tree() => ", distinct: true".into(),
            () if has_any(self.model.source.text(), &["circular"]) => ", links: circular".into(),
            () if has_any(&name, &["sorted", "merge", "order"])
                && !name.starts_with("is")
                && !name.contains("mergesort") =>
            {
                format!(", sorted: {}", first_field.unwrap_or("true"))
            }
            () => String::new(),
        };
        format!(
            "{{ length: {}..{}, each: {each}{more} }}",
            self.caution(),
            if node.is_tree() { 10 } else { 8 }
        )
    }

    /// A struct that owns a list or an array, and may keep its end, its length and its capacity.
    fn container(&self, fields: &[(String, Type)]) -> String {
        let (range, count) = (self.range, count_field(fields));
        let list =
            fields.iter().find(|(name, of)| linked(of).is_some() && !is_end(name)).map(|(name, _)| name);
        let capacity =
            fields.iter().find(|(name, of)| is_whole(of) && is_capacity(name)).map(|(name, _)| name);
        let sides = fields
            .iter()
            .filter(|(name, _)| has_any(name, &["row", "col", "width", "height"]))
            .map(|(name, _)| name)
            .collect_vec();
        let field = |(name, of): &(String, Type)| {
            let input = match (linked(of), list, count, of.target()) {
                (Some(_), Some(list), ..) if list != name && is_end(name) => {
                    format!("{{ into: {list}, at: last }}")
                }
                (Some((node_type, node)), ..) => self.list(node_type, &node),
                (_, Some(list), Some(count), _) if count == name => format!("len({list})"),
                _ if is_whole(of) && sides.contains(&name) => "1..4".into(),
                (_, _, Some(count), _) if count == name => format!("{}..8", self.caution()),
                (_, _, Some(count), _) if capacity == Some(name) => {
                    format!("\"{count} + !{count}..{count} + 2\"")
                }
                (.., Some(Type::Pointer(to))) if let [rows, columns] = sides[..] => {
                    format!("{{ length: {rows}, each: {{ length: {columns}, each: {} }} }}", value(to, range))
                }
                (.., Some(to)) if let [rows, columns] = sides[..] => {
                    format!("{{ length: {rows} * {columns}, each: {} }}", value(to, range))
                }
                (_, _, Some(count), Some(to)) if is_open_block(of) => {
                    let room = capacity.map(|capacity| format!(", capacity: {capacity}")).unwrap_or_default();
                    format!("{{ length: {count}, each: {}{room} }}", value(to, range))
                }
                _ => value(of, range),
            };
            format!("{name}: {input}")
        };
        format!("{{ fields: {{ {} }} }}", fields.iter().map(field).join(", "))
    }

    /// Whether it is the size of what a `void *` points to. A count comes before it, as in `qsort`.
    pub fn is_element_size(&self, at: usize) -> bool {
        let Parameter { name, of, .. } = &self.signature.parameters[at];
        let is_generic = self.signature.parameters.iter().any(|each| each.of.target() == Some(&Type::Void));
        let is_last =
            self.signature.parameters[at + 1..].iter().all(|later| !has_any(&later.name, &["size", "width"]));
        is_generic && is_whole(of) && has_any(name, &["size", "width"]) && is_last
    }

    pub fn on_heap_if_freed(&self, parameter: &Parameter, input: String) -> String {
        let is_plain = parameter.is_by_address()
            && !parameter.of.innermost().holds_pointer()
            && !matches!(parameter.of.innermost(), Type::Opaque(_));
        match input.strip_suffix(" }").filter(|_| is_plain && self.frees(&parameter.name)) {
            Some(start) => format!("{start}, heap: true }}"),
            None => input,
        }
    }

    /// The keys that keep a comparison to what a handout can fix.
    pub fn comparing(&self) -> Vec<String> {
        let Signature { name, returns, parameters } = self.signature;
        let mut limits = self.counted_arrays();
        for (own, of) in parameters.iter().map(|each| (&*each.name, &each.of)).chain([("result", returns)]) {
            if let Type::Struct { fields, .. } = of.target().unwrap_or(of)
                && let Some(count) =
                    count_field(fields).filter(|count| !has_any(count, &["row", "col", "width", "height"]))
            {
                let blocks = fields.iter().filter(|(_, of)| is_open_block(of));
                limits.extend(blocks.map(|(field, _)| format!("{own}.{field}: {own}.{count}")));
            }
        }
        for Parameter { name, of, .. } in parameters.iter().filter(|each| matches!(each.of, Type::Pointer(_)))
        {
            limits.extend(self.used_parts(name, of.innermost()));
        }
        let outputs = parameters.iter().filter(|each| matches!(&each.of, Type::Pointer(to) if is_whole(to)));
        let count = outputs
            .filter(|each| self.has_tokens(&["*", &each.name, "="]))
            .max_by_key(|each| is_length(&each.name));
        limits
            .extend(count.filter(|_| is_open_block(returns)).map(|count| format!("result: {}", count.name)));
        // A node with two children may give its place to either neighbour.
        let is_removal = has_any(name, &["remove", "delete"])
            && parameters.iter().any(|each| linked(&each.of).is_some_and(|(_, node)| node.is_tree()));
        let limits = (!limits.is_empty()).then(|| format!("up_to: {{ {} }}", limits.join(", ")));
        // Only the sign of what `strcmp` returns is fixed.
        let is_ordering = has_any(name, &["cmp", "compare"])
            && is_whole(returns)
            && !self.has_tokens(&["return", "-", "1"])
            && !self.says("-1");
        let compare = [(is_removal, "in-order"), (is_ordering, "sign")].into_iter().find(|(holds, _)| *holds);
        limits.into_iter().chain(compare.map(|(_, aspect)| format!("compare: [{aspect}]"))).collect()
    }

    /// `up_to` for the one array of a struct that counts how much of it is in use.
    fn used_parts(&self, name: &str, of: &Type) -> Option<String> {
        let Type::Struct { fields, .. } = of else { return None };
        let (array, _) = fields
            .iter()
            .filter(|(_, of)| matches!(of, Type::Array(..)) && !of.is_chars())
            .exactly_one()
            .ok()?;
        let count =
            fields.iter().find(|(field, _)| field == "top").map(|(top, _)| &**top).or(count_field(fields))?;
        let source = self.model.source;
        let starts_below = source.bodies().any(|at| {
            source.spell(at..(at + 4).min(source.tokens().len())).replace(' ', "") == format!("{count}=-1")
        });
        let is_ring = fields
            .iter()
            .any(|(field, _)| has_any(field, &["head", "front", "first", "start", "row", "width"]));
        (!is_ring && !self.usage(name).is_indexed())
            .then(|| format!("{name}.{array}: {name}.{count}{}", if starts_below { " + 1" } else { "" }))
    }

    /// Whether leaking is worth a rule. A function that only frees is judged by that anyway.
    pub fn may_leak(&self) -> bool {
        let calls =
            |names: &[&str]| names.iter().any(|word| self.model.source.calls(&self.signature.name, word));
        let Signature { returns, parameters, .. } = self.signature;
        let only_frees = *returns == Type::Void
            && matches!(&parameters[..], [only] if only.of.depth() == 1)
            && !calls(&["malloc", "calloc", "realloc", "printf"])
            && (self.frees(&parameters[0].name)
                || has_any(&self.signature.name, &["free", "destroy"])
                    && matches!(parameters[0].of.innermost(), own if own.is_linked() || matches!(own, Type::Opaque(_))));
        // Students often join two lists behind a spare node.
        let joins = parameters.iter().filter(|each| linked(&each.of).is_some()).count() > 1;
        calls(&["malloc", "calloc", "realloc", "strdup", "strndup", "free"]) && !only_frees
            || joins
            || self.relinks()
    }

    /// Whether it rearranges the nodes that it is given. A student may copy them instead, and lose the old ones.
    fn relinks(&self) -> bool {
        let source = self.model.source;
        let nodes = self.signature.parameters.iter().filter_map(|each| linked(&each.of));
        let link_names = |(of, node): (&Type, Node)| match of {
            Type::Struct { fields, .. } => node.onward.iter().map(|at| fields[*at].0.clone()).collect(),
            _ => Vec::new(),
        };
        let links: Vec<_> = nodes.flat_map(link_names).collect();
        let reached = source.reach(&self.signature.name).into_iter().filter_map(|name| source.function(name));
        let mut body = reached.flat_map(|function| function.body..function.tokens.end);
        body.any(|at| {
            source.at(at) == "->"
                && links.iter().any(|link| link == source.at(at + 1))
                && source.at(at + 2) == "="
        })
    }
}

fn callbacks(Callback { returns, parameters, .. }: &Callback, name: &str) -> &'static str {
    match (&parameters[..], returns) {
        ([Type::Pointer(_), _], _) => "[compare_ints, compare_ints_descending]",
        ([_, _], Type::Bool) => "is_less",
        ([_, _], _) if has_any(name, &["cmp", "comp", "order"]) => "[ascending, descending]",
        ([_, _], _) => "[add, subtract, larger]",
        (_, Type::Void) => "print",
        (_, Type::Bool) => "[is_even, is_positive]",
        _ if has_any(name, &["pred", "test", "keep", "cond", "match"]) => "[is_even, is_positive]",
        _ => "[is_even, is_positive, twice]",
    }
}
