//! What a helper's argument holds. The trail and saved tools treat each kind in its own way.

use schemars::{Schema, transform::Transform};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The keyword under which a field's schema holds its kind.
const KEYWORD: &str = "argumentKind";

/// What an argument holds. Mark a field of the argument struct with it:
///
/// ```
/// # use ego_script::ArgumentKind;
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Sign {
///     #[schemars(transform = ArgumentKind::Target)]
///     target: String,
///     #[schemars(transform = ArgumentKind::Opaque)]
///     token: String,
/// }
/// ```
///
/// Without a mark, a required string is [`Text`](Self::Text) and anything else is [`Literal`](Self::Literal).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A saved tool repeats it exactly as it was given.
    Literal,
    /// Plain text, in which a saved tool may put its own arguments.
    Text,
    /// Text that goes into the page. The trail hides it, unless it went into an ordinary field.
    TypedText,
    /// The same as `TypedText`, but it is markup.
    TypedHtml,
    /// A key or chord. The trail hides one that may be part of a password.
    Key,
    /// It may hold credentials, so the trail never keeps it.
    Opaque,
    /// A URL, or a part of one.
    Url,
    /// A ref, selector or locator. A saved tool replaces a ref with its locator.
    Target,
    /// Paths of files that the helper reads.
    Files,
    /// JavaScript. The trail hides the data in it, and in the `Text` arguments beside it. A saved tool never puts its arguments inside it.
    Code,
    /// The id of a frame, which a later run cannot use.
    FrameId,
    /// An option that makes sense only in the run that gave it. A saved tool leaves it out.
    NotSaved,
    /// A time in seconds. A field of the type [`Seconds`](crate::Seconds) needs no mark.
    Seconds,
}

impl ArgumentKind {
    pub(crate) fn of_field(schema: &Value, is_required: bool) -> Self {
        let is_free_text = schema["type"] == "string" && schema.get("enum").is_none();
        let unmarked = if is_required && is_free_text { Self::Text } else { Self::Literal };
        Self::deserialize(&schema[KEYWORD]).unwrap_or(unmarked)
    }
}

impl Transform for ArgumentKind {
    fn transform(&mut self, schema: &mut Schema) {
        schema.insert(KEYWORD.into(), json!(self));
    }
}
