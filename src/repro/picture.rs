//! Draws what a pointer leads to: a list as a chain of arrows, and a tree with its root at the top.

use itertools::Itertools;

use super::literal::{literal, value_in};
use crate::domain::{Interface, Node, Piece, Size, Snapshot, Storage, Type, is_junk, printable_bytes};

const SHOWN_NODES: usize = 16;
const SHOWN_TREE_NODES: usize = 20;
const SHOWN_ELEMENTS: usize = 12;
const SHOWN_CHARACTERS: usize = 60;
/// In columns. A wider one has a line for each node.
const WIDEST_TREE: usize = 80;
/// Of pointers behind pointers.
const MAX_DEPTH: usize = 3;

pub struct Painter<'a> {
    interface: &'a Interface,
    size: &'a Size,
    snapshot: &'a Snapshot,
    /// The variables that a pointer may point into, with their addresses.
    pub names: Vec<(&'a str, u64)>,
}

/// A part of a tree: its rows, which are equally long, and the column of its root.
#[derive(Default)]
struct Branch {
    rows: Vec<String>,
    root: usize,
}

impl<'a> Painter<'a> {
    pub fn new(interface: &'a Interface, size: &'a Size, snapshot: &'a Snapshot) -> Self {
        Self { interface, size, snapshot, names: Vec::new() }
    }

    /// The value at this address, in one line.
    pub fn line(&self, of: &Type, address: u64) -> String {
        self.value(of, address, 0)
    }

    /// The string that a pointer leads to.
    pub fn text(&self, pointer: u64) -> String {
        self.followed(pointer).map_or_else(String::from, |piece| text(piece.bytes_from(pointer)))
    }

    /// The value at this address, with a tree drawn out, and a line for each field of a struct.
    pub fn lines(&self, of: &Type, address: u64) -> Vec<String> {
        self.lines_at(of, address, 0)
    }

    fn lines_at(&self, of: &Type, address: u64, depth: usize) -> Vec<String> {
        let (of, at) = match (of.target().map(|to| self.resolved(to)), self.snapshot.pointer_at(address)) {
            (Some(to), Some(pointer))
                if self
                    .followed(pointer)
                    .is_ok_and(|piece| to.is_linked() || piece.size < 2 * to.width() as u64) =>
            {
                match to.node() {
                    Some(node) if node.is_tree() => {
                        let rows = self.tree(to, &node, pointer, &mut Vec::new()).rows;
                        if rows.len() > 1 && rows[0].chars().count() > WIDEST_TREE {
                            return self.outline(to, &node, pointer, &mut Vec::new());
                        }
                        // A lone 0 would read as a null pointer.
                        let remark = if rows.len() == 1 { " (a single node)" } else { "" };
                        return rows.iter().map(|row| format!("{}{remark}", row.trim_end())).collect();
                    }
                    None if matches!(to, Type::Struct { .. }) => (to, pointer),
                    _ => (of, address),
                }
            }
            _ => (of, address),
        };
        let (Type::Struct { fields, layout, .. }, 0) = (of, depth) else {
            return vec![self.value(of, at, depth)];
        };
        let field = |((name, of), offset): (&(String, Type), &usize)| match &self.lines_at(
            of,
            at + *offset as u64,
            1,
        )[..]
        {
            [only] => vec![format!(".{name} = {only}")],
            rows => [format!(".{name} =")]
                .into_iter()
                .chain(rows.iter().map(|row| format!("    {row}")))
                .collect(),
        };
        fields.iter().zip(&layout.offsets).flat_map(field).collect()
    }

    fn resolved<'t>(&'t self, of: &'t Type) -> &'t Type {
        self.interface.struct_at(of.unqualified(), self.size)
    }

    /// The error is what to draw for a pointer that cannot be followed.
    fn followed(&self, pointer: u64) -> Result<&'a Piece, &'static str> {
        match self.snapshot.piece(pointer) {
            _ if pointer == 0 => Err("NULL"),
            None if is_junk(&pointer.to_ne_bytes()) => Err("(not set)"),
            None => Err("(a wild pointer)"),
            Some(Piece { storage: Storage::Freed, .. }) => Err("(freed)"),
            Some(Piece { storage: Storage::Local, .. }) => Err("(a local variable)"),
            Some(piece) => Ok(piece),
        }
    }

    fn value(&self, of: &Type, address: u64, depth: usize) -> String {
        let Some(bytes) = self.snapshot.read(address, of.width()) else {
            return "(outside its block)".into();
        };
        match (of, of.members()) {
            (Type::Pointer(to), _) => {
                self.pointer(self.resolved(to), self.snapshot.pointer_at(address).unwrap_or(0), depth + 1)
            }
            _ if is_junk(&bytes) => "?".into(),
            (Type::Callback(_), _) => {
                if bytes.iter().all(|byte| *byte == 0) { "NULL" } else { "(a function)" }.into()
            }
            _ if of.is_chars() => text(bytes.into_iter()),
            (_, Some(members)) if !of.is_union() => {
                braces(members.into_iter().map(|(offset, of)| self.value(of, address + offset as u64, depth)))
            }
            _ => literal(of, &value_in(of, &bytes)),
        }
    }

    fn pointer(&self, to: &Type, pointer: u64, depth: usize) -> String {
        let piece = match self.followed(pointer) {
            Ok(piece) => piece,
            Err(why) => return why.into(),
        };
        let byte = Type::Integer {
            name: "unsigned char".into(),
            width: 1,
            is_signed: false,
            enumerators: Vec::new(),
        };
        let (element, offset) = (if *to == Type::Void { &byte } else { to }, pointer - piece.start);
        let width = element.width().max(1) as u64;
        match (to.node(), self.names.iter().find(|(_, start)| *start == piece.start)) {
            (_, Some((name, _))) if *to == Type::Void => format!("(char *){name} + {offset}"),
            (_, Some((name, _))) if piece.size == width && offset == 0 => format!("&{name}"),
            (_, Some((name, _))) => format!("&{name}[{}]", offset / width),
            _ if matches!(to, Type::Opaque(_)) => "(a handle)".into(),
            _ if *to == Type::Char => text(piece.bytes_from(pointer)),
            _ if depth > MAX_DEPTH => "...".into(),
            (Some(node), _) if node.is_tree() => self.nested(to, &node, pointer, &mut Vec::new()),
            (Some(node), _) => self.list(to, &node, pointer, depth),
            _ if piece.storage == Storage::Static
                || to.is_linked()
                || piece.size == width && to.members().is_some() =>
            {
                self.value(to, pointer, depth)
            }
            _ => {
                let all = (0..(piece.end() - pointer) / width)
                    .map(|nth| self.value(element, pointer + nth * width, depth));
                let mut shown = all.take(SHOWN_ELEMENTS + 1).collect_vec();
                while shown.pop_if(|last| matches!(&**last, "?" | "(not set)")).is_some() {}
                braces(shown.into_iter())
            }
        }
    }

    fn field(&self, of: &Type, address: u64, nth: usize) -> (Type, u64) {
        of.members()
            .and_then(|mut all| all.nth(nth).map(|(offset, of)| (of.clone(), address + offset as u64)))
            .unwrap_or((Type::Void, 0))
    }

    fn link(&self, of: &Type, address: u64, nth: usize) -> Option<u64> {
        self.snapshot.pointer_at(self.field(of, address, nth).1)
    }

    /// A node's data, or why there is no node to go on from.
    fn label(
        &self,
        of: &Type,
        node: &Node,
        pointer: Option<u64>,
        met: &mut Vec<u64>,
        most: usize,
    ) -> Result<String, String> {
        let pointer = pointer.ok_or("(outside its block)")?;
        self.followed(pointer)?;
        if let Some(earlier) = met.iter().position(|known| *known == pointer) {
            return Err(if node.is_tree() {
                "(a node above)".into()
            } else {
                format!("(back to node {})", earlier + 1)
            });
        } else if met.len() == most {
            return Err("...".into());
        }
        met.push(pointer);
        let mut data = node
            .data
            .iter()
            .map(|nth| self.field(of, pointer, *nth))
            .map(|(of, at)| self.value(&of, at, MAX_DEPTH - 1));
        Ok(if node.data.len() == 1 { data.join("") } else { braces(data) })
    }

    /// `<->` says that the next node points back.
    fn list(&self, of: &Type, node: &Node, first: u64, depth: usize) -> String {
        let (mut drawn, mut met, mut next) = (String::new(), Vec::new(), Some(first));
        loop {
            match self.label(of, node, next, &mut met, SHOWN_NODES / depth) {
                Ok(label) => drawn += &label,
                Err(end) => return drawn + &end,
            }
            let own = next;
            next = own.and_then(|own| self.link(of, own, node.onward[0]));
            let back = node.back.zip(next).and_then(|(back, next)| self.link(of, next, back));
            drawn += if back == own { " <-> " } else { " -> " };
        }
    }

    /// As in `5(3, 8)`.
    fn nested(&self, of: &Type, node: &Node, pointer: u64, met: &mut Vec<u64>) -> String {
        let children = node.onward.iter().map(|nth| self.link(of, pointer, *nth).unwrap_or(0)).collect_vec();
        match self.label(of, node, Some(pointer), met, SHOWN_TREE_NODES) {
            Ok(label) if children != [0, 0] => format!(
                "{label}({})",
                children.into_iter().map(|child| self.nested(of, node, child, met)).join(", ")
            ),
            Ok(only) | Err(only) => only,
        }
    }

    /// Each node is under its parent and further in, after the name of the field that leads to it.
    fn outline(&self, of: &Type, node: &Node, pointer: u64, met: &mut Vec<u64>) -> Vec<String> {
        let (label, Type::Struct { fields, .. }) =
            (self.label(of, node, Some(pointer), met, SHOWN_TREE_NODES), of)
        else {
            return Vec::new();
        };
        let onward = if label.is_ok() { &node.onward[..] } else { &[] };
        let mut rows = vec![label.unwrap_or_else(|end| end)];
        for nth in onward {
            let Some(child) = self.link(of, pointer, *nth).filter(|child| *child != 0) else { continue };
            let mut below = self.outline(of, node, child, met).into_iter();
            rows.extend(below.next().map(|own| format!("  {}: {own}", fields[*nth].0)));
            rows.extend(below.map(|row| format!("  {row}")));
        }
        rows
    }

    fn tree(&self, of: &Type, node: &Node, pointer: u64, met: &mut Vec<u64>) -> Branch {
        let label = match self.label(of, node, Some(pointer), met, SHOWN_TREE_NODES) {
            Ok(label) => label,
            Err(_) if pointer == 0 => return Branch::default(),
            Err(end) => return Branch { root: end.len() / 2, rows: vec![end] },
        };
        let [left, right] = [0, 1]
            .map(|side| self.tree(of, node, self.link(of, pointer, node.onward[side]).unwrap_or(0), met));
        let [before, own, after] = [left.rows.first(), Some(&label), right.rows.first()]
            .map(|row| row.map_or(0, |row| row.chars().count()));
        let (mut top, mut stems) = (" ".repeat(before), " ".repeat(before + own + after));
        if before > 0 {
            top.replace_range(left.root + 1.., &"_".repeat(before - left.root - 1));
            stems.replace_range(left.root..=left.root, "/");
        }
        top += &format!("{label}{:after$}", "_".repeat(right.root));
        if after > 0 {
            stems.replace_range(before + own + right.root..=before + own + right.root, "\\");
        }
        let row = |branch: &Branch, nth: usize| branch.rows.get(nth).cloned().unwrap_or_default();
        let below = (0..left.rows.len().max(right.rows.len()))
            .map(|nth| format!("{:before$}{:own$}{:after$}", row(&left, nth), "", row(&right, nth)));
        let rows = [top].into_iter().chain((before + after > 0).then_some(stems)).chain(below).collect();
        Branch { rows, root: before + own / 2 }
    }
}

fn braces(mut parts: impl Iterator<Item = String>) -> String {
    let shown = parts.by_ref().take(SHOWN_ELEMENTS).join(", ");
    format!("{{{shown}{}}}", if parts.next().is_some() { ", ..." } else { "" })
}

fn text(bytes: impl Iterator<Item = u8>) -> String {
    let start = bytes.take(SHOWN_CHARACTERS).collect_vec();
    let length = start.iter().position(|byte| *byte == 0 || is_junk(&[*byte])).unwrap_or(start.len());
    let ending = match start.get(length) {
        Some(0) => "",
        None if length == SHOWN_CHARACTERS => "...",
        _ => " with no '\\0' after it",
    };
    format!("\"{}\"{ending}", printable_bytes(&start[..length]))
}
