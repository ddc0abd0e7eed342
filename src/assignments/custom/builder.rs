//! Lays out the blocks that a scenario's pointers lead to.

use std::collections::{BTreeMap, HashMap};

use super::{
    expression::{DrawError, invalid},
    values::order,
};
use crate::{
    domain::{Block, FIRST_BLOCK, Layout, Node, Type, Value, room_for},
    repro::literal,
    rubric::{Links, Shape},
};

const MAX_BLOCKS: usize = 20_000;

#[derive(Clone, Default)]
pub struct Builder {
    used: u64,
    pub blocks: BTreeMap<u64, Block>,
    /// What an expression sees behind a pointer: a string, the elements, or a list's or a tree's data.
    contents: HashMap<u64, Value>,
    /// By the first node's address, those of all the nodes in the order of their data.
    nodes: HashMap<u64, Vec<u64>>,
}

/// By position among the nodes: those that one leads on to, and the one that leads to it.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    onward: [Option<usize>; 2],
    back: Option<usize>,
}

/// What a node holds besides its links: its one other field, or a struct of them all.
pub fn data_type(of: &Type, node: &Node) -> Type {
    let Type::Struct { name, fields, .. } = of else { return Type::Void };
    match node.data.iter().map(|at| fields[*at].clone()).collect::<Vec<_>>() {
        mut only if only.len() == 1 => only.remove(0).1,
        fields => Type::Struct { name: name.clone(), fields, layout: Layout::default() },
    }
}

impl Builder {
    pub fn end(&self) -> u64 {
        FIRST_BLOCK + self.used
    }

    pub fn reserve(&mut self, bytes: usize) -> u64 {
        let address = self.end();
        self.used += room_for(bytes as u64);
        address
    }

    /// The value with each pointer replaced by what it leads to.
    pub fn plain(&self, value: &Value) -> Value {
        match value {
            Value::Address(address) => self.contents.get(address).unwrap_or(value).clone(),
            Value::List(values) if !self.blocks.is_empty() => {
                Value::List(values.iter().map(|each| self.plain(each)).collect())
            }
            other => other.clone(),
        }
    }

    pub fn nodes_from(&self, address: u64) -> Option<&[u64]> {
        self.nodes.get(&address).map(Vec::as_slice)
    }

    /// Returns a pointer to it.
    pub fn block(&mut self, of: &Type, value: Value) -> Result<Value, DrawError> {
        let address = self.reserve(of.width());
        self.contents.insert(address, self.plain(&value));
        self.put(address, of, value)?;
        Ok(Value::Address(address))
    }

    /// At an address that has been reserved.
    pub fn put(&mut self, address: u64, of: &Type, value: Value) -> Result<(), DrawError> {
        if !of.fits(&value) {
            return invalid(format!("{} does not fit in {}", literal(of, &value), of.declare("")));
        } else if self.blocks.len() == MAX_BLOCKS {
            return invalid(format!("a scenario has at most {MAX_BLOCKS} blocks"));
        }
        let of = of.struct_name().map_or_else(|| of.clone(), |name| Type::Named(name.clone()));
        self.blocks.insert(address, Block { address, of, value });
        Ok(())
    }

    /// A list or a tree with this `data`. Returns a pointer to its first node or its root.
    pub fn linked(
        &mut self,
        of: &Type,
        node: &Node,
        mut data: Vec<Value>,
        shape: Option<&Shape>,
    ) -> Result<Value, DrawError> {
        let links = shape.and_then(|shape| shape.links);
        let neighbours = match (node.is_tree(), links) {
            (false, None | Some(Links::Circular)) => chain(data.len(), links.is_some()),
            (true, None | Some(Links::SearchTree)) => {
                let keys =
                    self.keys(&data_type(of, node), &data, shape.and_then(|shape| shape.key.as_deref()))?;
                tree(keys.len(), |new, old, _| order(&keys[new], &keys[old]).is_ge())
            }
            // The data decides the shape, so that it shrinks with them.
            (true, Some(Links::AnyTree)) => {
                let hash = |(nth, each)| blake3::hash(format!("{nth} {:?}", self.plain(each)).as_bytes());
                let paths: Vec<_> = data.iter().enumerate().map(hash).collect();
                tree(data.len(), |new, _, depth| paths[new].as_bytes()[depth % blake3::OUT_LEN] % 2 == 1)
            }
            (true, Some(Links::Levels)) => levels(&mut data),
            _ => {
                return invalid(
                    "`links` is `circular` for a list, and `search-tree`, `any-tree` or `levels` for a tree",
                );
            }
        };
        let addresses: Vec<_> = data.iter().map(|_| self.reserve(of.width())).collect();
        let Some(first) = addresses.first().copied() else { return Ok(Value::Null) };
        self.contents.insert(first, Value::List(data.iter().map(|each| self.plain(each)).collect()));
        let pointer = |to: Option<usize>| to.map_or(Value::Null, |at| Value::Address(addresses[at]));
        for ((own, Neighbours { onward, back }), address) in data.into_iter().zip(neighbours).zip(&addresses)
        {
            let own = match own {
                Value::List(several) if node.data.len() != 1 => several,
                one => vec![one],
            };
            let links = node
                .onward
                .iter()
                .zip(onward)
                .chain(node.back.iter().zip([back]))
                .map(|(at, to)| (at, pointer(to)));
            let mut fields = vec![Value::Unset; of.members().map_or(0, |all| all.len())];
            node.data.iter().zip(own).chain(links).for_each(|(at, value)| fields[*at] = value);
            self.put(*address, of, Value::List(fields))?;
        }
        self.nodes.insert(first, addresses);
        Ok(Value::Address(first))
    }

    fn keys(&self, of: &Type, data: &[Value], named: Option<&str>) -> Result<Vec<Value>, DrawError> {
        let field = match (of, named) {
            (Type::Struct { name, .. }, Some(named)) => match of.field(named) {
                Some((position, _)) => position,
                None => return invalid(format!("a {name} has no field `{named}`")),
            },
            _ => 0,
        };
        let key = |each| match self.plain(each) {
            Value::List(fields) => fields.get(field).cloned().unwrap_or(Value::Unset),
            one => one,
        };
        Ok(data.iter().map(key).collect())
    }
}

fn chain(count: usize, is_circular: bool) -> Vec<Neighbours> {
    let neighbours = |at: usize| Neighbours {
        onward: [(is_circular || at + 1 < count).then_some((at + 1) % count), None],
        back: (is_circular || at > 0).then_some((at + count - 1) % count),
    };
    (0..count).map(neighbours).collect()
}

/// Each node goes down from the root. `goes_right` is given it, the node that it has reached, and the depth.
fn tree(count: usize, goes_right: impl Fn(usize, usize, usize) -> bool) -> Vec<Neighbours> {
    let mut all = vec![Neighbours::default(); count];
    for new in 1..count {
        let mut parent = 0;
        for depth in 0.. {
            match *all[parent].onward[usize::from(goes_right(new, parent, depth))].get_or_insert(new) {
                child if child == new => break,
                child => parent = child,
            }
        }
        all[new].back = Some(parent);
    }
    all
}

/// Takes the `NULL`s out of `data`. What has no parent to go under goes too.
fn levels(data: &mut Vec<Value>) -> Vec<Neighbours> {
    let mut all = Vec::<Neighbours>::new();
    for (at, each) in std::mem::take(data).into_iter().enumerate() {
        let parent = at.checked_sub(1).map(|slot| (slot / 2, slot % 2));
        if each != Value::Null && parent.is_none_or(|(parent, _)| parent < all.len()) {
            parent.into_iter().for_each(|(parent, side)| all[parent].onward[side] = Some(data.len()));
            all.push(Neighbours { back: parent.map(|(parent, _)| parent), ..Neighbours::default() });
            data.push(each);
        }
    }
    all
}
