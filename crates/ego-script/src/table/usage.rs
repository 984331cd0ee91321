//! How a helper is called, as both the manual and argument errors show it.

use super::{Helper, shape::Field, typescript::Types};

/// The ways to call a helper, such as `fillInput(target, value, {clearFirst})`.
pub(crate) fn signatures(helper: &Helper) -> Vec<String> {
    if !helper.signatures.is_empty() {
        return helper.signatures.iter().map(|signature| (*signature).to_owned()).collect();
    }
    if helper.is_property {
        return vec![helper.name().to_owned()];
    }
    let parameters = helper.parameters().map(|(field, rest)| match (rest, field.required) {
        (true, _) => format!("...{}", field.name),
        (false, true) => field.name.clone(),
        (false, false) => format!("[{}]", field.name),
    });
    let shows_timeout = helper.is_member() && helper.shape().fields.iter().any(|field| !field.common);
    let options: Vec<_> =
        helper.options().filter(|field| !field.common || shows_timeout).map(|field| field.name.as_str()).collect();
    let options = (!options.is_empty()).then(|| format!("{{{}}}", options.join(", ")));
    vec![format!("{}({})", helper.name(), parameters.chain(options).collect::<Vec<_>>().join(", "))]
}

pub(crate) fn argument_type(field: &Field) -> String {
    Types::default().render_present(&field.schema)
}
