use serde_json::{Map, Value};

use crate::spelling::suggestion;
use crate::{Error, Result, Tool, ValueType};

impl Tool {
    /// Checks a call's arguments and reports every problem at once. `null` stands for "not given".
    pub fn check_arguments(&self, tool_name: &str, arguments: &Value) -> Result<()> {
        let problems = match arguments {
            Value::Object(given) => self.problems_with(given),
            Value::Null => self.problems_with(&Map::new()),
            other => vec![format!("expected an object, got {}", ValueType::of(other))],
        };
        if problems.is_empty() {
            return Ok(());
        }
        Err(Error::Arguments { tool: tool_name.to_owned(), problems, signature: self.signature() })
    }

    /// The arguments as TypeScript would write them, but for the type of a string: `{title, count?: integer}`.
    pub fn signature(&self) -> String {
        let fields = self.args.iter().map(|(name, argument)| {
            let typed = format!("{name}{}: {}", if argument.required { "" } else { "?" }, argument.value_type);
            typed.trim_end_matches(": string").to_owned()
        });
        format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
    }

    // Values are never echoed: one may be a password.
    fn problems_with(&self, given: &Map<String, Value>) -> Vec<String> {
        let unknown = given.keys().filter(|name| !self.args.contains_key(*name)).map(|name| {
            match suggestion(name, self.args.keys().map(String::as_str)) {
                Some(known) => format!("unknown argument {name:?} (did you mean {known:?}?)"),
                None => format!("unknown argument {name:?}"),
            }
        });
        let wrong = self.args.iter().filter_map(|(name, argument)| match given.get(name) {
            None | Some(Value::Null) => argument.required.then(|| format!("{name:?} is required")),
            Some(value) if argument.value_type.accepts(value) => None,
            Some(value) => Some(format!("{name:?} must be {}, got {}", argument.value_type, ValueType::of(value))),
        });
        unknown.chain(wrong).collect()
    }
}

impl ValueType {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Unknown,
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    fn accepts(self, value: &Value) -> bool {
        match self {
            Self::Unknown => true,
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            _ => self == Self::of(value),
        }
    }
}
