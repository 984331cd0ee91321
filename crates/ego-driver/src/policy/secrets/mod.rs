//! Keeps secrets out of results and out of our files.
//!
//! A secret is found in two ways. We know the values that were entered into sensitive fields of the space, and pages
//! echo those into URLs, titles and logs. Other secrets give themselves away by their place, as in `?access_token=…`.

pub(crate) mod archive;
mod fingerprint;
mod known;
mod patterns;
mod traffic;

use std::collections::VecDeque;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::fingerprint::Fingerprint;
pub(crate) use self::patterns::is_secret_header;
use self::patterns::{hide_credentials, hide_parameters, hide_tokens};
use crate::text::escape_page_text;

pub(crate) const MASK: &str = "(hidden)";
const CAPACITY: usize = 200;
/// The fields of our files that only a person reads. Hiding a common word there costs nothing.
const PROSE_FIELDS: [&str; 2] = ["title", "message"];
/// The fields of our files that hold only our own words, which must stay readable.
const OWN_FIELDS: [&str; 3] = ["helper", "state", "tab"];

/// A value that was entered into a field.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Entered {
    pub value: String,
    /// The name under which a form sends the field.
    pub name: Option<String>,
    /// False for what the person typed into an ordinary field. That is kept only out of the URLs in our files.
    pub sensitive: bool,
    /// It stands in the source of one of the agent's scripts.
    pub in_code: bool,
}

/// The values that were entered in one space, newest first. They are never written down, but their
/// [fingerprints](Self::fingerprints) may be.
#[derive(Default)]
pub(crate) struct Secrets(Mutex<Known>);

#[derive(Default)]
struct Known {
    entered: VecDeque<Entered>,
    sensitive_edits: u64,
    /// The secrets that an earlier process knew, until a page shows them again.
    earlier: Vec<Fingerprint>,
}

impl Secrets {
    /// Remembers text that the agent is about to enter into a sensitive field.
    pub fn remember(&self, value: &str) {
        self.0.lock().add(Entered { value: value.to_owned(), sensitive: true, ..Entered::default() });
    }

    /// Remembers a field's new value. With `continues`, it replaces the value of one key ago.
    pub fn remember_edit(&self, entered: Entered, continues: bool) {
        let mut known = self.0.lock();
        known.sensitive_edits += u64::from(entered.sensitive);
        let is_earlier_form = |last: &mut Entered| {
            let (old, new) = (&last.value, &entered.value);
            last.name == entered.name && (new.starts_with(old) || old.starts_with(new))
        };
        if continues {
            known.entered.pop_front_if(is_earlier_form);
        }
        known.add(entered);
    }

    /// What lets a later process [recognise](Self::recall) the secrets. It leaves out those that could be other data,
    /// since they are hidden only in the URL that their form made, and such a URL is never loaded again.
    pub fn fingerprints(&self) -> String {
        let known = self.0.lock();
        let distinctive = known.entered.iter().filter(|it| it.sensitive && known::is_distinctive(&it.value));
        let all = distinctive.map(|secret| Fingerprint::of(&secret.value)).chain(known.earlier.iter().copied());
        all.take(CAPACITY).map(|fingerprint| fingerprint.to_string()).collect::<Vec<_>>().join(".")
    }

    pub fn recall(&self, fingerprints: &str) {
        let mut known = self.0.lock();
        for fingerprint in fingerprints.split('.').filter_map(|text| text.parse().ok()) {
            let is_it = |entered: &Entered| entered.sensitive && Fingerprint::of(&entered.value) == fingerprint;
            if !known.earlier.contains(&fingerprint) && !known.entered.iter().any(is_it) {
                known.earlier.push(fingerprint);
            }
        }
    }

    /// How often a sensitive field has been edited. A call during which this rises has reached one.
    pub fn sensitive_edits(&self) -> u64 {
        self.0.lock().sensitive_edits
    }

    /// Whether the text has a sensitive value in it, whatever separators a mask put into that.
    pub fn is_in(&self, text: &str) -> bool {
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        let known = self.0.lock();
        known.entered.iter().any(|entered| entered.sensitive && letters(text).contains(&letters(&entered.value)))
    }

    /// Whether exactly this was entered into a sensitive field.
    pub fn contains(&self, value: &str) -> bool {
        self.0.lock().entered.iter().any(|entered| entered.sensitive && entered.value == value)
    }

    /// For the content of a page, which stays as it is unless it echoes a secret that cannot be anything else.
    pub fn mask_content(&self, text: String) -> String {
        let mut known = self.0.lock();
        known.recognise(&text);
        let secrets = || known.entered.iter().filter(|entered| entered.sensitive);
        let text = secrets()
            .filter(|secret| known::is_distinctive(&secret.value))
            .fold(text, |text, secret| known::hide_word(text, &secret.value));
        if secrets().all(|secret| secret.name.is_none()) {
            return text;
        }
        hide_parameters(text, |name, value| secrets().any(|it| it.name.as_deref() == Some(name) && it.value == value))
    }

    /// For URLs, titles, events and messages, which also lose the credentials of any URL in them.
    pub fn mask(&self, text: String) -> String {
        hide_credentials(self.mask_content(text))
    }

    /// A page's words, fit to stand in a message of ours.
    pub fn clean(&self, text: String) -> String {
        escape_page_text(&self.mask(text))
    }

    /// The one point that all which goes to our files passes. It hides more than [`Self::mask`]: tokens, secrets of any
    /// length, and what the person typed into a form that was sent by GET.
    pub fn redact<T: Serialize + DeserializeOwned>(&self, data: &T) -> T {
        let mut json = serde_json::json!(data);
        self.redact_value("", &mut json);
        serde_json::from_value(json).expect("only the contents of strings were changed")
    }

    fn redact_value(&self, field: &str, value: &mut Value) {
        match value {
            Value::String(_) if OWN_FIELDS.contains(&field) => {}
            Value::String(text) => *text = self.redact_text(std::mem::take(text), PROSE_FIELDS.contains(&field)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_value(field, item)),
            Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| self.redact_value(name, value)),
            _ => {}
        }
    }

    fn redact_text(&self, text: String, is_prose: bool) -> String {
        let text = hide_tokens(self.mask(text));
        let known = self.0.lock();
        let mut text = hide_parameters(text, |_, value| known.entered.iter().any(|entered| entered.value == value));
        for Entered { value, sensitive, in_code, .. } in &known.entered {
            if is_prose {
                text = known::hide_word(text, value);
            } else if *sensitive && *in_code {
                text = known::hide_string_literal(text, value);
            }
        }
        text
    }
}

impl Known {
    fn recognise(&mut self, text: &str) {
        for fingerprint in std::mem::take(&mut self.earlier) {
            match fingerprint.find_in(text) {
                Some(value) => self.add(Entered { value, sensitive: true, ..Entered::default() }),
                None => self.earlier.push(fingerprint),
            }
        }
    }

    fn add(&mut self, entered: Entered) {
        if entered.value.trim().is_empty() {
            return;
        }
        self.entered.retain(|other| *other != entered);
        self.entered.push_front(entered);
        if self.entered.len() > CAPACITY {
            // The oldest ordinary value goes first.
            let oldest = self.entered.iter().rposition(|entered| !entered.sensitive);
            self.entered.remove(oldest.unwrap_or(CAPACITY));
        }
    }
}

/// Redacts data that belongs to no space, such as a line of the daemon's log.
pub fn redact<T: Serialize + DeserializeOwned>(data: &T) -> T {
    Secrets::default().redact(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knowing(value: &str) -> Secrets {
        let secrets = Secrets::default();
        let entered = Entered { value: value.into(), name: Some("p".into()), sensitive: true, in_code: false };
        secrets.remember_edit(entered, false);
        secrets
    }

    #[test]
    fn a_password_is_hidden_however_it_is_encoded_or_quoted() {
        let secrets = knowing(r#"é "a\b!"#);
        for spelling in [r#"é "a\b!"#, r#"é \"a\\b!"#, "%C3%A9+%22a%5Cb%21", r"%c3%a9%20%22a\b!"] {
            assert_eq!(secrets.mask(format!("é={spelling}&{spelling}%")), "é=(hidden)&(hidden)%");
        }
        assert_eq!(secrets.mask(r#"é "a\b… é…"#.into()), "(hidden)… é…");
    }

    #[test]
    fn a_later_process_recognises_a_secret_by_its_fingerprint() {
        let after_restart = |secret: &str| {
            let later = Secrets::default();
            later.recall(&knowing(secret).fingerprints());
            later
        };
        for spelling in [r#"é "a\b!"#, r#"é \"a\\b!"#, "%C3%A9+%22a%5Cb%21", r"%c3%a9%20%22a\b!"] {
            assert_eq!(after_restart(r#"é "a\b!"#).mask(format!("é={spelling}")), "é=(hidden)");
        }
        assert_eq!(after_restart("123456").mask("1234567.00 is not 123456".into()), "1234567.00 is not (hidden)");
        assert_eq!(after_restart("123456").fingerprints(), knowing("123456").fingerprints());
        assert_eq!(knowing("737").fingerprints(), "");
    }

    #[test]
    fn masking_changes_no_other_data() {
        let others = "91234567 1234567.00 123456.50 1,123456 A123456 /order/91234567 2031-123456-7";
        assert_eq!(knowing("123456").mask(format!("{others} is 123456.")), format!("{others} is (hidden)."));
        let admin = "admin opens /admin/?user=admin&p=admin";
        assert_eq!(knowing("admin").mask(admin.into()), "admin opens /admin/?user=admin&p=(hidden)");
        let example = "Clone https://ada:example@host/repo";
        assert_eq!(Secrets::default().mask_content(example.into()), example);
    }

    #[test]
    fn files_lose_short_passwords_from_urls_and_titles_only() {
        let tab = serde_json::json!({ "url": "http://a/q7/?x=q7&y=q7b#q7", "title": "Hi q7", "target": "text=q7" });
        let kept = serde_json::json!({ "url": "http://a/q7/?x=(hidden)&y=q7b#(hidden)", "title": "Hi (hidden)", "target": "text=q7" });
        assert_eq!(knowing("q7").redact(&tab), kept);
    }
}
