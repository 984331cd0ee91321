//! A helper's parameters, read from the schema of its argument struct.

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Helper, Side};
use crate::{Args, ArgumentKind, Seconds, TabId, values::Millis};

/// The options that every page helper takes.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PageArgs {
    /// The tab to work on, or its id. Default: the space's current tab.
    pub tab: Option<TabId>,
    /// Seconds to allow.
    pub timeout: Option<Seconds>,
}

/// The option that every method takes, if it works on a page.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MethodArgs {
    /// Milliseconds to allow.
    pub timeout: Option<Millis>,
}

pub(crate) struct Field {
    pub name: String,
    pub schema: Value,
    pub required: bool,
    pub kind: ArgumentKind,
    /// Comes from [`PageArgs`] or [`MethodArgs`], not from the helper's own struct.
    pub common: bool,
}

pub(crate) struct Shape {
    pub fields: Vec<Field>,
    /// Takes options of any name.
    pub open: bool,
}

impl Shape {
    pub(super) fn of(helper: &Helper) -> Self {
        let mut generator = SchemaSettings::default().with(|it| it.inline_subschemas = true).into_generator();
        let schema = (helper.args_schema)(&mut generator);
        let open = schema.get("additionalProperties").is_some_and(|others| others != false);
        let mut shape = Self { fields: Vec::new(), open };
        shape.add(&schema, false);
        if helper.side() == Side::Page {
            let common = if helper.is_member() { MethodArgs::json_schema } else { PageArgs::json_schema };
            shape.add(&common(&mut generator), true);
        }
        shape
    }

    fn add(&mut self, schema: &Schema, common: bool) {
        for (name, property, required) in properties(schema.as_value()) {
            if self.field(name).is_none() {
                let kind = ArgumentKind::of_field(property, required);
                self.fields.push(Field { name: name.to_owned(), schema: property.clone(), required, kind, common });
            }
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(super) fn common(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|field| field.common).map(|field| field.name.as_str())
    }
}

impl Helper {
    /// The positional parameters, in order, each with whether it collects the rest.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (&Field, bool)> {
        self.positional.iter().filter_map(|written| {
            let name = written.trim_end_matches("...");
            Some((self.shape().field(name)?, name != *written))
        })
    }

    /// `None` if the helper has no argument of that name.
    pub(crate) fn argument_kind(&self, name: &str) -> Option<ArgumentKind> {
        self.shape().field(name).map(|field| field.kind)
    }

    /// The name of the first of `args` that is of this kind.
    pub(crate) fn find_argument(&self, args: &Args, kind: ArgumentKind) -> Option<&str> {
        let field = self.shape().fields.iter().find(|field| field.kind == kind && args.contains_key(&field.name))?;
        Some(&field.name)
    }

    /// The schema of one argument, cut down to its description and its plainest type.
    #[doc(hidden)]
    pub fn simple_schema(&self, argument: &str) -> Option<Value> {
        let schema = &self.shape().field(argument)?.schema;
        let json_type = ["string", "boolean", "integer", "number"].into_iter().find(|name| admits(schema, name))?;
        Some(json!({ "type": json_type, "description": schema.get("description")? }))
    }

    pub(crate) fn options(&self) -> impl Iterator<Item = &Field> {
        let is_positional = |name: &str| self.positional.iter().any(|written| written.trim_end_matches("...") == name);
        self.shape().fields.iter().filter(move |field| !is_positional(&field.name))
    }
}

/// The properties of an object schema: name, schema, and whether it is required.
pub(crate) fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value, bool)> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, property)| {
        let required = schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        (name.as_str(), property, required)
    })
}

/// The alternatives of a union schema.
pub(crate) fn variants(schema: &Value) -> Option<&Vec<Value>> {
    schema["anyOf"].as_array().or(schema["oneOf"].as_array())
}

/// Whether `schema` lets a value be of the JSON type `kind`.
pub(crate) fn admits(schema: &Value, kind: &str) -> bool {
    match (variants(schema), &schema["type"]) {
        (Some(variants), _) => variants.iter().any(|variant| admits(variant, kind)),
        (None, Value::Array(kinds)) => kinds.iter().any(|it| it == kind),
        (None, Value::String(only)) => only == kind,
        (None, _) => true,
    }
}

/// Whether `object` has every property that `schema`, or one of its alternatives, requires of an object.
pub(super) fn could_be(schema: &Value, object: &Args) -> bool {
    match variants(schema) {
        Some(variants) => variants.iter().any(|variant| could_be(variant, object)),
        None => {
            admits(schema, "object")
                && properties(schema).all(|(name, _, required)| !required || object.contains_key(name))
        }
    }
}
