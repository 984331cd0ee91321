use ego_snapshot::{Options, Query, RefMap, Segment, Selector, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::fixture::*;

const TAGS: &[&str] = &[
    "div",
    "p",
    "span",
    "b",
    "h2",
    "pre",
    "ul",
    "li",
    "table",
    "tr",
    "td",
    "td rowspan=3 colspan=2",
    "th",
    "nav",
    "label",
    "button",
    "a href=/x",
    "a href=#",
    "summary",
    "fieldset",
    "legend",
    "div contenteditable",
    "div role=alert",
    "div role=tab",
    "div role=grid aria-rowcount=9",
    "div role=row aria-rowindex=2",
    "div role=gridcell tabindex=-1",
    "div tabindex=0",
    "div onclick",
    "div draggable=true",
    "div role=combobox",
    "dialog open",
    "canvas",
];

fn config() -> ProptestConfig {
    ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn spliced(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![4 => select(pieces).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn hostile_text() -> impl Strategy<Value = String> {
    spliced(&[
        "[ref=1]",
        "[",
        "ref",
        "=1",
        "\n",
        "\r",
        "\u{1b}[2J",
        "\u{2028}",
        "\u{200b}",
        "\"",
        "'",
        "\\",
        " >> ",
        " ",
        "|",
        "]",
        "go",
        "…",
    ])
}

fn tree(leaf: impl Strategy<Value = Node> + 'static, label: BoxedStrategy<String>) -> impl Strategy<Value = Vec<Node>> {
    let node = leaf.prop_recursive(5, 40, 4, move |inner| {
        let attribute = select(&["aria-label", "title", "id", "href", "data-x", "data-y"][..]);
        (select(TAGS), attribute, label.clone(), prop::collection::vec(inner, 0..4)).prop_map(
            |(tag, name, value, children)| {
                el(tag, children).attr(name, &value).style(if tag == "pre" {
                    "white-space-collapse: preserve"
                } else {
                    ""
                })
            },
        )
    });
    prop::collection::vec(node, 1..4)
}

fn hostile_page() -> impl Strategy<Value = Vec<Node>> {
    let leaf = (hostile_text(), 0..4)
        .prop_map(|(words, kind)| if kind == 0 { empty("input").value(&words) } else { text(&words) });
    tree(leaf, hostile_text().boxed())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_target_reads_back_as_it_is_written(
        text in spliced(&["loc=", "css:", "role:", "text=", "xpath=", "href:", "nth=", "@", "1", "a", " >> ", "[name=", "]", "\"", "'", "\\", " "]),
    ) {
        if let Ok(target) = Target::parse(&text) {
            prop_assert_eq!(Target::parse(&target.to_string()), Ok(target));
        }
    }

    #[test]
    fn any_name_survives_quoting(name in hostile_text(), context in hostile_text(), nth in any::<Option<usize>>()) {
        let step = Segment { selector: Selector::RoleIn { role: "button".into(), name: Some(name), context }, nth: nth.map(usize::cast_signed) };
        let target = Target::Query(Query { outer: vec![step.clone()], last: step, strict: true });
        prop_assert_eq!(Target::parse(&target.to_string()), Ok(target));
    }

    #[test]
    fn a_page_forges_no_ref_and_sends_no_escape(body in hostile_page()) {
        let page = page(body);
        let snapshot = snapshot(&page);
        prop_assert_eq!(snapshot.content.matches("[ref=").count(), snapshot.refs.len(), "{}", snapshot.content);
        for text in [snapshot.content, page.markdown(None)] {
            prop_assert!(!text.contains(|c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{2028}'), "{text:?}");
        }
    }

    #[test]
    fn every_locator_finds_its_own_element(body in hostile_page()) {
        let page = page(body);
        for info in page.render(&Options::default(), &mut RefMap::default()).refs {
            let loc = info.loc.unwrap();
            let Ok(Target::Query(Query { last: step, .. })) = Target::parse(&format!("loc={loc}")) else { panic!("{loc}") };
            if !matches!(step.selector, Selector::Css(_)) {
                let found: Vec<_> = page.find(None, &step.selector).iter().map(|found| found.node.node).collect();
                let picked = step.position_among(found.len()).map_or(&found[..], |nth| &found[nth..=nth]);
                prop_assert_eq!(picked, [info.backend_node_id], "{}", loc);
            }
        }
    }

    #[test]
    fn every_visible_word_is_there_and_no_hidden_one(
        body in tree(
            ("[0-9]{9}", any::<bool>()).prop_map(|(digits, is_shown)| match is_shown {
                true => text(&format!(" word{digits} ")),
                false => el("span", ["ghost"]).style("visibility: hidden"),
            }),
            Just("label".to_owned()).boxed(),
        ),
    ) {
        let content = snapshot(&page(body.clone())).content;
        prop_assert!(!content.contains("ghost"), "{content}");
        for word in format!("{body:?}").split(' ').filter(|word| word.starts_with("word")) {
            prop_assert!(content.contains(word), "{word} is not in\n{content}");
        }
    }
}
