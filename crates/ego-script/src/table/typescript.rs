//! JSON Schema as TypeScript types.

use serde_json::{Map, Value};

use super::shape::{properties, variants};

/// How deep named types are written out, since one may contain itself.
const EXPANSION_DEPTH: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Types<'a> {
    /// Named types to write out in place. Without them, a reference is shown as its name.
    definitions: Option<&'a Map<String, Value>>,
    depth: usize,
}

impl<'a> Types<'a> {
    pub fn expanding(definitions: &'a Map<String, Value>) -> Self {
        Self { definitions: Some(definitions), depth: 0 }
    }

    pub fn render(self, schema: &Value) -> String {
        self.alternatives(schema).join(" | ")
    }

    /// For a property that may be left out, where `| null` would only be noise.
    pub fn render_present(self, schema: &Value) -> String {
        let mut alternatives = self.alternatives(schema);
        alternatives.retain(|it| it != "null");
        if alternatives.is_empty() { "null".into() } else { alternatives.join(" | ") }
    }

    pub fn property(self, name: &str, schema: &Value, required: bool) -> String {
        if required {
            format!("{name}: {}", self.render(schema))
        } else {
            format!("{name}?: {}", self.render_present(schema))
        }
    }

    fn alternatives(self, schema: &Value) -> Vec<String> {
        let mut all: Vec<String> = if let Some(written) = schema["tsType"].as_str() {
            vec![written.to_owned()]
        } else if let Some(reference) = schema["$ref"].as_str() {
            self.named(reference.rsplit('/').next().unwrap_or(reference))
        } else if let Some(constant) = schema.get("const") {
            vec![literal(constant)]
        } else if let Some(constants) = schema["enum"].as_array() {
            constants.iter().map(literal).collect()
        } else if let Some(variants) = variants(schema) {
            let shared = schema.get("properties").map(|_| format!("{} & ", self.object(schema))).unwrap_or_default();
            variants.iter().flat_map(|variant| self.alternatives(variant)).map(|it| shared.clone() + &it).collect()
        } else if let Some(kinds) = schema["type"].as_array() {
            kinds.iter().map(|kind| self.of_kind(kind, schema)).collect()
        } else {
            vec![self.of_kind(&schema["type"], schema)]
        };
        all.dedup();
        all
    }

    fn named(self, name: &str) -> Vec<String> {
        match self.definitions.and_then(|definitions| definitions.get(name)) {
            Some(schema) if self.depth < EXPANSION_DEPTH => Self { depth: self.depth + 1, ..self }.alternatives(schema),
            _ => vec![name.to_owned()],
        }
    }

    fn of_kind(self, kind: &Value, schema: &Value) -> String {
        match kind.as_str() {
            Some("integer") => "number".into(),
            Some("array") => self.array(schema),
            Some("object") => self.object(schema),
            Some(simple) => simple.into(),
            None => "any".into(),
        }
    }

    fn array(self, schema: &Value) -> String {
        if let Some(items) = schema["prefixItems"].as_array() {
            return format!("[{}]", items.iter().map(|item| self.render(item)).collect::<Vec<_>>().join(", "));
        }
        match self.alternatives(&schema["items"]).as_slice() {
            [only] if !only.contains(" | ") || only.starts_with('{') => format!("{only}[]"),
            several => format!("({})[]", several.join(" | ")),
        }
    }

    fn object(self, schema: &Value) -> String {
        let fields: Vec<_> = properties(schema).map(|(name, it, required)| self.property(name, it, required)).collect();
        if fields.is_empty() {
            return format!("Record<string, {}>", self.render(&schema["additionalProperties"]));
        }
        format!("{{{}}}", fields.join(", "))
    }
}

fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("'{text}'"))
}

/// A schema's doc comment, on one line.
pub(crate) fn description(schema: &Value) -> Option<String> {
    Some(schema["description"].as_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|text| !text.is_empty())
}
