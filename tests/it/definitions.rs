//! `ego-snapshot` defines "visible", "disabled", "sensitive" and a slider's bare thumb. The injected script answers too.
//! This holds the two equal on every element of every page under `tests/fixtures` and `tests/cases`.

use std::{collections::HashMap, path::Path};

use ego_driver::{Config, Driver, Goto, Page, PageOptions, SpaceOptions};
use ego_snapshot::{Capture, Field, Part, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{server, tests_path};

/// Keeps the document's elements in `globalThis.judged`, and defines `globalThis.judge`.
const PREPARE: &str = "(async () => {
  const names = ['dom', 'controls', 'visibility', 'shown', 'sensitive', 'bare-thumbs']
  const our = Object.assign({}, ...await Promise.all(names.map(name => import(`${location.origin}/_injected/${name}.js`))))
  globalThis.judge = () => judged.map(element => ({
    markup: Reflect.get(Element.prototype, 'outerHTML', element).slice(0, 120),
    surelyHidden: our.isPlainlyHidden(element),
    surelyVisible: our.isPlainlyVisible(element),
    guessedHidden: Math.min(our.boxOf(element).width, our.boxOf(element).height) > 3 && !our.is(element, 'input')
      && ![element, ...our.queryDeep(element, '*')].some(our.isShown),
    bareThumb: our.isBareThumb(element) && our.is(element, our.LISTED_THUMB),
    disabled: our.isDisabled(element),
    field: our.is(element, 'input, textarea') ? our.factsOf(element) : null,
  }))
  return globalThis.judged = our.queryDeep(document, '*')
})()";

/// What the injected script says of an element.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Answer {
    markup: String,
    surely_hidden: bool,
    surely_visible: bool,
    /// It has a box, and the code for widgets takes it and all in it for hidden. An input may be drawn by another box.
    guessed_hidden: bool,
    bare_thumb: bool,
    disabled: bool,
    field: Option<FieldFacts>,
}

#[derive(Deserialize, PartialEq)]
struct FieldFacts {
    attributes: Vec<(String, String)>,
    labels: Vec<String>,
    masked: bool,
}

impl Answer {
    fn is_sensitive(&self) -> bool {
        self.field.as_ref().is_some_and(|FieldFacts { attributes, labels, masked }| {
            let attributes = attributes.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
            Field { attributes, labels: labels.iter().map(String::as_str).collect(), masked: *masked }.is_sensitive()
        })
    }

    fn differences(&self, verdict: Verdict) -> impl Iterator<Item = String> {
        let checks = [
            ("visible", verdict.visible, if verdict.visible { self.surely_hidden } else { self.surely_visible }),
            ("shown", verdict.visible, verdict.visible && self.guessed_hidden),
            ("bare thumb", verdict.bare_thumb, self.bare_thumb != verdict.bare_thumb),
            ("disabled", verdict.disabled, self.disabled != verdict.disabled),
            ("sensitive", verdict.sensitive, self.is_sensitive() != verdict.sensitive),
        ];
        let differing = checks.into_iter().filter(|(.., differs)| *differs);
        differing.map(|(what, holds, _)| format!("only the snapshot has {what} = {holds} for {:?}", self.markup))
    }
}

#[test]
fn definitions_are_the_same_in_the_page_and_in_the_snapshot() {
    let compared = compare_all();
    let count = |holds: fn(&Verdict) -> bool| compared.iter().filter(|(_, _, verdict)| holds(verdict)).count();
    let counts = [count(|it| it.visible), count(|it| !it.visible), count(|it| it.disabled), count(|it| it.sensitive)];
    assert!(counts.iter().all(|count| *count >= 5), "too little was compared: {counts:?}");
    assert!(count(|it| it.bare_thumb) > 0, "no bare thumb was compared");
    let faults = compared.iter().flat_map(|(path, answer, verdict)| {
        answer.differences(*verdict).map(move |difference| format!("{path}: {difference}"))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{} differences in {} elements:\n{}", faults.len(), compared.len(), faults.join("\n"));
}

#[tokio::main(flavor = "current_thread")]
async fn compare_all() -> Vec<(String, Answer, Verdict)> {
    let home = tempfile::tempdir().unwrap();
    let driver = Driver::open(Config { headless: Some(true), ..Config::new(home.path()) }).unwrap();
    let agent = driver.agent();
    agent.use_space(&"definitions".into(), &SpaceOptions::default()).unwrap();
    let (page, mut compared) = (agent.page(PageOptions::default()), Vec::new());
    for path in ["fixtures", "cases"].into_iter().flat_map(|folder| html_files(&tests_path(folder))) {
        page.goto(&server().url(&path), Goto::default()).await.unwrap();
        let pairs = compare(&page).await.unwrap_or_else(|error| panic!("{path}: {error}"));
        compared.extend(pairs.into_iter().map(|(answer, verdict)| (path.clone(), answer, verdict)));
    }
    driver.shutdown().await;
    compared
}

fn html_files(root: &Path) -> Vec<String> {
    let files = WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|file| file.extension().is_some_and(|extension| extension == "html"));
    pages.map(|file| file.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

/// Leaves out an element whose answer changed during the capture, and one that is not in the flat tree.
async fn compare(page: &Page) -> ego_driver::Result<Vec<(Answer, Verdict)>> {
    let deep = json!({ "serialization": "deep", "maxDepth": 1 });
    let prepare = json!({ "expression": PREPARE, "awaitPromise": true, "serializationOptions": deep });
    let prepared = page.cdp("Runtime.evaluate", prepare).await?;
    let elements = prepared["result"]["deepSerializedValue"]["value"].as_array();
    let ids =
        elements.unwrap_or_else(|| panic!("{prepared}")).iter().map(|node| node["value"]["backendNodeId"].as_i64());

    let judge = async || page.evaluate("judge()", None).await.map(|all| Vec::<Answer>::deserialize(all).unwrap());
    let before = judge().await?;
    let capture: Value = page.cdp("DOMSnapshot.captureSnapshot", json!(ego_snapshot::capture_params())).await?;
    let after = judge().await?;

    let part = Part { capture: Capture::parse(&capture.to_string()).unwrap(), owner: None, documents: HashMap::new() };
    let captured = ego_snapshot::Page::new(vec![part]);
    let verdicts: HashMap<_, _> = captured.verdicts().map(|(element, verdict)| (element.node, verdict)).collect();
    let steady = ids.zip(before).zip(after).filter(|((_, before), after)| before == after);
    Ok(steady.filter_map(|((id, answer), _)| Some((answer, *verdicts.get(&id?)?))).collect())
}
