//! The types in an object file's debugging information, exactly as the compiler laid them out.

use std::collections::{HashMap, HashSet};

use addr2line::gimli::{self, AttributeValue, EndianSlice, RelocateReader, RunTimeEndian, UnitOffset};
use anyhow::Result;
use object::{Object, ObjectSection, read::RelocationMap};

use crate::domain::{Callback, Layout, Length, Type, UNNAMED};

/// An error says why a type cannot be marked. It completes "... is".
pub type Read = Result<Type, String>;

/// A function's result and each of its parameters, or only the type of a variable.
pub struct Definition {
    pub of: Read,
    /// An array among them has become a pointer.
    pub parameters: Vec<(String, Read)>,
}

#[derive(Clone, Copy, Debug)]
struct Relocations<'a>(&'a RelocationMap);

impl gimli::Relocate for Relocations<'_> {
    fn relocate_address(&self, offset: usize, value: u64) -> gimli::Result<u64> {
        Ok(self.0.relocate(offset as u64, value))
    }

    fn relocate_offset(&self, offset: usize, value: usize) -> gimli::Result<usize> {
        Ok(self.0.relocate(offset as u64, value as u64) as usize)
    }
}

type Bytes<'a> = RelocateReader<EndianSlice<'a, RunTimeEndian>, Relocations<'a>>;
type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

/// The functions and variables at file scope, by name. `is_opaque` is given a struct's tag and line, or the name of a typedef.
pub fn definitions(
    object: &[u8],
    is_opaque: &dyn Fn(&str, Option<usize>) -> bool,
) -> Result<HashMap<String, Definition>> {
    let file = object::File::parse(object)?;
    let sections = gimli::DwarfSections::load(|id| {
        let section = file.section_by_name(id.name());
        section.map_or(Ok(Default::default()), |section| {
            // One that cannot be applied, as for a thread's own variable, says nothing of a type.
            let mut map = RelocationMap::default();
            section.relocations().for_each(|(offset, relocation)| _ = map.add(&file, offset, relocation));
            Ok::<_, object::Error>((section.data()?, map))
        })
    })?;
    let dwarf = sections.borrow(|(bytes, map)| {
        RelocateReader::new(EndianSlice::new(bytes, RunTimeEndian::default()), Relocations(map))
    });
    let mut all = HashMap::new();
    if let Some(header) = dwarf.units().next()? {
        let unit = dwarf.unit(header)?;
        let mut types = Types {
            unit: unit.unit_ref(&dwarf),
            spellings: HashMap::new(),
            opaque: HashSet::new(),
            open: Vec::new(),
        };
        for entry in types.children(None) {
            let line = number(&entry, gimli::DW_AT_decl_line)
                .filter(|_| entry.tag() == gimli::DW_TAG_structure_type);
            if (line.is_some() || entry.tag() == gimli::DW_TAG_typedef)
                && types.name(&entry).is_some_and(|name| is_opaque(&name, line))
            {
                let named = std::iter::successors(Some(entry), |entry| types.target(entry)).last();
                types.opaque.extend(named.map(|entry| entry.offset()));
            }
        }
        for entry in types.children(None) {
            if let (gimli::DW_TAG_subprogram | gimli::DW_TAG_variable, Some(name)) =
                (entry.tag(), types.name(&entry))
            {
                let definition = types.definition(&entry);
                // A prototype may come before the function, and has no names for its parameters.
                if !entry.has_attr(gimli::DW_AT_declaration) || !all.contains_key(&name) {
                    all.insert(name, definition);
                }
            }
        }
    }
    Ok(all)
}

struct Types<'a> {
    unit: gimli::UnitRef<'a, Bytes<'a>>,
    /// A struct keeps the first name by which it is met, so that it is one type.
    spellings: HashMap<UnitOffset, String>,
    opaque: HashSet<UnitOffset>,
    /// The structs whose fields are being read.
    open: Vec<UnitOffset>,
}

fn number(entry: &Entry, attribute: gimli::DwAt) -> Option<usize> {
    entry.attr(attribute)?.udata_value().map(|number| number as usize)
}

impl<'a> Types<'a> {
    fn children(&self, of: Option<&Entry>) -> Vec<Entry<'a>> {
        let mut all = Vec::new();
        if let Ok(mut tree) = self.unit.entries_tree(of.map(Entry::offset))
            && let Ok(root) = tree.root()
        {
            let mut children = root.children();
            while let Ok(Some(child)) = children.next() {
                all.push(child.entry().clone());
            }
        }
        all
    }

    fn name(&self, entry: &Entry<'a>) -> Option<String> {
        let name = self.unit.attr_string(entry.attr_value(gimli::DW_AT_name)?).ok()?;
        Some(gimli::Reader::to_string_lossy(&name).ok()?.into_owned())
    }

    /// The entry for its type. `void` has none.
    fn target(&self, entry: &Entry) -> Option<Entry<'a>> {
        let AttributeValue::UnitRef(offset) = entry.attr_value(gimli::DW_AT_type)? else { return None };
        self.unit.entry(offset).ok()
    }

    fn definition(&mut self, entry: &Entry<'a>) -> Definition {
        let mut parameters = Vec::new();
        for child in self.children(Some(entry)) {
            match child.tag() {
                gimli::DW_TAG_formal_parameter => {
                    parameters.push((self.name(&child).unwrap_or_default(), self.type_of(&child, None)))
                }
                gimli::DW_TAG_unspecified_parameters if !parameters.is_empty() => {
                    parameters.push(("...".into(), Ok(Type::Variadic)));
                }
                _ => {}
            }
        }
        Definition { of: self.type_of(entry, None), parameters }
    }

    /// `alias` is a way to name the type, from a typedef or from the field that has it.
    fn type_of(&mut self, owner: &Entry, alias: Option<&str>) -> Read {
        let Some(entry) = self.target(owner) else { return Ok(Type::Void) };
        match entry.tag() {
            gimli::DW_TAG_typedef => {
                let own = self.name(&entry);
                let name = alias.filter(|alias| !alias.starts_with(UNNAMED)).or(own.as_deref());
                self.type_of(&entry, name)
            }
            gimli::DW_TAG_const_type => self.type_of(&entry, alias).map(constant),
            gimli::DW_TAG_volatile_type | gimli::DW_TAG_restrict_type => self.type_of(&entry, alias),
            gimli::DW_TAG_pointer_type
                if self.target(&entry).and_then(|to| self.name(&to)).is_some_and(|name| name == "FILE") =>
            {
                Ok(Type::Stream)
            }
            gimli::DW_TAG_pointer_type => self.pointer(&entry, alias),
            gimli::DW_TAG_array_type => self.array(&entry, alias),
            gimli::DW_TAG_base_type => self.base(&entry, alias),
            gimli::DW_TAG_enumeration_type => Ok(self.enumeration(&entry, alias)),
            gimli::DW_TAG_structure_type | gimli::DW_TAG_union_type => self.record(&entry, alias),
            gimli::DW_TAG_subroutine_type => {
                let Definition { of, parameters } = self.definition(&entry);
                let parameters = parameters.into_iter().map(|(_, of)| of).collect::<Result<_, _>>()?;
                Ok(Type::Callback(Box::new(Callback { returns: of?, parameters, choices: Vec::new() })))
            }
            _ => Err("of a kind that roadtest does not know".into()),
        }
    }

    fn pointer(&mut self, entry: &Entry<'a>, alias: Option<&str>) -> Read {
        let mut behind = std::iter::successors(self.target(entry), |entry| self.target(entry));
        let first = behind.find(|entry| entry.tag() != gimli::DW_TAG_typedef);
        let is_function = first.is_some_and(|entry| entry.tag() == gimli::DW_TAG_subroutine_type);
        // A struct may have no name but that of a pointer to it.
        let target =
            alias.filter(|alias| !alias.starts_with(UNNAMED)).map(|alias| format!("{UNNAMED}(*({alias})0)"));
        self.type_of(entry, target.as_deref()).map(|to| if is_function { to } else { to.pointer() })
    }

    fn array(&mut self, entry: &Entry, alias: Option<&str>) -> Read {
        let length = |range: &Entry| {
            let count = number(range, gimli::DW_AT_count)
                .or(number(range, gimli::DW_AT_upper_bound).map(|last| last + 1));
            count.map_or(Length::Constant(String::new()), Length::Fixed)
        };
        let lengths: Vec<_> = self.children(Some(entry)).iter().map(length).collect();
        let member = alias.and_then(|alias| alias.strip_prefix(UNNAMED));
        let element = member.map(|member| format!("{UNNAMED}({member}{})", "[0]".repeat(lengths.len())));
        Ok(lengths.into_iter().rfold(self.type_of(entry, element.as_deref())?, Type::array))
    }

    fn base(&self, entry: &Entry<'a>, alias: Option<&str>) -> Read {
        let (name, width) =
            (self.name(entry).unwrap_or_default(), number(entry, gimli::DW_AT_byte_size).unwrap_or(0));
        let is_signed = match (entry.attr_value(gimli::DW_AT_encoding), width) {
            (Some(AttributeValue::Encoding(gimli::DW_ATE_boolean)), _) => return Ok(Type::Bool),
            (Some(AttributeValue::Encoding(gimli::DW_ATE_float)), 4) => return Ok(Type::Float),
            (Some(AttributeValue::Encoding(gimli::DW_ATE_float)), 8) => return Ok(Type::Double),
            (Some(AttributeValue::Encoding(gimli::DW_ATE_signed | gimli::DW_ATE_signed_char)), ..=8) => true,
            (Some(AttributeValue::Encoding(gimli::DW_ATE_unsigned | gimli::DW_ATE_unsigned_char)), ..=8) => {
                false
            }
            _ => return Err(format!("a `{name}`, which roadtest cannot hold")),
        };
        // gcc and clang spell these in different orders.
        let word = match width {
            1 => "char",
            2 => "short",
            4 => "int",
            _ => {
                if name.contains("long long") {
                    "long long"
                } else {
                    "long"
                }
            }
        };
        let is_standard = |alias: &&str| {
            *alias == "size_t" || alias.trim_start_matches('u').starts_with("int") && alias.ends_with("_t")
        };
        let name = match (alias.filter(is_standard), name.as_str()) {
            (Some(alias), _) => alias.into(),
            (_, "char") => return Ok(Type::Char),
            (_, "int") => return Ok(Type::Int),
            _ if !is_signed => format!("unsigned {word}"),
            _ if width == 1 => "signed char".into(),
            _ => word.into(),
        };
        Ok(Type::Integer { name, width, is_signed, enumerators: Vec::new() })
    }

    /// A student's file is sure to have the name that the prototypes use.
    fn spelling(&mut self, entry: &Entry<'a>, word: &str, alias: Option<&str>) -> String {
        let tag = self.name(entry).map(|tag| format!("{word} {tag}"));
        let name = match alias {
            Some(alias) if !alias.starts_with(UNNAMED) || tag.is_none() => alias.into(),
            _ => tag.unwrap_or(word.into()),
        };
        self.spellings.entry(entry.offset()).or_insert(name).clone()
    }

    fn enumeration(&mut self, entry: &Entry<'a>, alias: Option<&str>) -> Type {
        let enumerator = |child: &Entry<'a>| {
            let value = child.attr(gimli::DW_AT_const_value)?;
            let is_signed = matches!(value.raw_value(), AttributeValue::Sdata(_));
            Some((
                self.name(child)?,
                if is_signed { value.sdata_value()? } else { value.udata_value()?.cast_signed() },
            ))
        };
        let enumerators: Vec<_> = self.children(Some(entry)).iter().filter_map(enumerator).collect();
        let width = number(entry, gimli::DW_AT_byte_size).unwrap_or(size_of::<i32>());
        // Visual Studio's are an `int`.
        let is_signed = width == size_of::<i32>() || enumerators.iter().any(|(_, value)| *value < 0);
        Type::Integer { name: self.spelling(entry, "enum", alias), width, is_signed, enumerators }
    }

    fn record(&mut self, entry: &Entry<'a>, alias: Option<&str>) -> Read {
        let is_union = entry.tag() == gimli::DW_TAG_union_type;
        let word = if is_union { "union" } else { "struct" };
        let name = self.spelling(entry, word, alias);
        let width = number(entry, gimli::DW_AT_byte_size).filter(|_| !self.opaque.contains(&entry.offset()));
        let Some(width) = width else { return Ok(Type::Opaque(name)) };
        if self.open.contains(&entry.offset()) {
            return Ok(Type::Named(name));
        }
        self.open.push(entry.offset());
        let members =
            self.children(Some(entry)).into_iter().filter(|child| child.tag() == gimli::DW_TAG_member);
        let read = members.map(|member| {
            let field = self.name(&member).ok_or(format!("a {word} with a member that has no name"))?;
            let of = self.type_of(&member, Some(&format!("{UNNAMED}((({name} *)0)->{field})")));
            let (offset, of) = placed(
                &member,
                of.and_then(plain).map_err(|why| format!("a {word} whose `{field}` is {why}"))?,
            );
            if of.holds_pointer() && (is_union || !offset.is_multiple_of(size_of::<usize>())) {
                return Err(format!(
                    "a {} that holds a pointer",
                    if is_union { word } else { "packed struct" }
                ));
            }
            Ok((offset, (field, of)))
        });
        let read: Result<_, String> = read.collect();
        self.open.pop();
        let (offsets, fields) = read?;
        Ok(Type::Struct { name, fields, layout: Layout { width, offsets, is_union } })
    }
}

/// A member's offset, and its type as a bit-field if it is one.
fn placed(member: &Entry, of: Type) -> (usize, Type) {
    let start = number(member, gimli::DW_AT_data_member_location).unwrap_or(0);
    let Some(count) = number(member, gimli::DW_AT_bit_size) else { return (start, of) };
    // DWARF 2, which clang follows, counts down from the top of the word that holds it.
    let from_top = member
        .attr(gimli::DW_AT_bit_offset)
        .and_then(|offset| offset.udata_value().map(u64::cast_signed).or(offset.sdata_value()));
    let word = number(member, gimli::DW_AT_byte_size).unwrap_or(0);
    let old_style = from_top.map(|above| (((start + word) * 8 - count) as i64 - above) as usize);
    let bit = number(member, gimli::DW_AT_data_bit_offset).or(old_style).unwrap_or(start * 8);
    let of = match of {
        Type::Integer { name, width, enumerators, .. } if !enumerators.is_empty() => {
            let is_signed = enumerators.iter().any(|(_, value)| *value < 0);
            Type::Integer { name, width, is_signed, enumerators }
        }
        other => other,
    };
    (bit / 8, Type::Bits { of: Box::new(of), first: (bit % 8) as u8, count: count as u8 })
}

/// `const` belongs to an array's elements, and says nothing that matters of a pointer itself.
pub fn constant(of: Type) -> Type {
    match of {
        Type::Array(element, length) => constant(*element).array(length),
        Type::Pointer(_) | Type::Stream | Type::Callback(_) | Type::Const(_) => of,
        _ => of.constant(),
    }
}

/// A field's type, with no `const`.
fn plain(of: Type) -> Read {
    match of {
        Type::Const(of) => Ok(*of),
        Type::Array(_, Length::Constant(_)) => Err("an array with no length".into()),
        Type::Stream => Err("a FILE *".into()),
        Type::Opaque(_) => Err("an opaque struct, and not a pointer to one".into()),
        of => Ok(of),
    }
}
