use ego_snapshot::{InvalidSelector, Query, Segment, Selector, Target};

fn query(text: &str) -> Query {
    match Target::parse(text) {
        Ok(Target::Query(query)) => query,
        other => panic!("{text} gave {other:?}"),
    }
}

#[test]
fn each_kind_of_target_is_read() {
    assert_eq!(["@21", " ref=21 "].map(Target::parse), [Ok(Target::Ref(21)), Ok(Target::Ref(21))]);
    let save = Selector::Role { role: "button".into(), name: Some("It's \"ok\"".into()) };
    let cases = [
        ("a[title='x >> y'] > b", Selector::Css("a[title='x >> y'] > b".into()), false),
        (r"#a\ ", Selector::Css(r"#a\20".into()), false),
        ("xpath=//a[@b]", Selector::XPath("//a[@b]".into()), false),
        ("text=Don't go >> on", Selector::Text("Don't go >> on".into()), false),
        ("loc=css:#q", Selector::Css("#q".into()), true),
        ("loc=href:/a?b='", Selector::Href("/a?b='".into()), true),
        (r#"loc=role:button[name='It\'s "ok"']"#, save.clone(), true),
        (r#"loc=role:button[name="It's \"ok\""]"#, save, true),
    ];
    for (text, selector, strict) in cases {
        assert_eq!(query(text), Query { outer: vec![], last: Segment { selector, nth: None }, strict });
    }
}

#[test]
fn frames_come_first_and_nth_follows_its_step() {
    let text = r#"loc=css:iframe >> nth=1 >> role:button[name="Pay"][in="Tea"]"#;
    assert_eq!(query(text).outer, [Segment { selector: Selector::Css("iframe".into()), nth: Some(1) }]);
    assert_eq!(query(text).to_string(), text);
    for text in [r"//a[.='C:\'] >> nth=1", "url=/it's >> nth=1", "loc= href:/it's >> nth=1"] {
        assert_eq!(query(text).last.nth, Some(1), "{text}");
    }
}

#[test]
fn a_malformed_target_is_refused_with_the_reason() {
    let cases = [
        (" ", InvalidSelector::Empty),
        ("loc=css:", InvalidSelector::Empty),
        ("iframe >>", InvalidSelector::Empty),
        ("@e5", InvalidSelector::Ref),
        ("ref=", InvalidSelector::Ref),
        ("loc=id:save", InvalidSelector::Kind),
        ("loc=role:button[name='Save", InvalidSelector::Role),
        ("loc=role:button[label='Save']", InvalidSelector::Role),
        ("li >> nth=last", InvalidSelector::Nth),
    ];
    for (text, reason) in cases {
        assert_eq!(Target::parse(text), Err(reason), "{text}");
    }
}
