//! The table as a TypeScript declaration file.

use serde_json::Value;

use super::{owner_and_member, prose, result_generator};
use crate::{
    Helper, Table,
    table::{
        shape::{Field, properties, variants},
        typescript::{Types, description},
        usage::argument_type,
    },
};

const HEADER: &str = "// The globals of an ego-browser script.\n\
                      // Generated from the helper table: UPDATE_GENERATED=1 cargo test -p ego-script";

impl Table {
    /// Declarations of every listed helper as a global function, or as a member of its object.
    pub fn declarations(&self) -> String {
        let mut generator = result_generator();
        let mut blocks = vec![HEADER.to_owned()];
        let mut declare = |helper: &Helper| {
            function(helper, &Types::default().render((helper.result_schema)(&mut generator).as_value()))
        };
        blocks.extend(self.listed().filter(|helper| !helper.is_member()).map(&mut declare));
        for (name, members) in self.listed_groups(true) {
            let base = if name == "TaskSpace" { " extends SpaceInfo" } else { "" };
            let members: Vec<_> = members.into_iter().map(&mut declare).collect();
            blocks.push(format!("interface {name}{base} {{\n{}\n}}", members.join("\n")));
        }
        blocks.extend(generator.definitions().iter().map(|(name, schema)| named_type(name, schema)));
        blocks.join("\n\n") + "\n"
    }
}

fn function(helper: &Helper, result: &str) -> String {
    let result = if result == "null" { "void" } else { result };
    let result = if helper.synchronous { result.to_owned() } else { format!("Promise<{result}>") };
    let (indent, keywords) = if helper.is_member() { ("  ", "") } else { ("", "declare function ") };
    let name = owner_and_member(helper).1;
    let overloads = parameter_lists(helper).into_iter().map(|parameters| match helper.is_property {
        true => format!("{indent}readonly {name}: {result}"),
        false => format!("{indent}{keywords}{name}({}): {result}", parameters.join(", ")),
    });
    comment(indent, Some(prose(helper))) + &overloads.collect::<Vec<_>>().join("\n")
}

/// The full form, then one where options stand in for the optional parameters, then any that the entry spells out.
fn parameter_lists(helper: &Helper) -> Vec<Vec<String>> {
    let has_rest = helper.parameters().any(|(_, rest)| rest);
    let options = (!has_rest && helper.options().next().is_some()).then(|| format!("options?: {}", options(helper)));
    let mut lists = vec![helper.parameters().map(parameter).chain(options.clone()).collect::<Vec<_>>()];
    if options.is_some() {
        lists.push(helper.parameters().filter(|(field, _)| field.required).map(parameter).chain(options).collect());
    }
    lists.extend(helper.signatures.iter().map(|signature| written_parameters(helper, signature)));
    let mut seen = std::collections::HashSet::new();
    lists.retain(|list| seen.insert(list.clone()));
    lists
}

fn parameter((field, rest): (&Field, bool)) -> String {
    if rest {
        return format!("...{}: {}", field.name, argument_type(field));
    }
    format!("{}{}: {}", field.name, if field.required { "" } else { "?" }, Types::default().render(&field.schema))
}

fn options(helper: &Helper) -> String {
    let fields = helper.options().map(|field| Types::default().property(&field.name, &field.schema, field.required));
    let others = helper.shape().open.then(|| "[option: string]: any".to_owned());
    format!("{{{}}}", fields.chain(others).collect::<Vec<_>>().join(", "))
}

/// Types a form such as `scroll(x, y, {dx, dy})`: a name has its field's type, and anything else is left open.
fn written_parameters(helper: &Helper, signature: &str) -> Vec<String> {
    let list = signature.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')')).map_or("", |(list, _)| list);
    let mut depth = 0;
    let parts = list.split(|character| {
        depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
        character == ',' && depth == 0
    });
    let typed = parts.map(str::trim).filter(|part| !part.is_empty()).enumerate().map(|(index, part)| {
        match helper.shape().field(part.trim_matches(['[', ']'])) {
            Some(field) => format!("{}?: {}", field.name, argument_type(field)),
            None if part.starts_with('{') => format!("arg{index}?: Record<string, any>"),
            None => format!("arg{index}?: any"),
        }
    });
    typed.collect()
}

fn named_type(name: &str, schema: &Value) -> String {
    let about = comment("", description(schema));
    if variants(schema).is_some() || properties(schema).next().is_none() {
        return format!("{about}type {name} = {}", Types::default().render(schema));
    }
    let fields = properties(schema).map(|(field, schema, required)| {
        format!("{}  {}\n", comment("  ", description(schema)), Types::default().property(field, schema, required))
    });
    format!("{about}interface {name} {{\n{}}}", fields.collect::<String>())
}

fn comment(indent: &str, text: Option<String>) -> String {
    text.map(|text| format!("{indent}/** {} */\n", text.replace("*/", "*\\/"))).unwrap_or_default()
}
