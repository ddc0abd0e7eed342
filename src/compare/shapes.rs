//! Follows the model's pointers and the submission's side by side. Addresses are never compared, only
//! what they lead to, and which of them lead to the same place.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{
    region::Sides,
    wrong_shape::{Difference, Path, Paths, Wrong},
};
use crate::domain::{
    Closeness, Comparison, Node, Piece, Root, Shapes, Snapshot, Storage, Type, covers, is_capacity, is_junk,
};

/// Of a tree that is read in order.
const MAX_NODES: usize = 100_000;

/// The same value in the model's memory and in the submission's.
#[derive(Clone, Copy)]
struct Pair<'a> {
    of: &'a Type,
    expected: u64,
    actual: u64,
    path: Path,
}

struct Walk<'a> {
    shapes: &'a Shapes,
    actual: &'a Snapshot,
    paths: Paths<'a>,
    unread: VecDeque<Pair<'a>>,
    /// For each of the model's blocks that has been met: the submission's, and the first way to them.
    partners: FxHashMap<u64, (u64, Path)>,
    /// The same from the submission's side.
    met: FxHashMap<u64, Path>,
}

type Outcome = Result<(), (Path, Wrong)>;

/// The first thing that is wrong behind a root that is judged.
pub fn difference<'a>(shapes: &'a Shapes, actual: &'a Snapshot) -> Option<Difference<'a>> {
    // Most correct work allocates in the model's order, and so leaves the very same memory.
    if shapes.expected.is_same_where_set(actual, &shapes.unset) {
        return None;
    }
    let (paths, unread, partners, met) = Default::default();
    let mut walk = Walk { shapes, actual, paths, unread, partners, met };
    let mut roots = shapes.roots.iter().filter(|root| root.of.holds_pointer());
    let (root, (path, wrong)) =
        roots.find_map(|root| Some((root, walk.root(root).err().filter(|_| root.is_judged)?)))?;
    Some(Difference { root, paths: walk.paths, path, wrong })
}

impl<'a> Walk<'a> {
    fn root(&mut self, root: &'a Root) -> Outcome {
        let path = self.paths.root(&root.name);
        self.unread = [Pair { of: &root.of, expected: root.address, actual: root.address, path }].into();
        while let Some(pair) = self.unread.pop_front() {
            self.value(pair)?;
        }
        Ok(())
    }

    fn is_unset(&self, address: u64) -> bool {
        covers(&self.shapes.unset, address..address + 1)
    }

    fn count_at(&self, path: Path) -> Option<usize> {
        self.shapes.counts.iter().find(|(written, _)| self.paths.is(path, written)).map(|(_, count)| *count)
    }

    fn value(&mut self, pair: Pair<'a>) -> Outcome {
        match pair.of {
            Type::Pointer(to) => {
                self.pointer(self.shapes.interface.struct_at(to.unqualified(), &self.shapes.size), pair)
            }
            Type::Struct { fields, .. } if !pair.of.is_union() => self.fields(pair, 0..fields.len()),
            Type::Array(element, _) if !pair.of.is_chars() || self.count_at(pair.path).is_some() => {
                let all = pair.of.width() / element.width().max(1);
                self.elements(
                    Pair { of: element, ..pair },
                    self.count_at(pair.path).map_or(all, |count| count.min(all)),
                )
            }
            _ => self.plain(pair),
        }
    }

    /// What a node holds is compared before anything that it leads to.
    fn fields(&mut self, pair: Pair<'a>, wanted: impl Iterator<Item = usize>) -> Outcome {
        let Type::Struct { fields, layout, .. } = pair.of else { return Ok(()) };
        wanted.into_iter().try_for_each(|nth| {
            let ((name, of), offset) = (&fields[nth], layout.offsets[nth] as u64);
            let path = self.paths.field(pair.path, name);
            self.capacity(pair, nth).map_err(|wrong| (path, wrong))?;
            self.soon(Pair { of, expected: pair.expected + offset, actual: pair.actual + offset, path })
        })
    }

    /// Where a field gives the room in the model's block, the submission's block needs that room too, used or not.
    fn capacity(&self, whole: Pair, nth: usize) -> Result<(), Wrong> {
        let Type::Struct { fields, layout, .. } = whole.of else { return Ok(()) };
        let Some(to) = fields[nth].1.target() else { return Ok(()) };
        let Some(stated) = fields.iter().position(|(name, _)| is_capacity(name)) else { return Ok(()) };
        let width = self.shapes.interface.struct_at(to, &self.shapes.size).width().max(1) as u64;
        let sizes = |snapshot: &Snapshot, start: u64| {
            let of = &fields[stated].1;
            let claimed =
                of.decode(&snapshot.read(start + layout.offsets[stated] as u64, of.width())?)?.number()?;
            let piece = snapshot.piece(snapshot.pointer_at(start + layout.offsets[nth] as u64)?)?;
            Some((claimed as usize, (piece.size / width) as usize))
        };
        match (sizes(&self.shapes.expected, whole.expected), sizes(self.actual, whole.actual)) {
            (Some((needed, room)), Some((claimed, has))) if needed == room && has < needed.min(claimed) => {
                Err(Wrong::TooSmall { needed, has })
            }
            _ => Ok(()),
        }
    }

    fn elements(&mut self, first: Pair<'a>, count: usize) -> Outcome {
        (0..count).try_for_each(|nth| {
            let (offset, path) = ((nth * first.of.width()) as u64, self.paths.element(first.path, nth));
            self.soon(Pair {
                expected: first.expected + offset,
                actual: first.actual + offset,
                path,
                ..first
            })
        })
    }

    fn soon(&mut self, pair: Pair<'a>) -> Outcome {
        if pair.of.holds_pointer() {
            self.unread.push_back(pair);
            return Ok(());
        }
        self.value(pair)
    }

    /// A number, a string in an array, a union or a function.
    fn plain(&self, Pair { of, expected, actual, path }: Pair) -> Outcome {
        let Some(wanted) = self.shapes.expected.read(expected, of.width()) else { return Ok(()) };
        let found = self.actual.read(actual, of.width()).ok_or((path, Wrong::Outside))?;
        let is_null = |bytes: &[u8]| bytes.iter().all(|byte| *byte == 0);
        let is_same = wanted == found
            || match of {
                Type::Callback(_) => {
                    self.is_unset(expected) || is_null(&wanted) == is_null(&found) && !is_junk(&found)
                }
                _ => {
                    let how = Comparison::new("", of.clone(), Closeness::Relative(self.shapes.tolerance));
                    let unset = (expected..).take(of.width()).map(|at| self.is_unset(at)).collect();
                    Sides::between(wanted, found, unset, &how).are_close()
                }
            };
        if is_same { Ok(()) } else { Err((path, Wrong::Value(of.clone(), [expected, actual]))) }
    }

    /// What the submission's pointer leads to, unless it leads nowhere.
    fn followed(&self, pointer: u64) -> Result<&'a Piece, Wrong> {
        match self.actual.piece(pointer) {
            _ if pointer == 0 => Err(Wrong::Null),
            None if is_junk(&pointer.to_ne_bytes()) => Err(Wrong::Unset),
            None => Err(Wrong::Wild),
            Some(Piece { storage: Storage::Freed, history, .. }) => Err(Wrong::Dangling(*history)),
            Some(Piece { storage: Storage::Local, .. }) => Err(Wrong::Local),
            Some(piece) => Ok(piece),
        }
    }

    fn pointer(&mut self, to: &'a Type, pair: Pair<'a>) -> Outcome {
        let (path, count) = (pair.path, self.count_at(pair.path));
        let expected = self
            .shapes
            .expected
            .pointer_at(pair.expected)
            .filter(|_| !self.is_unset(pair.expected) && count != Some(0));
        let Some(expected) = expected else { return Ok(()) };
        let actual = self.actual.pointer_at(pair.actual).ok_or((path, Wrong::Outside))?;
        let theirs = self.shapes.expected.piece(expected).filter(|piece| !piece.is_gone());
        if expected == 0 && actual != 0 {
            let own = self.followed(actual).map_err(|wrong| (path, wrong))?;
            return Err((path, Wrong::NotNull(self.met.get(&own.start).copied())));
        }
        // The model's own dangling pointer is not judged, and `malloc(0)` may give a null pointer.
        let Some(theirs) = theirs.filter(|theirs| theirs.size > 0 || actual != 0) else { return Ok(()) };
        let own = self.followed(actual).map_err(|wrong| (path, wrong))?;
        let pair = Pair { of: to, expected, actual, path };
        if let Some(node) = (self.shapes.is_in_order && !self.partners.contains_key(&expected))
            .then(|| to.node())
            .flatten()
            .filter(Node::is_tree)
        {
            return self.in_order(&node, pair);
        }
        if matches!(to, Type::Opaque(_)) || !self.is_new(pair, theirs, own)? {
            return Ok(());
        }
        let width = to.width().max(1) as u64;
        let room =
            [(theirs, expected), (own, actual)].map(|(piece, at)| ((piece.end() - at) / width) as usize);
        let is_single = to.is_linked() || theirs.storage == Storage::Static || expected != theirs.start;
        match (to, count) {
            (Type::Char, None)
                if let Some(length) = theirs.bytes_from(expected).position(|byte| byte == 0) =>
            {
                let is_same =
                    theirs.bytes_from(expected).take(length + 1).eq(own.bytes_from(actual).take(length + 1));
                if is_same { Ok(()) } else { Err((path, Wrong::Text([expected, actual]))) }
            }
            (Type::Void, _) => {
                let length = if is_single { 0 } else { count.map_or(room[0], |count| count.min(room[0])) };
                let is_same = |nth| {
                    self.is_unset(expected + nth)
                        || self.shapes.expected.read(expected + nth, 1) == self.actual.read(actual + nth, 1)
                };
                if (0..length as u64).all(is_same) { Ok(()) } else { Err((path, Wrong::Bytes)) }
            }
            (_, None) if is_single || room[0] == 1 && self.extent(pair, 1) == 1 => {
                let path = self.paths.target(path);
                self.value(Pair { path, ..pair })
            }
            _ => {
                let needed = count.map_or_else(|| self.extent(pair, room[0]), |count| count.min(room[0]));
                if room[1] < needed {
                    return Err((path, Wrong::TooSmall { needed, has: room[1] }));
                }
                self.elements(pair, needed)
            }
        }
    }

    /// How many of a block's elements count. The model may have allocated too many.
    fn extent(&self, first: Pair, room: usize) -> usize {
        let width = first.of.width();
        let start = |nth: usize| first.expected + (nth * width) as u64;
        let is_set = |nth: &usize| (start(*nth)..start(nth + 1)).any(|at| !self.is_unset(at));
        let is_zero = |nth: usize| {
            self.shapes
                .expected
                .read(start(nth), width)
                .is_none_or(|bytes| bytes.iter().all(|byte| *byte == 0))
        };
        let set = (0..room).rfind(is_set).map_or(0, |last| last + 1);
        let filled = (0..set).rfind(|nth| !is_zero(*nth)).map_or(0, |last| last + 1);
        match first.of.target().map(|to| self.shapes.interface.struct_at(to, &self.shapes.size)) {
            // A null pointer ends an array of strings, and not a table of lists.
            Some(to) if !to.is_linked() => set.min(filled + 1),
            _ => set,
        }
    }

    /// Pairs the two blocks, and says whether that is news.
    fn is_new(
        &mut self,
        Pair { expected, actual, path, .. }: Pair,
        theirs: &Piece,
        own: &Piece,
    ) -> Result<bool, (Path, Wrong)> {
        let wrong = match (theirs.storage, own.storage) {
            (Storage::Variable, _) if expected == actual => return Ok(false),
            (Storage::Variable, _) => Wrong::Elsewhere([expected, actual]),
            (Storage::Static, _) => return Ok(true),
            (_, Storage::Variable) => Wrong::Borrowed(actual),
            (_, Storage::Static) => Wrong::NotAllocated,
            _ if expected - theirs.start != actual - own.start => Wrong::Inside,
            _ => match (self.partners.get(&theirs.start), self.met.get(&own.start)) {
                (Some((partner, _)), _) if *partner == own.start => return Ok(false),
                (Some((_, first)), _) => Wrong::NotShared(*first),
                (None, Some(first)) => Wrong::Shared(*first),
                _ if self.shapes.needs_same_nodes
                    && theirs.storage == Storage::Given
                    && expected != actual =>
                {
                    Wrong::OtherNode
                }
                _ => {
                    self.partners.insert(theirs.start, (own.start, path));
                    self.met.insert(own.start, path);
                    return Ok(true);
                }
            },
        };
        Err((path, wrong))
    }

    /// Compares what two trees hold from left to right, whatever their shapes.
    fn in_order(&mut self, node: &Node, root: Pair<'a>) -> Outcome {
        let offset = |side: usize| {
            root.of
                .members()
                .and_then(|mut all| all.nth(node.onward[side]))
                .map_or(0, |(offset, _)| offset as u64)
        };
        let (left, right) = (offset(0), offset(1));
        let nodes = |snapshot: &Snapshot, mut next: u64, check: &mut dyn FnMut(u64) -> Result<(), Wrong>| {
            let (mut all, mut above) = (Vec::new(), Vec::new());
            while all.len() + above.len() < MAX_NODES {
                if next != 0 {
                    check(next)?;
                    above.push(next);
                    next = snapshot.pointer_at(next + left).ok_or(Wrong::Outside)?;
                } else if let Some(own) = above.pop() {
                    all.push(own);
                    next = snapshot.pointer_at(own + right).ok_or(Wrong::Outside)?;
                } else {
                    break;
                }
            }
            Ok(all)
        };
        let Ok(expected) = nodes(&self.shapes.expected, root.expected, &mut |_| Ok(())) else {
            return Ok(());
        };
        let (somewhere, snapshot) = (self.paths.below(root.path), self.actual);
        let mut is_own = |pointer| {
            self.followed(pointer)?;
            self.met.insert(pointer, root.path).map_or(Ok(()), |first| Err(Wrong::Shared(first)))
        };
        let actual = nodes(snapshot, root.actual, &mut is_own).map_err(|wrong| (somewhere, wrong))?;
        if let Some(back) = node.back.and_then(|back| Some(root.of.members()?.nth(back)?.0 as u64)) {
            let leads_back = |snapshot: &Snapshot, top: u64, all: &[u64]| {
                let children = all.iter().flat_map(|own| {
                    [left, right].map(|side| (*own, snapshot.pointer_at(own + side).unwrap_or(0)))
                });
                children
                    .chain([(0, top)])
                    .all(|(parent, child)| child == 0 || snapshot.pointer_at(child + back) == Some(parent))
            };
            if leads_back(&self.shapes.expected, root.expected, &expected)
                && !leads_back(snapshot, root.actual, &actual)
            {
                return Err((somewhere, Wrong::NotParent));
            }
        }
        if expected.len() != actual.len() {
            return Err((root.path, Wrong::Count([expected.len(), actual.len()])));
        }
        let mut pairs = expected.into_iter().zip(actual).enumerate();
        pairs.try_for_each(|(nth, (expected, actual))| {
            let path = self.paths.in_order(root.path, nth);
            self.fields(Pair { expected, actual, path, ..root }, node.data.iter().copied())
        })
    }
}
