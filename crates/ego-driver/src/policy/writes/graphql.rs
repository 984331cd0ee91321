//! Tells GraphQL queries, which only read, from mutations.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use url::Url;

use super::WriteField;

/// A body with any other key may be a request to store a query.
const KEYS: [&str; 4] = ["query", "variables", "operationName", "extensions"];
const PERSISTED_IDS: [&str; 5] = ["/extensions/persistedQuery/sha256Hash", "/documentId", "/doc_id", "/queryId", "/id"];

struct Definition<'a> {
    keyword: &'a str,
    name: Option<&'a str>,
    /// The fields and fragments at its top level.
    roots: Vec<&'a str>,
}

/// The names of the operations that may write, which are none for a query. `None` if it is not GraphQL.
pub(super) fn read(url: &Url, content_type: &str, body: &[u8]) -> Option<Vec<WriteField>> {
    // A server may prefer the URL's document to the body's.
    if url.query_pairs().any(|(name, _)| name == "query") {
        return None;
    }
    let json = match content_type.split(';').next() {
        Some("application/graphql") => json!({ "query": str::from_utf8(body).ok()?, "variables": null }),
        _ => serde_json::from_slice(body).ok()?,
    };
    let address = format!("{}{}", url.host_str().unwrap_or_default(), url.path()).to_ascii_lowercase();
    let is_endpoint = address.contains("graphql") || address.contains("gql");
    let batch = json.as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);
    let writes: Vec<_> = batch.iter().map(|request| writes_of(request, is_endpoint)).collect::<Option<_>>()?;
    (!batch.is_empty()).then(|| writes.concat())
}

fn writes_of(request: &Value, is_endpoint: bool) -> Option<Vec<WriteField>> {
    let (keys, wanted) = (request.as_object()?, request["operationName"].as_str());
    let is_marked = is_endpoint || keys.contains_key("variables") || keys.contains_key("operationName");
    let Some(document) = request["query"].as_str() else {
        // Only the server knows what a persisted query does, so it counts as a write until the person allows it.
        let id = || PERSISTED_IDS.iter().find_map(|place| request.pointer(place)?.as_str());
        return Some(vec![WriteField::new("persisted", wanted.or_else(id).filter(|_| is_marked)?)]);
    };
    let definitions = parse(document)?;
    let is_run = |it: &&Definition| it.keyword != "fragment" && wanted.is_none_or(|name| it.name == Some(name));
    let run: Vec<_> = definitions.iter().filter(is_run).collect();
    let mutations = run.iter().filter(|definition| definition.keyword == "mutation");
    let writes: Vec<_> = mutations.map(|it| WriteField::new("mutation", it.roots.join(","))).collect();
    let is_plain = keys.keys().all(|key| KEYS.contains(&key.as_str()));
    let is_sure = is_plain && (is_marked || !document.trim_start().starts_with('{'));
    (!run.is_empty() && (is_sure || !writes.is_empty())).then_some(writes)
}

/// `None` if the text is not a document of operations and fragments.
fn parse(document: &str) -> Option<Vec<Definition<'_>>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\])*"|#[^\r\n]*|\w+|[^\s,]"#).expect("it is valid")
    });
    let tokens = TOKEN.find_iter(document).map(|token| token.as_str()).filter(|token| !token.starts_with('#'));
    let (mut definitions, mut open) = (Vec::new(), None::<Definition>);
    let (mut braces, mut parentheses, mut last) = (0u32, 0u32, "");
    for token in tokens {
        let is_name = token.starts_with(|c: char| c.is_alphabetic() || c == '_') && last != "@";
        match (&mut open, token) {
            (None, "query" | "mutation" | "subscription" | "fragment" | "{") => {
                braces = u32::from(token == "{");
                open = Some(Definition { keyword: token, name: None, roots: Vec::new() });
            }
            (None, _) => return None,
            (_, "(") => parentheses += 1,
            (_, ")") => parentheses = parentheses.checked_sub(1)?,
            _ if parentheses > 0 => {}
            (_, "{") => braces += 1,
            (_, "}") => {
                braces = braces.checked_sub(1)?;
                definitions.extend(open.take_if(|_| braces == 0));
            }
            (Some(definition), _) if braces == 0 && is_name => match definition.name {
                None => definition.name = Some(token),
                Some(_) if definition.keyword == "fragment" => {}
                Some(_) => return None,
            },
            // What came before was an alias.
            (Some(definition), ":") if braces == 1 => _ = definition.roots.pop(),
            (Some(definition), _) if braces == 1 && is_name => definition.roots.push(token),
            _ if braces < 2 && token.starts_with('"') => return None,
            _ => {}
        }
        last = token;
    }
    open.is_none().then_some(definitions)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::policy::writes::Write;

    fn is_query(path: &str, body: Value) -> bool {
        Write::post(&format!("https://a.test{path}"), &body.to_string()).is_query
    }

    #[test]
    fn queries_only_read() {
        let both = "query Read { a } mutation Write { b }";
        for body in [
            json!({ "query": "{ me { name } }" }),
            json!({ "query": "# mutation\nquery Q($f: F = {a: 1}) @live { find(text: \"} mutation {\") { ...P } } fragment P on T { mutation }" }),
            json!({ "query": both, "operationName": "Read" }),
            json!([{ "query": "{ a }" }, { "query": "query { b(t: \"\"\" \" } \"\"\") }", "variables": {} }]),
        ] {
            assert!(is_query("/graphql", body.clone()), "{body}");
        }
        assert!(is_query("/api", json!({ "query": "query { a }" })));
    }

    #[test]
    fn whatever_may_write_is_a_write() {
        let both = "query Read { a } mutation Write { b }";
        for body in [
            json!({ "query": "fragment F on T { a } mutation { b }" }),
            json!({ "query": both }),
            json!({ "query": both, "operationName": "Write" }),
            json!({ "query": both, "operationName": "Other" }),
            json!([{ "query": "{ a }" }, { "query": "mutation { b }" }]),
            json!([]),
            json!({ "operationName": "Get", "extensions": { "persistedQuery": { "sha256Hash": "ab12" } } }),
            json!({ "query": "{ a }", "name": "my saved query" }),
            json!({ "query": "DELETE FROM users" }),
            json!({ "query": "{\"delete\": {}}" }),
            json!({ "query": "query { a" }),
            json!({ "query": "" }),
        ] {
            assert!(!is_query("/graphql", body.clone()), "{body}");
        }
        assert!(!is_query("/searches", json!({ "query": "{ a }" })));
        assert!(!is_query("/graphql?query=mutation{b}", json!({ "query": "{ a }" })));
        assert!(!is_query("/graphql?_method=PUT", json!({ "query": "{ a }" })));
    }
}
