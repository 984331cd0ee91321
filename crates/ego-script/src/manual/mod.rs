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
const OBJECT_UNITS: &str = "Times are in milliseconds.";

impl Table {
    /// The usage of the named helpers or, with no names, a list of all.
    pub fn help(&self, names: &[String]) -> Result<String, Failure> {
        if names.is_empty() {
            return Ok(self.overview());
        }
        let entries = names.iter().map(|name| self.members_of(name).map_or_else(|| self.get(name).map(help_entry), Ok));
        Ok(entries.collect::<Result<Vec<_>, _>>()?.join("\n\n"))
    }

    /// The list of an object's members, for a name such as `page` or `Page`.
    fn members_of(&self, name: &str) -> Option<String> {
        let (title, members) = self
            .listed_groups(true)
            .find(|(title, members)| *title == name || owner_and_member(members[0]).0 == name)?;
        let lines = members.into_iter().flat_map(signatures).map(|signature| format!("\n {signature}"));
        Some(format!("{title}. {OBJECT_UNITS}{}", lines.collect::<String>()))
    }

    fn overview(&self) -> String {
        let mut lines = vec![format!("help('name') explains one. {UNITS} {PAGE_OPTIONS}")];
        for (title, helpers) in self.listed_groups(false) {
            lines.push(format!("{title}:"));
            lines.extend(helpers.into_iter().flat_map(signatures).map(|signature| format!(" {signature}")));
        }
        let owners: Vec<_> = self.listed_groups(true).map(|(_, members)| owner_and_member(members[0]).0).collect();
        lines.push(format!(
            "The objects of taskSpace(), whose times are in milliseconds. help('page') lists one's members:\n {}",
            owners.join(", ")
        ));
        lines.join("\n")
    }

    /// The reference page, in Markdown.
    #[doc(hidden)]
    pub fn reference(&self) -> String {
        let introduction = format!(
            "What a [script](scripts.md) can call. Square brackets mark an optional parameter.\n{UNITS}\n{PAGE_OPTIONS}"
        );
        self.reference_page("Helper reference", introduction, false)
    }

    /// The same for the object API.
    #[doc(hidden)]
    pub fn object_reference(&self) -> String {
        let introduction = format!(
            "The members of the [objects](objects.md) that `taskSpace` leads to. Square brackets mark an optional parameter.\n\
             {OBJECT_UNITS} Methods are asynchronous, unless their entry says otherwise."
        );
        self.reference_page("Object reference", introduction, true)
    }

    fn reference_page(&self, title: &str, introduction: String, members: bool) -> String {
        let mut blocks = vec![
            format!("# {title}"),
            "<!-- Generated from the helper table: UPDATE_GENERATED=1 cargo test -p ego-script -->".to_owned(),
            introduction,
        ];
        let link =
            |helper: &&Helper| format!("[{}](#{})", helper.name(), helper.name().to_lowercase().replace('.', ""));
        let contents = self.listed_groups(members).map(|(title, helpers)| {
            format!("- **{title}:** {}", helpers.iter().map(link).collect::<Vec<_>>().join(", "))
        });
        blocks.push(contents.collect::<Vec<_>>().join("\n"));
        for (title, helpers) in self.listed_groups(members) {
            blocks.push(format!("## {title}"));
            blocks.extend(helpers.into_iter().map(reference_entry));
        }
        blocks.join("\n\n") + "\n"
    }
}

/// `page.mouse` and `click`, for `page.mouse.click`.
fn owner_and_member(helper: &Helper) -> (&'static str, &'static str) {
    helper.name().rsplit_once('.').unwrap_or(("", helper.name()))
}

fn help_entry(helper: &Helper) -> String {
    let mut lines = signatures(helper);
    lines.push(prose(helper));
    lines.extend(own_fields(helper).map(|field| {
        let about = description(&field.schema).map(|text| format!(" - {text}")).unwrap_or_default();
        format!(" {}: {}{about}", field.name, argument_type(field))
    }));
    if helper.is_member() {
        lines.extend(helper.shape().field("timeout").map(|_| OBJECT_UNITS.to_owned()));
    } else if helper.side() == Side::Page && helper.shape().fields.iter().any(|field| field.common) {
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
    let at_once =
        if helper.is_member() && helper.synchronous && !helper.is_property { "It needs no `await`." } else { "" };
    [helper.summary, helper.details, at_once].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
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
