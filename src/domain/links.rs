//! Which fields of a struct make it the node of a list or a tree.

use super::Type;

const BACKWARD: [&str; 7] = ["prev", "back", "pred", "parent", "up", "before", "last"];

/// Each field is given by its position.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// One for a list, and the left and the right for a tree.
    pub onward: Vec<usize>,
    /// To the previous node, or to the parent.
    pub back: Option<usize>,
    pub data: Vec<usize>,
}

/// Whether a field of this name says how many elements a struct's block has room for.
pub fn is_capacity(field: &str) -> bool {
    ["cap", "max", "alloc"].iter().any(|word| has_word(field, word))
}

/// In either letter case. It is asked for each node of each structure, so it allocates nothing.
fn has_word(field: &str, word: &str) -> bool {
    field.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}

impl Node {
    pub fn is_tree(&self) -> bool {
        self.onward.len() == 2
    }
}

impl Type {
    /// Whether it is a pointer, or has one among its elements or fields.
    pub fn holds_pointer(&self) -> bool {
        match self {
            Self::Pointer(_) | Self::Callback(_) => true,
            Self::Array(of, _) | Self::Const(of) => of.holds_pointer(),
            Self::Struct { fields, .. } => fields.iter().any(|(_, of)| of.holds_pointer()),
            _ => false,
        }
    }

    /// Whether it is a struct with a field that leads to another of its kind.
    pub fn is_linked(&self) -> bool {
        let Self::Struct { name, fields, .. } = self else { return false };
        fields.iter().any(|(_, of)| of.innermost().struct_name() == Some(name))
    }

    /// `None` for a struct that is linked in some other way, or not at all.
    pub fn node(&self) -> Option<Node> {
        let Self::Struct { name, fields, .. } = self else { return None };
        let (links, data): (Vec<_>, Vec<_>) =
            (0..fields.len()).partition(|at| fields[*at].1.innermost().struct_name() == Some(name));
        let is_back = |at: &usize| BACKWARD.iter().any(|word| has_word(&fields[*at].0, word));
        let back = links.iter().copied().find(is_back).filter(|_| links.len() > 1);
        let mut onward: Vec<_> = links.iter().copied().filter(|at| Some(*at) != back).collect();
        onward.sort_by_key(|at| has_word(&fields[*at].0, "right"));
        let is_single = |at: &usize| fields[*at].1.target().is_some_and(|to| to.struct_name().is_some());
        (matches!(onward.len(), 1 | 2) && links.iter().all(is_single)).then_some(Node { onward, back, data })
    }

    /// What it points to, with no `const`.
    pub fn target(&self) -> Option<&Self> {
        if let Self::Pointer(to) = self { Some(to.unqualified()) } else { None }
    }

    pub fn unqualified(&self) -> &Self {
        if let Self::Const(of) = self { of } else { self }
    }

    /// How many pointers or arrays lie between it and its innermost type.
    pub fn depth(&self) -> usize {
        match self {
            Self::Pointer(of) | Self::Array(of, _) => 1 + of.depth(),
            _ => 0,
        }
    }

    /// Itself if it is a struct, and those that its pointers lead to.
    pub fn structs_reached(&self) -> Vec<&Self> {
        let own @ Self::Struct { fields, .. } = self.innermost() else { return Vec::new() };
        let linked = fields.iter().filter(|(_, of)| of.holds_pointer());
        [own].into_iter().chain(linked.flat_map(|(_, of)| of.structs_reached())).collect()
    }
}
