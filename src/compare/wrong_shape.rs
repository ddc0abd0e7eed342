//! Says how a list, a tree or a block differs from the model's, and draws both.

use itertools::Itertools;

use crate::{
    domain::{Evidence, Finding, History, Root, Shapes, Snapshot, Type},
    repro::Painter,
};

/// A longer path has its middle left out.
const SHOWN_STEPS: usize = 6;

/// A way from a root to a value, by its position in [`Paths`].
#[derive(Clone, Copy, PartialEq)]
pub struct Path(usize);

#[derive(Clone, Copy, PartialEq)]
enum Step<'a> {
    Root(&'a str),
    Field(&'a str),
    Element(usize),
    /// Through a pointer.
    Target,
    /// To the node of a tree that has so many on its left.
    InOrder(usize),
    /// To some pointer in a tree.
    Below,
}

/// Each is its last step and the path before that, so that a long list costs no more than a short one for each node.
#[derive(Default)]
pub struct Paths<'a>(Vec<(Option<Path>, Step<'a>)>);

/// Each pair is the model's and then the submission's. A path is the first way to the block in question.
pub enum Wrong {
    Value(Type, [u64; 2]),
    Text([u64; 2]),
    Bytes,
    Count([usize; 2]),
    Null,
    NotNull(Option<Path>),
    Unset,
    Wild,
    Dangling(History),
    Local,
    Outside,
    TooSmall {
        needed: usize,
        has: usize,
    },
    /// It should point into an argument.
    Elsewhere([u64; 2]),
    /// It does, and should not.
    Borrowed(u64),
    NotAllocated,
    Inside,
    Shared(Path),
    NotShared(Path),
    OtherNode,
    NotParent,
}

pub struct Difference<'a> {
    pub root: &'a Root,
    pub paths: Paths<'a>,
    pub path: Path,
    pub wrong: Wrong,
}

impl<'a> Paths<'a> {
    fn add(&mut self, before: Option<Path>, step: Step<'a>) -> Path {
        self.0.push((before, step));
        Path(self.0.len() - 1)
    }

    pub fn root(&mut self, name: &'a str) -> Path {
        self.add(None, Step::Root(name))
    }

    pub fn field(&mut self, before: Path, name: &'a str) -> Path {
        self.add(Some(before), Step::Field(name))
    }

    pub fn element(&mut self, before: Path, nth: usize) -> Path {
        self.add(Some(before), Step::Element(nth))
    }

    pub fn target(&mut self, before: Path) -> Path {
        self.add(Some(before), Step::Target)
    }

    pub fn in_order(&mut self, before: Path, nth: usize) -> Path {
        self.add(Some(before), Step::InOrder(nth))
    }

    pub fn below(&mut self, before: Path) -> Path {
        self.add(Some(before), Step::Below)
    }

    /// From its end.
    fn back_along(&self, path: Path) -> impl Iterator<Item = Path> {
        std::iter::successors(Some(path), |path| self.0[path.0].0)
    }

    /// Whether a rule would write it so, as in `v.data`.
    pub fn is(&self, path: Path, written: &str) -> bool {
        let names = self.back_along(path).filter_map(|path| match self.0[path.0].1 {
            Step::Root(name) | Step::Field(name) => Some(name),
            Step::Target => None,
            _ => Some(""),
        });
        names.eq(written.rsplit('.'))
    }

    /// As C would write it, where it can.
    fn spell(&self, path: Path) -> String {
        let steps = self.back_along(path).map(|path| self.0[path.0].1).collect_vec();
        let (mut parts, mut lead, mut is_behind) = (Vec::new(), String::new(), false);
        for step in steps.into_iter().rev() {
            parts.extend((is_behind && !matches!(step, Step::Field(_))).then(|| "[0]".into()));
            match step {
                Step::Root(name) => parts.push(name.to_owned()),
                Step::Field(name) if !lead.is_empty() => lead = format!("`{name}` of {lead}"),
                Step::Field(name) => parts.push(format!("{}{name}", if is_behind { "->" } else { "." })),
                Step::Element(nth) => parts.push(format!("[{nth}]")),
                Step::InOrder(nth) => lead = format!("node {} from the left in ", nth + 1),
                Step::Below => lead = "a pointer in ".into(),
                Step::Target => {}
            }
            is_behind = step == Step::Target;
        }

        parts.extend(is_behind.then(|| "[0]".into()));
        let left_out = parts.len().saturating_sub(SHOWN_STEPS);
        if left_out > 1 {
            parts.splice(2..2 + left_out, [format!("->({left_out} more)")]);
        }
        format!("{lead}`{}`", parts.concat())
    }
}

impl Difference<'_> {
    /// Where the block behind a dangling pointer was made and freed.
    pub fn culprit(&self) -> Option<History> {
        if let Wrong::Dangling(history) = self.wrong { Some(history) } else { None }
    }

    pub fn explain(&self, shapes: &Shapes, actual: &Snapshot) -> Finding {
        let [theirs, own] = [&*shapes.expected, actual].map(|snapshot| {
            let mut painter = Painter::new(&shapes.interface, &shapes.size, snapshot);
            painter.names = shapes.roots.iter().map(|root| (&*root.name, root.address)).collect();
            painter
        });
        let place = |pointer: u64| {
            let is_in =
                |root: &&Root| (root.address..=root.address + root.of.width() as u64).contains(&pointer);
            shapes.roots.iter().find(is_in).map(|root| match &root.of {
                Type::Array(element, _) => {
                    format!("`{}[{}]`", root.name, (pointer - root.address) / element.width().max(1) as u64)
                }
                _ => format!("`{}`", root.name),
            })
        };
        let argument = |pointer| place(pointer).unwrap_or("what it was given".into());
        let other = |path: &Path| self.paths.spell(*path);
        let is_cycle = |first: &Path| self.paths.back_along(self.path).contains(first);
        let what = match &self.wrong {
            Wrong::Value(of, [expected, actual]) => match own.line(of, *actual) {
                unset if unset == "?" => format!("should be {}, but it was never given a value.", theirs.line(of, *expected)),
                found => format!("should be {}, but it is {found}.", theirs.line(of, *expected)),
            },
            Wrong::Text([expected, actual]) => format!("should be {}, but it is {}.", theirs.text(*expected), own.text(*actual)),
            Wrong::Bytes => "points to the wrong bytes.".into(),
            Wrong::Count([expected, actual]) => format!("should have {expected} nodes, but it has {actual}."),
            Wrong::Null => "is NULL, and should not be.".into(),
            Wrong::NotNull(Some(first)) | Wrong::Shared(first) if is_cycle(first) => {
                format!("points back to the same node as {}, which makes a cycle.", other(first))
            }
            Wrong::NotNull(_) => "should be NULL, and it is not.".into(),
            Wrong::Unset => "was never given a value. A pointer that leads nowhere must be set to NULL.".into(),
            Wrong::Wild => "is a wild pointer: it points to no memory of yours.".into(),
            Wrong::Dangling(_) => "is a dangling pointer: it points to memory that has been freed.".into(),
            Wrong::Local => "points to a local variable, which went when its function returned. Use malloc for what must last.".into(),
            Wrong::Outside => "lies outside its block, which is too small. Check the size that malloc is given.".into(),
            Wrong::TooSmall { needed, has } => format!("needs room for {needed} elements, but its block has room for {has}."),
            Wrong::Elsewhere([expected, actual]) => match place(*actual) {
                Some(found) => format!("should point to {}, but it points to {found}.", argument(*expected)),
                None => format!("should point to {} itself, and not to a copy.", argument(*expected)),
            },
            Wrong::Borrowed(actual) => format!("points to {}, which is the caller's. It needs a copy of its own, from malloc.", argument(*actual)),
            Wrong::NotAllocated => "points to a string in quotes or to a static variable. It needs a block from malloc.".into(),
            Wrong::NotParent => "should lead back to its node's parent, or be NULL at the root, and it does not.".into(),
            Wrong::Inside => "points to the wrong part of its block.".into(),
            Wrong::Shared(first) => format!("points to the same memory as {}. It should have memory of its own.", other(first)),
            Wrong::NotShared(first) => format!("should point to the very same memory as {}, and not to a copy or another node.", other(first)),
            Wrong::OtherNode => "is not the node that should be there. Change the links, and keep each value in its own node.".into(),
        };
        let Root { name, of, address, .. } = self.root;
        let (expected, actual) = (theirs.lines(of, *address), own.lines(of, *address));
        let drawing =
            (expected != actual).then(|| Evidence::Drawing { name: name.clone(), expected, actual });
        let mut summary = format!("{} {what}", self.paths.spell(self.path));
        summary.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Finding { summary, evidence: drawing.into_iter().collect() }
    }
}
