//! Turns the chosen steps of a trail into steps that work in another run. It does no I/O.

use std::{collections::HashMap, path::Path};

use ego_driver::{
    TrailStep,
    internal::{may_be_secret, may_hold_secret},
};
use serde_json::Value;
use url::Url;

use super::{
    outcome,
    parameterize::{Parameters, quote},
    range::{Candidate, Range},
    refusal,
    step::SavedStep,
    template::{Language, as_text, flag_quoted_words},
};
use crate::{Args, ArgumentKind, Effect, Failure, Table};

/// If the agent paused for longer than this before an action, the pause may be what made the action work.
const PAUSE_MS: u64 = 100;
/// The names that may stand for a value that the trail hid.
const SECRET_WORDS: [&str; 8] = ["pass", "pw", "secret", "pin", "token", "code", "key", "answer"];

pub(crate) struct Recorded {
    pub steps: Vec<SavedStep>,
    /// The arguments that stand for what the trail hid.
    pub secrets: Vec<String>,
    /// The page of the first action, which decides the site.
    pub page: Option<Url>,
}

/// `named` holds each argument's name and the value that it had. The trail must end with a step that is not saved.
/// `shown` holds the words that the page is to show after the final action. With `keep_values`, the agent has said that
/// the values in its code are no secrets.
pub(crate) fn record(
    table: &Table,
    trail: &[TrailStep],
    range: &Range,
    named: &Args,
    shown: &[String],
    keep_values: bool,
) -> Result<Recorded, Failure> {
    let chosen = range.choose(table, trail)?;
    let mut recorder = Recorder { keep_values, ..Recorder::new(table, named, &chosen)? };
    let first = &chosen[0];
    if !first.effect.navigates() {
        let args = Args::from_iter([("url".to_owned(), first.step.url.clone().into())]);
        let goto = TrailStep { helper: "gotoAndWait".into(), args, ..first.step.clone() };
        recorder.add(&Candidate { step: &goto, next: first.step, effect: Effect::Navigation, ..*first }, false)?;
    }
    let mut previous = None;
    for candidate in &chosen {
        let settle = candidate.effect.acts() && previous.is_some_and(|previous| paused_between(previous, candidate));
        recorder.add(candidate, settle)?;
        if outcome::final_action(&chosen).is_some_and(|action| action.index == candidate.index) {
            recorder.add_checks(candidate, outcome::led_elsewhere(table, trail, candidate), shown)?;
        }
        previous = Some(candidate);
    }

    let Recorder { mut steps, parameters, mut secrets, tabs, .. } = recorder;
    if let Some(name) = named.keys().find(|name| !parameters.used.contains(*name)) {
        return Err(refusal(format!("no step used the value of {name:?}. Give it exactly as you typed or chose it")));
    }
    secrets.retain(|name| parameters.used.contains(name));
    if tabs.len() == 1 {
        steps.iter_mut().for_each(|step| step.tab = None);
    }
    let first_on_page = chosen.iter().find(|it| !it.effect.navigates()).map(|it| it.step);
    let page = first_on_page.or(trail.last()).and_then(url_of);
    Ok(Recorded { steps, secrets, page })
}

/// Whether the page had time between two steps: the agent waited, or did something that the tool leaves out.
fn paused_between(before: &Candidate, after: &Candidate) -> bool {
    let ended_ms = before.step.at_ms + before.step.took_ms;
    before.index + 1 < after.index || after.step.at_ms > ended_ms + PAUSE_MS
}

fn url_of(step: &TrailStep) -> Option<Url> {
    Url::parse(step.url.as_deref()?).ok()
}

struct Recorder<'a> {
    table: &'a Table,
    steps: Vec<SavedStep>,
    parameters: Parameters,
    /// The ids of the tabs, in order of first use.
    tabs: Vec<Option<String>>,
    /// The names for hidden values: the agent's own if it gave any.
    secrets: Vec<String>,
    secrets_are_named: bool,
    /// Which of them each field takes.
    secret_fields: HashMap<Option<String>, String>,
    keep_values: bool,
}

impl<'a> Recorder<'a> {
    fn new(table: &'a Table, named: &Args, chosen: &[Candidate]) -> Result<Self, Failure> {
        let plain = Value::from_iter(chosen.iter().map(|it| it.step.args.clone())).to_string();
        let (mut shown, mut secrets) = (Args::new(), Vec::new());
        for (name, example) in named {
            if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
                return Err(refusal(format!("{name:?} cannot name an argument. Use letters, digits and _")));
            }
            let sounds_secret = SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word));
            let may_be_hidden = plain.contains(TrailStep::HIDDEN) && !plain.contains(&quote(&as_text(example)));
            if sounds_secret && may_be_hidden {
                secrets.push(name.clone());
            } else if let Some((other, _)) = shown.iter().find(|(_, other)| as_text(other) == as_text(example)) {
                return Err(refusal(format!("{other:?} and {name:?} had the same value, so cannot be told apart")));
            } else {
                shown.insert(name.clone(), example.clone());
            }
        }
        let secrets_are_named = !secrets.is_empty();
        if !secrets_are_named {
            secrets.push("password".into());
        }
        let mut parameters = Parameters::new(&shown);
        parameters.add(&secrets[0], TrailStep::HIDDEN.into());
        let (steps, tabs, secret_fields) = Default::default();
        Ok(Self { table, steps, parameters, tabs, secrets, secrets_are_named, secret_fields, keep_values: false })
    }

    fn add(&mut self, &Candidate { step, next, effect, .. }: &Candidate, settle: bool) -> Result<(), Failure> {
        let mut helper = self.table.get(&step.helper)?;
        let mut args = step.args.clone();
        let given_tab = args.shift_remove("tab").map(|tab| as_text(tab.get("targetId").unwrap_or(&tab)));
        let mut tab = given_tab.or(step.tab.clone());

        // A tool cannot count on the tabs that were open, so it opens the URL itself.
        if effect == Effect::OpenTab || (effect == Effect::Navigation && tab.is_none()) {
            if self.tabs.contains(&next.tab) {
                return Ok(());
            }
            let url = helper.find_argument(&args, ArgumentKind::Url).map(|name| args[name].clone());
            args.insert("url".into(), url.unwrap_or("about:blank".into()));
            (helper, tab) = match self.steps.last().and_then(|last| last.tab) {
                Some(before) => (self.table.get("newTab")?, self.tabs[before].clone()),
                None => (self.table.get("gotoAndWait")?, next.tab.clone()),
            };
        }
        if effect.navigates()
            && let Some(name) = helper.find_argument(&args, ArgumentKind::Url)
            && let Some(absolute) = args[name].as_str().and_then(|url| url_of(step)?.join(url).ok())
        {
            args[name] = absolute.as_str().into();
        }

        let (mut templates, runs_code) = (Args::new(), helper.find_argument(&args, ArgumentKind::Code).is_some());
        for (name, value) in args {
            // An argument that the helper does not declare was added by its wrapper, which will add it again.
            let kind = helper.argument_kind(&name).filter(|kind| *kind != ArgumentKind::NotSaved);
            let Some(kind) = kind else { continue };
            let template = self.template(step, &name, kind, &value).map_err(|problem| {
                let advice = format!("To leave such steps out, pass without: ['{}']", step.helper);
                refusal(format!("{} {problem}. {advice}", helper.name()))
            })?;
            // Only the agent can tell a password from any other word.
            let may_keep_secret = match kind {
                ArgumentKind::Code => may_hold_secret(&as_text(template.get("$function").unwrap_or(&template))),
                ArgumentKind::Text => runs_code && has_value_that_may_be_secret(&template),
                _ => false,
            };
            if may_keep_secret && !self.keep_values {
                return Err(refusal(format!(
                    "{} has values in or for its code, and the tool's file would keep them. If none is a secret, pass \
                     keepValues: true. Else give the secret to elementEval, and name it in args",
                    helper.name()
                )));
            }
            templates.insert(name, template);
        }

        if !self.tabs.contains(&tab) {
            // No page opened a blank tab that the agent takes somewhere, so the tool must.
            if effect == Effect::Navigation
                && step.url.as_deref() == Some("about:blank")
                && let Some(last) = self.steps.last()
            {
                self.steps.push(SavedStep {
                    helper: "newTab".into(),
                    args: Args::new(),
                    was: None,
                    tab: last.tab,
                    settle: false,
                    leaves: false,
                });
            }
            self.tabs.push(tab.clone());
        }
        let tab = self.tabs.iter().position(|known| *known == tab);
        let has_target = helper.find_argument(&templates, ArgumentKind::Target).is_some();
        let was = step.target.clone().filter(|was| has_target && !was.contains(TrailStep::HIDDEN));
        self.steps.push(SavedStep {
            helper: helper.name().to_owned(),
            args: templates,
            was,
            tab,
            settle,
            leaves: false,
        });
        Ok(())
    }

    /// Makes the tool check what came of the action that was just added.
    fn add_checks(&mut self, action: &Candidate, leaves: bool, shown: &[String]) -> Result<(), Failure> {
        self.steps.last_mut().into_iter().for_each(|step| step.leaves = leaves);
        for words in shown {
            let mut args = Args::from_iter([("target".to_owned(), format!("text={words}").into())]);
            args.extend(action.step.args.get("tab").map(|tab| ("tab".to_owned(), tab.clone())));
            let wait = TrailStep { helper: "waitForElement".into(), args, target: None, ..action.step.clone() };
            self.add(&Candidate { step: &wait, effect: Effect::Wait, ..*action }, false)?;
        }
        Ok(())
    }

    /// The argument with placeholders in it, or the reason why it cannot be saved.
    fn template(&mut self, step: &TrailStep, name: &str, kind: ArgumentKind, value: &Value) -> Result<Value, String> {
        let (language, text) = (Language::of(kind), as_text(value));
        let template = match (kind, language) {
            (_, Some(Language::Text | Language::Html)) if text == TrailStep::HIDDEN => self.secret_for(step),
            _ if step.clipped && text.contains('…') => {
                let start = text.strip_suffix('…').filter(|_| language == Some(Language::Text));
                let begins_so = |example: &Value| start.is_some_and(|start| as_text(example).starts_with(start));
                self.parameters
                    .whole(begins_so)
                    .ok_or(format!("had a {name} too long for the trail. Name it as an argument"))?
            }
            (ArgumentKind::FrameId, _) => return Err("ran in a frame that it knew only by id".into()),
            (ArgumentKind::Code, _) if text.contains(TrailStep::HIDDEN) => {
                return Err("has what may be a secret inside its code. Pass it as an argument of elementEval".into());
            }
            (ArgumentKind::Code, _) => match self.parameters.name_in(&text) {
                Some(named) => {
                    return Err(format!("has {named:?} inside its code. Pass it as an argument of elementEval"));
                }
                None => value.clone(),
            },
            (ArgumentKind::Target, Some(language)) => {
                let mut target = self.without_refs(step, value)?;
                flag_quoted_words(&mut target, 's', |_| true);
                self.parameters.parameterize(&target, language)
            }
            (ArgumentKind::Files, Some(language)) => {
                let whole = self.parameters.whole(|given| same_files(value, given));
                whole.unwrap_or_else(|| self.parameters.parameterize(value, language))
            }
            (_, Some(language)) => self.parameters.parameterize(value, language),
            (_, None) => value.clone(),
        };
        if template.to_string().contains(TrailStep::HIDDEN) {
            return Err(format!("had a {name}, which the trail does not keep"));
        }
        Ok(template)
    }

    /// Each password field gets its own argument. If the agent named fewer, the last one is used for the rest.
    fn secret_for(&mut self, step: &TrailStep) -> Value {
        let count = self.secret_fields.len();
        if !self.secret_fields.contains_key(&step.target) && count == self.secrets.len() && !self.secrets_are_named {
            self.secrets.push(format!("password{}", count + 1));
        }
        let next = &self.secrets[count.min(self.secrets.len() - 1)];
        let name = self.secret_fields.entry(step.target.clone()).or_insert_with(|| next.clone());
        self.parameters.used.insert(name.clone());
        format!("{{{name}}}").into()
    }

    fn without_refs(&self, step: &TrailStep, value: &Value) -> Result<Value, String> {
        match value {
            Value::String(text) => {
                let number = text.trim().strip_prefix('@').or(text.trim().strip_prefix("ref="));
                number
                    .and_then(|number| number.parse().ok())
                    .map_or(Ok(value.clone()), |number| self.locator(step, number))
            }
            Value::Array(items) => items.iter().map(|item| self.without_refs(step, item)).collect(),
            Value::Object(all) => all.iter().map(|(name, field)| Ok((name, self.without_refs(step, field)?))).collect(),
            plain => Ok(plain.clone()),
        }
    }

    /// The stable locator of Ada's link may be `href:/users/7`. If "Ada" is an argument, the link's name must find it.
    fn locator(&self, step: &TrailStep, number: u64) -> Result<Value, String> {
        let stable = step.locs.get(&number).ok_or("used a ref that has no stable locator")?;
        let by_name = step.names.get(&number).filter(|(_, name)| self.parameters.name_in(name).is_some());
        let last_separator = stable.rfind(" >> ").filter(|at| !stable[*at..].contains("nth="));
        let frames = &stable[..last_separator.map_or("loc=".len(), |at| at + " >> ".len())];
        Ok(match by_name.filter(|_| self.parameters.name_in(stable).is_none()) {
            Some((role, name)) => format!("{frames}role:{role}[name={}]", quote(name)).into(),
            None => stable.as_str().into(),
        })
    }
}

fn has_value_that_may_be_secret(template: &Value) -> bool {
    let is_placeholder = |text: &str| text.starts_with('{') && text.ends_with('}') && !text[1..].contains('{');
    match template {
        Value::Array(items) => items.iter().any(has_value_that_may_be_secret),
        Value::Object(fields) => fields.values().any(has_value_that_may_be_secret),
        Value::String(text) => !is_placeholder(text) && may_be_secret(text),
        Value::Number(number) => may_be_secret(&number.to_string()),
        Value::Null | Value::Bool(_) => false,
    }
}

/// The trail has the absolute form of the paths that the agent gave.
fn same_files(uploaded: &Value, given: &Value) -> bool {
    let list =
        |paths: &Value| paths.as_array().map_or_else(|| vec![as_text(paths)], |all| all.iter().map(as_text).collect());
    let (uploaded, given): (Vec<String>, Vec<String>) = (list(uploaded), list(given));
    let is_same = |(whole, given): (&String, &String)| {
        !given.is_empty() && Path::new(whole).ends_with(given.trim_start_matches("./"))
    };
    uploaded.len() == given.len() && uploaded.iter().zip(&given).all(is_same)
}
