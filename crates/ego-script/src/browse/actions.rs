//! The eleven actions, each as helper calls.

use ego_driver::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    Spec, call,
    report::FailedStep,
    run::{SpecRun, seconds},
    spec::MAX_MS,
};
use crate::Failure;

const DEFAULT_SCROLL: f64 = 800.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Action {
    #[serde(rename = "type")]
    kind: ActionKind,
    /// CSS, `text=…`, `xpath=…`, or a selector from a snapshot.
    selector: Option<String>,
    /// In place of a selector: a ref from the last snapshot of the same `session_id` and `tab_id`.
    r#ref: Option<String>,
    /// For fill, type and select. Select also takes a list.
    #[schemars(extend("type" = ["string", "number", "array"]))]
    value: Option<Value>,
    /// For press: a key or a chord, such as `Enter` or `ControlOrMeta+a`.
    key: Option<String>,
    /// For scroll: pixels to the right.
    x: Option<f64>,
    /// For scroll: pixels down. Default 800, or with a selector just into view.
    y: Option<f64>,
    /// For wait.
    #[schemars(range(max = MAX_MS))]
    ms: Option<u32>,
    /// For goto.
    url: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Kind")]
enum ActionKind {
    Click,
    Fill,
    Type,
    Press,
    Select,
    Check,
    Uncheck,
    Hover,
    Scroll,
    Wait,
    Goto,
}

impl ActionKind {
    /// The fields that it needs, and those that it may have. `selector` stands for `ref` too.
    fn fields(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Click | Self::Check | Self::Uncheck | Self::Hover => (&["selector"], &[]),
            Self::Fill | Self::Type | Self::Select => (&["selector", "value"], &[]),
            Self::Press => (&["key"], &["selector"]),
            Self::Scroll => (&[], &["selector", "x", "y"]),
            Self::Wait => (&[], &["selector", "ms"]),
            Self::Goto => (&["url"], &[]),
        }
    }

    fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

impl Action {
    pub fn lacks_target(&self) -> bool {
        let takes_one = self.kind != ActionKind::Goto && self.ms.is_none();
        takes_one && self.selector.is_none() && self.r#ref.is_none()
    }

    fn reference<'a>(&'a self, spec: &'a Spec) -> Option<&'a String> {
        self.r#ref.as_ref().or(spec.r#ref.as_ref().filter(|_| self.lacks_target()))
    }

    pub fn check(&self, spec: &Spec) -> Result<(), String> {
        let has_target = self.selector.is_some() || self.reference(spec).is_some();
        let (needed, optional) = self.kind.fields();
        for (field, given) in [
            ("selector", has_target),
            ("value", self.value.is_some()),
            ("key", self.key.is_some()),
            ("x", self.x.is_some()),
            ("y", self.y.is_some()),
            ("ms", self.ms.is_some()),
            ("url", self.url.is_some()),
        ] {
            match (given, needed.contains(&field)) {
                (false, true) => return Err(format!("{} needs {field}.", self.kind.name())),
                (true, false) if !optional.contains(&field) => {
                    return Err(format!("{} takes no {field}.", self.kind.name()));
                }
                _ => {}
            }
        }
        let value_fits = match self.value {
            None | Some(Value::String(_) | Value::Number(_)) => true,
            Some(Value::Array(_)) => self.kind == ActionKind::Select,
            Some(_) => false,
        };
        Err(match self.kind {
            _ if self.selector.is_some() && self.r#ref.is_some() => "give selector or ref, not both.".into(),
            _ if self.reference(spec).is_some() && spec.tab_id.is_none() => {
                "a ref needs the session_id and tab_id of its snapshot. Without them, use its selector.".into()
            }
            _ if !value_fits => "value must be text.".into(),
            _ if self.ms.is_some_and(|ms| ms > MAX_MS) => format!("ms is at most {MAX_MS}."),
            ActionKind::Wait if has_target == self.ms.is_some() => "wait needs either ms or selector.".into(),
            _ => return Ok(()),
        })
    }

    pub fn navigates(&self) -> bool {
        matches!(self.kind, ActionKind::Goto)
    }

    /// The value is left out: it may be a password.
    pub fn as_step(&self, index: usize) -> FailedStep {
        FailedStep {
            index: Some(index),
            kind: self.kind.name(),
            selector: self.selector.clone(),
            r#ref: self.r#ref.clone(),
        }
    }

    pub async fn perform(&self, run: &mut SpecRun<'_>) -> Result<(), Failure> {
        let target = match self.reference(run.spec) {
            Some(name) => Some(run.selector_of(name).await?),
            None => self.selector.clone(),
        };
        let on_target = json!({ "target": target });
        if target.is_some() && matches!(self.kind, ActionKind::Type | ActionKind::Press) {
            run.act("focus", on_target.clone()).await?;
        }
        match self.kind {
            ActionKind::Click => run.act("click", on_target).await,
            ActionKind::Check => run.act("check", on_target).await,
            ActionKind::Uncheck => run.act("uncheck", on_target).await,
            ActionKind::Hover => run.act("hover", on_target).await,
            ActionKind::Press => run.act("pressKey", json!({ "key": self.key })).await,
            ActionKind::Fill => self.fill(run, target).await,
            ActionKind::Select => {
                act_once(run, "selectOption", json!({ "target": target, "option": self.value })).await
            }
            ActionKind::Type => act_once(run, "typeText", json!({ "text": self.value })).await,
            ActionKind::Scroll => self.scroll(run, target).await,
            ActionKind::Goto => run.goto(self.url.as_deref().unwrap_or_default()).await,
            ActionKind::Wait => self.wait(run, target).await,
        }
    }

    async fn fill(&self, run: &mut SpecRun<'_>, target: Option<String>) -> Result<(), Failure> {
        if let Some(result) = run.call_once("fillInput", json!({ "target": target, "value": self.value })).await? {
            return run.follow_up(result).await;
        }
        // The field's own change handler may have opened the dialog, after the value was set.
        let check =
            json!({ "target": target, "fn": "(field, value) => field.value === String(value)", "args": [self.value] });
        if run.read_in_time("elementEval", check).await? { Ok(()) } else { Err(interrupted()) }
    }

    async fn scroll(&self, run: &mut SpecRun<'_>, target: Option<String>) -> Result<(), Failure> {
        let has_distance = self.x.is_some() || self.y.is_some();
        let Some(target) = target else {
            let dy = if has_distance { self.y } else { Some(DEFAULT_SCROLL) };
            let scrolled = run.call_once::<IgnoredAny>("scrollBy", json!({ "dx": self.x, "dy": dy })).await?;
            return scrolled.map(drop).ok_or_else(interrupted);
        };
        let centre: Point = run.read_in_time("elementCenter", json!({ "target": target })).await?;
        if !has_distance {
            return Ok(());
        }
        act_once(run, "scroll", json!({ "x": centre.x, "y": centre.y, "dx": self.x, "dy": self.y })).await
    }

    async fn wait(&self, run: &mut SpecRun<'_>, target: Option<String>) -> Result<(), Failure> {
        let Some(target) = target else {
            return call(run.session, "wait", json!({ "seconds": self.ms.map(seconds) })).await;
        };
        if run.read_in_time("waitForElement", json!({ "target": target, "visible": true })).await? {
            return Ok(());
        }
        let limit = run.spec.timeout_ms;
        Err(Failure::transient("timeout", format!("Timed out after {limit} ms: nothing visible matched {target}.")))
    }
}

async fn act_once(run: &mut SpecRun<'_>, helper: &str, args: Value) -> Result<(), Failure> {
    let result = run.call_once(helper, args).await?.ok_or_else(interrupted)?;
    run.follow_up(result).await
}

fn interrupted() -> Failure {
    let message = "A dialog opened during the action, and was dismissed. The action may have taken effect, so it was \
                   not repeated. To answer the dialog, write a script that calls handleDialog.";
    Failure::permanent("not_applied", message)
}
