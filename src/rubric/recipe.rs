//! How a rule that is marked against a model solution describes its inputs.

use std::{borrow::Cow, fmt, marker::PhantomData, ops::Range};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{
        self, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

use serde_saphyr::Spanned;

use super::WorldText;

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Recipe {
    pub inputs: IndexMap<String, Input>,
    pub before: Vec<SetUp>,
    pub after: Vec<SetUp>,
    /// An input, and its sizes in order.
    pub growth: Option<(String, Vec<u16>)>,
    pub condition: Option<String>,
    /// A condition on the model's answer.
    pub when: Option<String>,
    pub checker: Option<String>,
    pub world: WorldText,
    pub up_to: IndexMap<String, Scalar>,
    pub tolerance: Option<f64>,
    pub patience: Option<u8>,
}

/// A call that is made before the judged one. Parameters of the same name share one variable.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetUp {
    #[serde(default)]
    pub call: String,
    /// In place of `call`: a function among the helpers, whose results become inputs.
    pub build: Option<String>,
    /// In place of `call`: one of these is chosen each time.
    #[serde(default)]
    pub any: Vec<SetUp>,
    pub times: Option<Input>,
    #[serde(default)]
    pub inputs: IndexMap<String, Input>,
    /// The variable that takes its result.
    pub returns: Option<String>,
}

/// A value, a range such as `1..n`, `out`, a list of choices, or a description.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Input {
    pub form: Form<Vec<Input>, Box<Shape>>,
    #[serde(skip)]
    pub is_quoted: bool,
    /// The bytes of the file that it was read from.
    #[serde(skip)]
    written_at: Range<usize>,
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value: form, defined, .. } = Spanned::deserialize(deserializer)?;
        let [start, length] =
            [defined.span().byte_offset(), defined.span().byte_len()].map(|n| n.unwrap_or(0) as usize);
        Ok(Self { form, is_quoted: false, written_at: start..start + length })
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    /// Of an array or a string.
    pub length: Option<Input>,
    /// What an array's elements are.
    pub each: Option<Input>,
    /// A string's characters, such as `a-z0-9`.
    pub alphabet: Option<String>,
    /// How many elements there is room for.
    pub capacity: Option<Scalar>,
    /// A struct's.
    pub fields: IndexMap<String, Input>,
    /// True, or for structs the field to sort them by.
    pub sorted: Option<Scalar>,
    pub distinct: bool,
    /// One element of this array or string.
    pub pick: Option<String>,
    /// The value itself, beside other keys.
    pub is: Option<Input>,

    /// Whether its arrays of char are compared as strings.
    pub text: Option<bool>,
    /// How a list or a tree is linked up.
    pub links: Option<Links>,
    /// The field by which a search tree is ordered. The default is its first.
    pub key: Option<String>,
    /// What a void pointer points to, or what a ... takes.
    #[serde(rename = "type")]
    pub written_type: Option<String>,
    /// A pointer to an element or a node of this other input.
    pub into: Option<String>,
    /// Which one: an index, `last` or `any`, which is the default. With no `into`, a node of this list or tree itself.
    pub at: Option<Scalar>,
    /// With true, it is a block from malloc, which the function may free.
    pub heap: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Links {
    /// A list whose last node leads to its first.
    Circular,
    /// The keys are inserted in their order. This is the default for a tree.
    SearchTree,
    /// Any shape, with the keys in no order.
    AnyTree,
    /// Row by row from the root, with NULL for a child that is missing.
    Levels,
}

impl SetUp {
    /// Itself, or each call that it chooses from.
    pub fn calls(&self) -> Vec<&Self> {
        if self.any.is_empty() { vec![self] } else { self.any.iter().flat_map(Self::calls).collect() }
    }

    fn respell(&mut self, file: &str) {
        self.inputs.values_mut().chain(&mut self.times).for_each(|input| input.respell(file));
        self.any.iter_mut().for_each(|call| call.respell(file));
    }
}

impl Recipe {
    /// YAML reads `007` as 7 and `1.50` as 1.5, which a string must not become. `file` has the spellings.
    pub(super) fn respell(&mut self, file: &str) {
        self.before.iter_mut().chain(&mut self.after).for_each(|call| call.respell(file));
        self.inputs.values_mut().for_each(|input| input.respell(file));
    }

    /// Each call that may come before or after the function's own.
    pub fn other_calls(&self) -> impl Iterator<Item = &SetUp> {
        self.before.iter().chain(&self.after).flat_map(SetUp::calls)
    }

    /// The helpers that make its inputs.
    pub fn builders(&self) -> impl Iterator<Item = &String> {
        self.other_calls().filter_map(|set_up| set_up.build.as_ref())
    }

    /// Whether its calls come in any order, some of which the model may refuse.
    pub fn has_sequences(&self) -> bool {
        self.before.iter().chain(&self.after).any(|set_up| !set_up.any.is_empty())
    }
}

impl Shape {
    /// The keys that it has.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("length", self.length.is_some()),
            ("each", self.each.is_some()),
            ("alphabet", self.alphabet.is_some()),
            ("capacity", self.capacity.is_some()),
            ("fields", !self.fields.is_empty()),
            ("sorted", self.order().is_some()),
            ("distinct", self.distinct),
            ("pick", self.pick.is_some()),
            ("is", self.is.is_some()),
            ("text", self.text.is_some()),
            ("links", self.links.is_some()),
            ("key", self.key.is_some()),
            ("type", self.written_type.is_some()),
            ("into", self.into.is_some()),
            ("at", self.at.is_some()),
            ("heap", self.heap),
        ];
        keys.into_iter().filter_map(|(key, is_there)| is_there.then_some(key))
    }

    /// If it is sorted: by which field, if it names one.
    pub fn order(&self) -> Option<Option<&str>> {
        let word =
            self.sorted.as_ref().map(|word| &*word.0).filter(|word| !word.eq_ignore_ascii_case("false"))?;
        Some((!word.eq_ignore_ascii_case("true")).then_some(word))
    }
}

impl Input {
    pub fn new(form: Form<Vec<Input>, Box<Shape>>) -> Self {
        Self { form, is_quoted: false, written_at: 0..0 }
    }

    pub fn text(text: &str) -> Self {
        Self::new(Form::Text(Scalar(text.into())))
    }

    fn respell(&mut self, file: &str) {
        match &mut self.form {
            Form::Text(Scalar(text)) => {
                let written = file.get(self.written_at.clone()).unwrap_or_default();
                self.is_quoted = written.starts_with(['"', '\'']);
                let is_converted = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
                if is_converted
                    && !self.is_quoted
                    && !written.is_empty()
                    && !written.contains(char::is_whitespace)
                {
                    *text = written.into();
                }
            }
            Form::List(options) => options.iter_mut().for_each(|option| option.respell(file)),
            Form::Map(shape) => {
                let Shape { length, each, is, fields, .. } = &mut **shape;
                [length, each, is]
                    .into_iter()
                    .flatten()
                    .chain(fields.values_mut())
                    .for_each(|part| part.respell(file));
            }
        }
    }

    pub fn shape(&self) -> Option<&Shape> {
        match &self.form {
            Form::Text(_) => None,
            Form::List(options) => options.iter().find_map(Self::shape),
            Form::Map(shape) => Some(shape),
        }
    }
}

/// Text, also where YAML would see a number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scalar(pub String);

impl JsonSchema for Scalar {
    fn schema_name() -> Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "boolean"] })
    }
}

/// Whichever is written. `#[serde(untagged)]` would lose the line and the cause of any mistake inside.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Form<List, Map> {
    Text(Scalar),
    List(List),
    Map(Map),
}

/// For a form that a key cannot have.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub enum Never {}

impl<'de> Deserialize<'de> for Never {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("this has the wrong shape: look for a missing or a spare `-`"))
    }
}

struct Forms<List, Map>(PhantomData<(List, Map)>);

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>> Deserialize<'de> for Form<List, Map> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Forms(PhantomData))
    }
}

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>> Visitor<'de> for Forms<List, Map> {
    type Value = Form<List, Map>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value (quote one that starts with #, is only blanks, or is null or ~)")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Form::Text(Scalar(text.into())))
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Self::Value, E> {
        self.visit_str(&truth.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(list)).map(Form::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Map::deserialize(MapAccessDeserializer::new(map)).map(Form::Map)
    }
}
