//! How a rule that is marked against a model solution describes its inputs.

use std::{borrow::Cow, fmt, marker::PhantomData};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{
        self, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

#[derive(Clone, Default, PartialEq)]
pub struct Recipe {
    pub inputs: IndexMap<String, Input>,
    pub before: Vec<SetUp>,
    pub condition: Option<String>,
    pub stdin: Option<String>,
    pub up_to: IndexMap<String, Scalar>,
    pub tolerance: Option<f64>,
    pub patience: Option<u8>,
}

/// A call that is made before the judged one. Parameters of the same name share one variable.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetUp {
    pub call: String,
    pub times: Option<Input>,
    #[serde(default)]
    pub inputs: IndexMap<String, Input>,
    /// The variable that takes its result.
    pub returns: Option<String>,
}

/// A value, a range such as `1..n`, `out`, a list of choices, or a description.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Input(pub Form<Vec<Input>, Box<Shape>>);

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
    pub sorted: bool,
    pub distinct: bool,
    /// One element of this array or string.
    pub pick: Option<String>,
    /// The value itself, beside other keys.
    pub is: Option<Input>,

    /// Whether its arrays of char are compared as strings.
    pub text: Option<bool>,
}

impl Input {
    pub fn text(text: &str) -> Self {
        Self(Form::Text(Scalar(text.into())))
    }

    pub fn shape(&self) -> Option<&Shape> {
        match &self.0 {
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
#[derive(Clone, Serialize, JsonSchema)]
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
        f.write_str("a value (quote one that starts with #, or is only blanks)")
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
