//! From an argument list to a typed struct, with errors that say how to correct the call.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Helper,
    shape::{admits, could_be},
    usage,
};
use crate::{
    Args, ArgumentKind, Failure,
    backend::{PAGE, RECEIVER},
};

/// A time in seconds that is this long was probably meant as milliseconds.
const LIKELY_MILLISECONDS: f64 = 1000.0;

impl Helper {
    /// Gives positional arguments their names and merges in the options. Nulls count as absent.
    pub(crate) fn fold(&self, mut values: Vec<Value>) -> Result<Args, Failure> {
        let has_receiver = self.is_member() && values.first().is_some_and(|first| first.get(PAGE).is_some());
        let mut args = match has_receiver.then(|| values.remove(0)) {
            Some(Value::Object(receiver)) => self.merge(Args::new(), receiver)?,
            _ => Args::new(),
        };
        let values = if let Some(reshape) = self.reshape { reshape(values) } else { values };
        let mut values = values.into_iter().peekable();
        for name in self.positional {
            if let Some(rest) = name.strip_suffix("...") {
                args.insert(rest.into(), values.by_ref().collect());
            } else if let Some(value) = values.next_if(|value| !self.stands_for_options(name, value))
                && (!value.is_null() || self.nullable == Some(name))
            {
                args.insert((*name).into(), value);
            }
        }
        let mut remaining = values.filter(|value| !value.is_null());
        match (remaining.next(), remaining.next()) {
            (None, _) => Ok(args),
            (Some(Value::Object(options)), None) => self.merge(args, options),
            (Some(Value::String(text)), None) if text.starts_with('{') => {
                Err(self.misuse("the options are text, not an object; on a command line, write JSON with quoted keys"))
            }
            (Some(_), None) if self.positional.is_empty() => Err(self.misuse("options go by name, in an object")),
            _ => Err(self.misuse("too many arguments; options go in one final object")),
        }
    }

    fn stands_for_options(&self, parameter: &str, value: &Value) -> bool {
        let Value::Object(object) = value else { return false };
        self.shape().field(parameter).is_some_and(|field| !field.required && !could_be(&field.schema, object))
    }

    fn merge(&self, mut args: Args, options: Args) -> Result<Args, Failure> {
        for (name, value) in options.into_iter().filter(|(_, value)| !value.is_null()) {
            if args.contains_key(&name) {
                return Err(self.misuse(&format!("{name} is given twice")));
            }
            args.insert(name, value);
        }
        Ok(args)
    }

    /// Turns the words of a command line into an argument list. A word is JSON where its parameter takes such a
    /// value and no text, or where it is an object or array that the parameter takes; otherwise it is text.
    #[doc(hidden)]
    pub fn values_from_words(&self, words: &[String]) -> Vec<Value> {
        let mut parameters = self.parameters();
        let read = |word: &String| {
            let field = parameters.next().filter(|(_, rest)| !rest).map(|(field, _)| field);
            let Ok(value) = serde_json::from_str::<Value>(word) else { return word.as_str().into() };
            let is_json = field.is_none_or(|field| match value {
                Value::Object(_) => admits(&field.schema, "object") || !field.required,
                Value::Array(_) => admits(&field.schema, "array"),
                _ => !admits(&field.schema, "string") || admits(&field.schema, "boolean"),
            });
            if is_json { value } else { word.as_str().into() }
        };
        words.iter().map(read).collect()
    }

    /// Refuses unknown options, and times that look like milliseconds.
    pub(crate) fn check(&self, args: &Args) -> Result<(), Failure> {
        for (name, value) in args.iter().filter(|(name, _)| !(self.is_member() && RECEIVER.contains(&name.as_str()))) {
            if !self.positional.contains(&name.as_str()) && self.shape().field(name).is_none() && !self.shape().open {
                let near = ego_learning::spelling::closest(name, self.options().map(|field| field.name.as_str()));
                let hint = near.map_or("it takes none".into(), |near| format!("the nearest is {near}"));
                return Err(self.misuse(&format!("unknown option {name:?}; {hint}")));
            }
            if let Some(time) = value.as_f64().filter(|time| *time >= LIKELY_MILLISECONDS)
                && self.argument_kind(name) == Some(ArgumentKind::Seconds)
                && !self.long_timeout
            {
                let (helper, meant) = (self.name(), time / 1000.0);
                return Err(Failure::invalid_argument(format!(
                    "{helper}: times are in seconds, and {time} looks like milliseconds. Did you mean {meant}?"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn decode<A: DeserializeOwned>(&self, args: Args) -> Result<A, Failure> {
        serde_path_to_error::deserialize(Value::Object(args))
            .map_err(|error| self.mismatch(&error.path().to_string(), &error.inner().to_string()))
    }

    fn mismatch(&self, path: &str, problem: &str) -> Failure {
        // These two of serde's messages name Rust types, which mean nothing to a script.
        let names_rust = problem.starts_with("data did not match") || problem.starts_with("invalid type");
        self.misuse(&match self.shape().field(path) {
            Some(field) if names_rust => format!("{path} must be {}", usage::argument_type(field)),
            _ if path == "." => problem.replace("missing field", "missing argument"),
            _ => format!("{path}: {problem}"),
        })
    }

    fn misuse(&self, problem: &str) -> Failure {
        let usage = usage::signatures(self).join(" or ");
        Failure::invalid_argument(format!("{}: {}. Usage: {usage}", self.name(), problem.trim_end_matches('.')))
    }
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde::{Deserialize, Serialize};
    use serde_json::json;

    use super::*;
    use crate::{Caller, TabId};

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "camelCase")]
    struct Save {
        text: String,
        path: Option<String>,
        #[schemars(transform = ArgumentKind::Seconds)]
        timeout: Option<f64>,
        #[serde(flatten)]
        more: More,
    }

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "camelCase")]
    struct More {
        clear_first: Option<bool>,
    }

    fn save() -> Helper {
        Helper::caller("save", &["text", "path"], "", async |_, args: Save| Ok::<_, Failure>(args))
    }

    async fn call(helper: Helper, values: Value) -> Result<Value, Failure> {
        let args = helper.fold(serde_json::from_value(values).unwrap())?;
        helper.run_at_caller(Caller::new("/", "/"), args).await?.parse()
    }

    #[tokio::test]
    async fn options_may_stand_in_for_an_omitted_parameter() {
        let expected = json!({"text": "a", "path": null, "timeout": null, "clearFirst": true});
        for values in [json!(["a", {"clearFirst": true}]), json!(["a", null, {"clearFirst": true, "x": null}, null])] {
            assert_eq!(call(save(), values).await.unwrap(), expected);
        }
    }

    #[tokio::test]
    async fn an_object_stays_positional_where_the_parameter_takes_one() {
        #[derive(Deserialize, JsonSchema)]
        struct Close {
            tab: Option<TabId>,
            rest: Vec<Value>,
        }
        let close = async |_, args: Close| Ok::<_, Failure>((args.tab.map(|tab| tab.0), args.rest));
        let helper = Helper::caller("close", &["tab", "rest..."], "", close);
        let result = call(helper, json!([{"targetId": "T", "title": ""}, null, {"a": 1}])).await;
        assert_eq!(result.unwrap(), json!(["T", [null, {"a": 1}]]));
    }

    #[test]
    fn an_object_that_is_no_tab_is_the_options() {
        #[derive(Deserialize, JsonSchema)]
        struct Close {
            tab: Option<TabId>,
        }
        let helper = Helper::page("close", &["tab"], "", async |_, args: Close| Ok::<_, Failure>(args.tab.is_some()));
        assert_eq!(Value::Object(helper.fold(vec![json!({"timeout": 1})]).unwrap()), json!({"timeout": 1}));
    }

    #[tokio::test]
    async fn a_wrong_call_is_told_how_to_correct_itself() {
        let usage = "Usage: save(text, [path], {timeout, clearFirst})";
        for (values, problem) in [
            (json!(["a", {"clear": true}]), "unknown option \"clear\"; the nearest is clearFirst"),
            (json!([7]), "text must be string"),
            (json!([]), "missing argument `text`"),
            (json!(["a", "b", "c"]), "too many arguments; options go in one final object"),
            (json!(["a", "b", {"path": "c"}]), "path is given twice"),
        ] {
            assert_eq!(call(save(), values).await.unwrap_err().message, format!("save: {problem}. {usage}"));
        }
    }

    #[tokio::test]
    async fn milliseconds_are_refused_unless_the_helper_waits_long() {
        let values = json!(["a", {"timeout": 1000}]);
        assert!(call(save(), values.clone()).await.unwrap_err().message.ends_with("Did you mean 1?"));
        assert_eq!(call(save().long_timeout(), values).await.unwrap()["timeout"], 1000.0);
    }

    #[test]
    fn words_stay_text_where_the_parameter_is_text() {
        let words = ["007.0", "12", r#"{"timeout": 2}"#].map(String::from);
        assert_eq!(save().values_from_words(&words), [json!("007.0"), json!("12"), json!({"timeout": 2})]);
        assert_eq!(save().values_from_words(&["{}".into(), "{}".into()]), [json!("{}"), json!({})]);
    }
}
