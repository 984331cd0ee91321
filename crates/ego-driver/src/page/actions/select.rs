//! Picks options of a native or custom list, and checks that it took.

use std::time::Duration;

use ego_snapshot::{Choice, NodeRef, Selector};
use serde_json::Value;

use super::check::STATE_TIMEOUT;
use super::receipt::Receipt;
use super::{click, fill, input, lifecycle};
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{
    HoldWidget, IsChosen, NativeSelection, ReadOption, ReadWidget, SelectNative,
};
use crate::page::locate::nodes::call_on_node;
use crate::page::locate::{Pick, Subject, Target, locate};
use crate::tab::state::ActionKind;
use crate::{Error, Obstacle, Result};

/// How long a list may take to show the option before we try typing its name.
const LIST_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) async fn run(op: &Op, target: &Target, wanted: &[String]) -> Result<Receipt> {
    lifecycle::perform(op, ActionKind::Pointer, select(op, target, wanted)).await
}

async fn select(op: &Op, target: &Target, wanted: &[String]) -> Result<Receipt> {
    let native = &SelectNative { wanted: wanted.to_vec() };
    let attempt = || async {
        match locate(op, target, Pick::List, native).await {
            // The change itself opened a dialog or left the page. Another attempt would choose twice.
            Err(error) if error.is_interruption() && op.tab().state().effects.landed => Ok(None),
            found => found.map(Some),
        }
    };
    let Some((widget, selection)) = op.retry(attempt).await? else { return Ok(Receipt::on(&target.text)) };
    let labels = match selection {
        Some(NativeSelection { labels, kept: true }) => labels,
        Some(NativeSelection { labels, .. }) => {
            return Err(widget.not_applied(format!("did not keep the choice: it shows {labels:?}.")));
        }
        None => {
            let widget = widget.relative(widget.call(op, &HoldWidget {}).await?);
            let mut labels = Vec::new();
            for want in wanted {
                labels.push(select_custom(op, &widget, want).await?);
            }
            close_list(op, &widget).await?;
            labels
        }
    };
    Ok(Receipt::on(widget.label).with_value(&labels.join(", "), false))
}

/// Gives the label of the option that was picked.
async fn select_custom(op: &Op, widget: &Element, want: &str) -> Result<String> {
    let before = widget.call(op, &ReadWidget {}).await?;
    let (options, texts) = visible_choices(op, want).await?;
    // What showed before the list opened is another widget's, unless it says that it belongs to this one.
    let mut foreign: Vec<_> = options.into_iter().map(|option| option.node).chain(texts).collect();
    if before.open && !before.names_list {
        foreign.clear();
    }
    let find = || find_option(op, widget, want, &foreign);
    if !before.open && find().await.is_err() {
        click::once(op, widget).await?;
    }
    let mut found = op.capped_at(if before.typable { LIST_TIMEOUT } else { op.timeout() }).retry(find).await;
    let typed = before.typable && found.as_ref().is_err_and(Error::is_retryable);
    if typed {
        fill::attempt(op, Subject::Element(widget), want, false).await?;
        found = op.retry(find).await;
    }
    let FoundOption { element: option, choice, ticked } = match found {
        Ok(found) => found,
        Err(error) => return close_list(op, widget).await.and(Err(error)),
    };
    if choice.selected && before.texts.contains(&choice.label) {
        return Ok(choice.label);
    }
    let is_chosen_already = ticked || (before.multiple && option.call(op, &IsChosen {}).await?);
    if !is_chosen_already {
        click::once(op, &option).await?;
    }
    let took = || async {
        let now = widget.call(op, &ReadWidget {}).await?;
        let is_new_mention = |text: &String| !before.texts.contains(text) && text.contains(&choice.label);
        let shows_label = now.texts.iter().any(|text| *text == choice.label || is_new_mention(text));
        // While the list is open, the label in the field is only what we typed to search.
        let is_only_search_text = typed && now.open && !now.multiple;
        Ok((shows_label && !is_only_search_text) || option.call(op, &IsChosen {}).await?)
    };
    match input::follow_up(op, op.with_new_timeout(STATE_TIMEOUT.min(op.timeout())).eventually(took)).await? {
        Some(false) => Err(widget
            .not_applied(format!("does not show {:?} as chosen, although that option was clicked.", choice.label))),
        _ => Ok(choice.label),
    }
}

/// Visible things that could be the option: those with an option's role, and those with just its text.
async fn visible_choices(op: &Op, want: &str) -> Result<(Vec<Choice>, Vec<NodeRef>)> {
    let text = Selector::Text(want.to_owned());
    with_capture(op, move |page| {
        let with_text = page.find(None, &text).into_iter().filter(|found| found.visible);
        (page.options(), with_text.map(|found| found.node).collect())
    })
    .await
}

struct FoundOption {
    element: Element,
    choice: Choice,
    ticked: bool,
}

async fn find_option(op: &Op, widget: &Element, want: &str, foreign: &[NodeRef]) -> Result<FoundOption> {
    let (options, texts) = visible_choices(op, want).await?;
    let is_wanted = |option: &&Choice| option.label == want || option.value.as_deref() == Some(want);
    let by_role = options.iter().filter(is_wanted).map(|option| (option.clone(), None));
    let by_text = texts.into_iter().map(|node| {
        (Choice { node, label: want.to_owned(), value: None, selected: false, disabled: false }, Some(want.to_owned()))
    });
    let candidates: Vec<_> = by_role.chain(by_text).collect();
    for (choice, text) in candidates.into_iter().filter(|(choice, _)| choice.node.frame == widget.world.frame.0) {
        let (option, state) = call_on_node(op, &choice.node, &ReadOption { widget: widget.handle, text }).await?;
        if state.is_option && (state.belongs || !foreign.contains(&choice.node)) {
            if choice.disabled || state.disabled {
                return Err(widget.blocked(Obstacle::NoOption(format!("{want:?} is disabled."))));
            }
            let element = Element { label: format!("option {:?}", choice.label), ..option };
            return Ok(FoundOption { element, choice, ticked: state.ticked });
        }
    }
    let own = options.iter().filter(|option| !foreign.contains(&option.node));
    let shown: Value = own.take(30).map(|option| option.label.as_str()).collect();
    Err(widget.blocked(Obstacle::NoOption(format!("{want:?}. It shows {shown}."))))
}

/// A list that takes several options stays open, over whatever the agent wants next.
async fn close_list(op: &Op, widget: &Element) -> Result<()> {
    let is_closed = || async { Ok(!widget.call(op, &ReadWidget {}).await?.expanded) };
    let close = async {
        if !op.with_new_timeout(LIST_TIMEOUT / 2).eventually(is_closed).await? {
            input::press_named(op, "Escape").await?;
        }
        Ok(())
    };
    input::follow_up(op, close).await.map(drop)
}
