//! What the table says about itself: `help()`, the reference page and the TypeScript declarations.

mod declarations;

use schemars::{SchemaGenerator, generate::SchemaSettings};

use crate::{
    Failure, Helper, Side, Table,
    table::{
        shape::Field,
        typescript::{Types, description},
        usage::{argument_type, signatures},
    },
};

const PAGE_OPTIONS: &str = "Every page helper also takes the options `tab` (default: the current tab) and `timeout`.";
const UNITS: &str = "Times are in seconds, unless a name ends in `Ms`.";

impl Table {
    /// The usage of the named helpers or, with no names, a list of all.
    pub fn help(&self, names: &[String]) -> Result<String, Failure> {
        if names.is_empty() {
            return Ok(self.overview());
        }
        let entries = names.iter().map(|name| self.get(name).map(help_entry));
        Ok(entries.collect::<Result<Vec<_>, _>>()?.join("\n\n"))
    }

    fn overview(&self) -> String {
        let mut lines = vec![format!("help('name') explains one. {UNITS} {PAGE_OPTIONS}")];
        for (title, helpers) in self.listed_groups() {
            lines.push(format!("{title}:"));
            lines.extend(helpers.into_iter().flat_map(signatures).map(|signature| format!(" {signature}")));
        }
        lines.join("\n")
    }

    /// The reference page, in Markdown.
    #[doc(hidden)]
    pub fn reference(&self) -> String {
        let mut blocks = vec![
            "# Helper reference".to_owned(),
            "<!-- Generated from the helper table: UPDATE_GENERATED=1 cargo test -p ego-script -->".to_owned(),
            format!(
                "What a [script](scripts.md) can call. Square brackets mark an optional parameter.\n{UNITS}\n{PAGE_OPTIONS}"
            ),
        ];
        let link = |helper: &&Helper| format!("[{}](#{})", helper.name(), helper.name().to_lowercase());
        let contents = self.listed_groups().map(|(title, helpers)| {
            format!("- **{title}:** {}", helpers.iter().map(link).collect::<Vec<_>>().join(", "))
        });
        blocks.push(contents.collect::<Vec<_>>().join("\n"));
        for (title, helpers) in self.listed_groups() {
            blocks.push(format!("## {title}"));
            blocks.extend(helpers.into_iter().map(reference_entry));
        }
        blocks.join("\n\n") + "\n"
    }
}

fn help_entry(helper: &Helper) -> String {
    let mut lines = signatures(helper);
    lines.push(prose(helper));
    lines.extend(own_fields(helper).map(|field| {
        let about = description(&field.schema).map(|text| format!(" - {text}")).unwrap_or_default();
        format!(" {}: {}{about}", field.name, argument_type(field))
    }));
    if helper.side() == Side::Page && helper.shape().fields.iter().any(|field| field.common) {
        let common: Vec<_> = helper.options().filter(|field| field.common).map(|field| field.name.as_str()).collect();
        lines.push(format!(" also: {}", common.join(", ")));
    }
    lines.extend(result_type(helper).map(|result| format!("Gives {result}")));
    lines.extend(helper.examples().iter().map(|example| format!("Example: {example}")));
    lines.join("\n")
}

fn reference_entry(helper: &Helper) -> String {
    let mut blocks = vec![format!("### {}", helper.name()), format!("`{}`", signatures(helper).join("` or `"))];
    blocks.push(prose(helper));
    let arguments = own_fields(helper).map(|field| {
        let about = description(&field.schema).map(|text| format!(": {text}")).unwrap_or_default();
        format!("- `{}` (`{}`){about}", field.name, argument_type(field))
    });
    let result = result_type(helper).map(|result| format!("- Gives `{result}`"));
    blocks.push(arguments.chain(result).collect::<Vec<_>>().join("\n"));
    if !helper.examples().is_empty() {
        blocks.push(format!("```js\n{}\n```", helper.examples().join("\n")));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn prose(helper: &Helper) -> String {
    format!("{} {}", helper.summary, helper.details).trim_end().to_owned()
}

fn own_fields(helper: &Helper) -> impl Iterator<Item = &Field> {
    helper.parameters().map(|(field, _)| field).chain(helper.options().filter(|field| !field.common))
}

fn result_generator() -> SchemaGenerator {
    SchemaSettings::default().for_serialize().into_generator()
}

fn result_type(helper: &Helper) -> Option<String> {
    let mut generator = result_generator();
    let schema = (helper.result_schema)(&mut generator);
    Some(Types::expanding(generator.definitions()).render(schema.as_value())).filter(|result| result != "null")
}
