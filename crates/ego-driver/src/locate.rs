//! From a target to the one element that it means.

use ego_cdp::protocol::{DescribeNode, FrameId, GetFrameOwner, ResolveNode};
use ego_snapshot::{Match, NodeRef, Options, Query, Record, Selector};
use futures_util::future::{join_all, try_join_all};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::op::Op;
use crate::world::{Answer, Element, Handle, Refusal, Step, World, bare_step, step};
use crate::{Error, Obstacle, Result};

const CANDIDATES_SHOWN: usize = 10;

/// A ref (`@21`), a CSS selector, `xpath=…`, `text=…` or `loc=…`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub text: String,
    /// Picks one of several matches, from 0.
    pub nth: Option<usize>,
}

impl Target {
    /// The same target, narrowed to one of its matches, from 0.
    pub fn nth(self, nth: impl Into<Option<usize>>) -> Self {
        Self { nth: nth.into(), ..self }
    }
}

impl<T: Into<String>> From<T> for Target {
    fn from(text: T) -> Self {
        Self { text: text.into(), nth: None }
    }
}

/// Which of several matches is meant. A `loc=` always needs exactly one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    First,
    FirstVisible,
    /// For input: the only visible one.
    OnlyVisible,
    /// For file inputs, which are often hidden: the only visible one, else the only one.
    Only,
}

struct Candidate {
    place: Place,
    visible: bool,
}

enum Place {
    Held(World, Handle),
    Node(NodeRef),
}

/// Where to search: anywhere, in one frame, or in some elements of it.
#[derive(Default)]
struct Scope {
    frame: Option<FrameId>,
    containers: Option<Vec<Handle>>,
}

enum Search {
    /// The one match, with the step already run on it.
    Done(World, Box<Answer>),
    Found(Vec<Candidate>),
}

impl From<Vec<Match>> for Search {
    fn from(matches: Vec<Match>) -> Self {
        let candidate = |Match { node, visible }| Candidate { place: Place::Node(node), visible };
        Self::Found(matches.into_iter().map(candidate).collect())
    }
}

impl Op {
    /// Waits for the target.
    pub async fn element(&self, target: &Target, pick: Pick) -> Result<Element> {
        let step = bare_step("none");
        self.retrying(|| self.locate::<Value>(target, pick, &step)).await.map(|(element, _)| element)
    }

    /// One attempt to find the target and run a step on it. For plain CSS that is one round trip.
    pub async fn locate<R: DeserializeOwned>(&self, target: &Target, pick: Pick, step: &Step) -> Result<(Element, R)> {
        let invalid = |reason: String| Error::InvalidSelector { target: crate::text::clip(&target.text, 200), reason };
        let query = match ego_snapshot::Target::parse(&target.text).map_err(|reason| invalid(reason.to_string()))? {
            ego_snapshot::Target::Ref(number) => return self.locate_ref(number, step).await,
            ego_snapshot::Target::Query(query) => query,
        };
        let (world, answer) = self.locate_query(target, &query, pick, step).await?;
        let label = answer.label.clone().unwrap_or_else(|| target.text.clone());
        conclude(world, answer, label)
    }

    async fn locate_ref<R: DeserializeOwned>(&self, number: u64, step: &Step) -> Result<(Element, R)> {
        if self.tab.refs.lock().never_rendered() {
            let tab = self.tab.clone();
            self.digest(move |page| page.render(&Options::default(), &mut tab.refs.lock())).await?;
        }
        let unknown = |cause: &str| Error::UnknownRef { number, cause: cause.into() };
        let entry = self
            .tab
            .refs
            .lock()
            .get(number)
            .cloned()
            .ok_or_else(|| unknown("the latest snapshot of this tab did not show it"))?;
        self.note_ref(number, &entry);
        let label = if entry.name.is_empty() {
            format!("{} @{number}", entry.role)
        } else {
            format!("{} {:?}", entry.role, crate::text::clip(&entry.name, 60))
        };
        match self.serve_node(&entry.node, entry.record.as_ref(), step).await {
            Err(Error::DocumentGone) if self.holds(&entry.node) => {
                Err(unknown(&format!("{label} was removed from the page")))
            }
            Err(Error::DocumentGone) => Err(unknown("the page has navigated since")),
            Ok((_, Answer { refusal: Some(Refusal::Stale(cause)), .. })) => Err(unknown(&cause)),
            served => served.and_then(|(world, answer)| conclude(world, answer, label)),
        }
    }

    fn holds(&self, node: &NodeRef) -> bool {
        self.tab.state().frames.get(&FrameId(node.frame.clone())).is_some_and(|frame| frame.document == node.document)
    }

    pub async fn on_node<R: DeserializeOwned>(&self, node: &NodeRef, step: &Step) -> Result<(Element, R)> {
        let (world, answer) = self.serve_node(node, None, step).await?;
        let label = answer.label.clone().unwrap_or_else(|| "The element".into());
        conclude(world, answer, label)
    }

    async fn serve_node(&self, node: &NodeRef, record: Option<&Record>, step: &Step) -> Result<(World, Answer)> {
        let world = self.world(&FrameId(node.frame.clone())).await?;
        // Checked with the world in hand: the call below fails unless that world is still the document's.
        if !self.holds(node) {
            return Err(Error::DocumentGone);
        }
        let resolve = ResolveNode { backend_node_id: node.node, execution_context_id: Some(world.context.id) };
        let object =
            self.ask_in(&world.context.session, &resolve).await?.object.object_id.ok_or(Error::DocumentGone)?;
        let record = record.map(|record| json!({ "levelsUp": record.levels_up, "marks": record.marks }));
        let answer = self.serve(&world, step, json!({ "record": record }), Some(&object)).await;
        self.release(&world, Some(object));
        Ok((world, answer?))
    }

    async fn locate_query(&self, target: &Target, query: &Query, pick: Pick, step: &Step) -> Result<(World, Answer)> {
        let mut scope = Scope::default();
        for outer in &query.frames {
            scope = self.narrow(target, &scope, outer).await?;
        }
        let last = ego_snapshot::Step { nth: query.step.nth.or(target.nth), ..query.step.clone() };
        self.choose(target, &scope, &last, query.strict, pick, step).await
    }

    /// What a step before `>>` narrows the search to: the frame that it names, or else all that it matches.
    async fn narrow(&self, target: &Target, scope: &Scope, outer: &ego_snapshot::Step) -> Result<Scope> {
        let Search::Found(mut pool) = self.search_in(target, scope, &outer.selector, &bare_step("matches")).await?
        else {
            return Err(Error::not_found(&target.text));
        };
        if let Some(nth) = outer.nth {
            pool = pool.into_iter().skip(nth).take(1).collect();
        }
        let containers = try_join_all(pool.iter().map(|candidate| self.hold(candidate))).await?;
        let first = containers.first().ok_or_else(|| Error::not_found(&target.text))?;
        match self.frame_in(first).await? {
            Some(_) if pool.len() > 1 => Err(self.ambiguous(target, &pool).await?),
            Some(frame) => Ok(Scope { frame: Some(frame), containers: None }),
            None => {
                let frame = first.world.frame.clone();
                let handles = containers
                    .iter()
                    .filter(|element| element.world.frame == frame)
                    .map(|element| element.handle)
                    .collect();
                Ok(Scope { frame: Some(frame), containers: Some(handles) })
            }
        }
    }

    async fn hold(&self, candidate: &Candidate) -> Result<Element> {
        match &candidate.place {
            Place::Node(node) => Ok(self.on_node::<Value>(node, &bare_step("none")).await?.0),
            Place::Held(world, handle) => Ok(Element { world: world.clone(), handle: *handle, label: String::new() }),
        }
    }

    async fn search_in(&self, target: &Target, scope: &Scope, selector: &Selector, step: &Step) -> Result<Search> {
        let (Some(frame), Some(containers)) = (&scope.frame, &scope.containers) else {
            return self.search(target, scope.frame.as_ref(), selector, step).await;
        };
        // These prefer exact matches, and one outside the containers must not count.
        if !matches!(selector, Selector::Css(_) | Selector::XPath(_)) {
            let nodes = self.nodes_of(&self.world(frame).await?, containers).await?;
            let (frame, selector) = (frame.clone(), selector.clone());
            return self.digest(move |page| page.find_inside(&frame.0, &nodes, &selector)).await.map(Search::from);
        }
        let Search::Found(pool) = self.search(target, Some(frame), selector, &bare_step("matches")).await? else {
            return Err(Error::not_found(&target.text));
        };
        let handles: Vec<_> = try_join_all(pool.iter().map(|candidate| self.hold(candidate)))
            .await?
            .into_iter()
            .map(|element| element.handle)
            .collect();
        let filter = crate::world::step("areInside", json!({ "handles": handles, "containers": containers }));
        let inside: Vec<bool> = self.in_document(&self.world(frame).await?, filter).await?;
        Ok(Search::Found(
            pool.into_iter().zip(inside).filter_map(|(candidate, inside)| inside.then_some(candidate)).collect(),
        ))
    }

    async fn choose(
        &self,
        target: &Target,
        scope: &Scope,
        part: &ego_snapshot::Step,
        strict: bool,
        pick: Pick,
        step: &Step,
    ) -> Result<(World, Answer)> {
        let listing = bare_step("matches");
        let eager = if part.nth.is_none() { step } else { &listing };
        let mut pool = match self.search_in(target, scope, &part.selector, eager).await? {
            Search::Done(world, answer) => return Ok((world, *answer)),
            Search::Found(candidates) => candidates,
        };
        let any_visible = pool.iter().any(|candidate| candidate.visible);
        if !strict && pick != Pick::First && any_visible {
            pool.retain(|candidate| candidate.visible);
        }
        let chosen = match (part.nth, pool.len()) {
            (_, 0) => return Err(Error::not_found(target.text.clone())),
            (Some(nth), count) if nth >= count => {
                return Err(Error::not_found(format!("{} has {count}, so nth {nth}", target.text)));
            }
            (Some(nth), _) => nth,
            (None, 1) => 0,
            _ if !strict && matches!(pick, Pick::First | Pick::FirstVisible) => 0,
            _ if !strict && pick == Pick::OnlyVisible && !any_visible => {
                return Err(Error::Blocked { element: target.text.clone(), obstacle: Obstacle::Hidden });
            }
            _ => return Err(self.ambiguous(target, &pool).await?),
        };
        match pool.swap_remove(chosen).place {
            Place::Node(node) => self.serve_node(&node, None, step).await,
            Place::Held(world, handle) => {
                let answer = self.serve(&world, step, json!({ "handle": handle }), None).await?;
                Ok((world, answer))
            }
        }
    }

    async fn search(
        &self,
        target: &Target,
        frame: Option<&FrameId>,
        selector: &Selector,
        step: &Step,
    ) -> Result<Search> {
        let first = frame.cloned().unwrap_or_else(|| self.tab.main_frame());
        let is_miss = |search: &Search| matches!(search, Search::Found(candidates) if candidates.is_empty());
        if let Selector::Text(text) = selector {
            let sole = self.query(target, &first, &json!({ "query": { "text": text } }), step).await?;
            if !is_miss(&sole) {
                return Ok(sole);
            }
        }
        let query = match selector {
            Selector::Css(css) => json!({ "query": { "css": css } }),
            Selector::XPath(xpath) => json!({ "query": { "xpath": xpath } }),
            by_meaning => {
                let (frame, selector) = (frame.cloned(), by_meaning.clone());
                let find =
                    move |page: ego_snapshot::Page| page.find(frame.as_ref().map(|frame| frame.0.as_str()), &selector);
                return self.digest(find).await.map(Search::from);
            }
        };
        let mut search = self.query(target, &first, &query, step).await?;
        if is_miss(&search) && self.reveal_closed_roots().await? {
            search = self.query(target, &first, &query, step).await?;
        }
        if !is_miss(&search) || frame.is_some() {
            return Ok(search);
        }
        let frames = self.tab.state().frames.outside_in(&first);
        let (listing, op) = (bare_step("matches"), self.within(self.grace));
        let searches = join_all(frames[1..].iter().map(|frame| op.query(target, frame, &query, &listing))).await;
        let found = searches
            .into_iter()
            .filter_map(|search| if let Ok(Search::Found(candidates)) = search { Some(candidates) } else { None });
        Ok(Search::Found(found.flatten().collect()))
    }

    async fn query(&self, target: &Target, frame: &FrameId, query: &Value, step: &Step) -> Result<Search> {
        let world = self.world(frame).await?;
        let answer = self.serve(&world, step, query.clone(), None).await?;
        if let Some(Refusal::Invalid(reason)) = answer.refusal {
            return Err(Error::InvalidSelector { target: crate::text::clip(&target.text, 200), reason });
        }
        let Some(matches) = &answer.matches else { return Ok(Search::Done(world, Box::new(answer))) };
        let candidate = |(index, visible): (usize, &bool)| Candidate {
            place: Place::Held(world.clone(), (matches.list, index)),
            visible: *visible,
        };
        Ok(Search::Found(matches.shown.iter().enumerate().map(candidate).collect()))
    }

    /// Only a capture sees into closed shadow roots. Our script remembers those that it is shown.
    pub async fn reveal_closed_roots(&self) -> Result<bool> {
        if !self.may_have_closed_roots().await {
            return Ok(false);
        }
        let members = self.digest(|page| page.closed_root_members()).await?;
        let step = bare_step("none");
        join_all(members.iter().map(|member| self.serve_node(member, None, &step))).await;
        Ok(!members.is_empty())
    }

    async fn ambiguous(&self, target: &Target, pool: &[Candidate]) -> Result<Error> {
        let mut nodes = Vec::new();
        for candidate in pool.iter().take(CANDIDATES_SHOWN) {
            nodes.push(match &candidate.place {
                Place::Node(node) => node.clone(),
                Place::Held(..) => self.node_of(&self.hold(candidate).await?).await?,
            });
        }
        let tab = self.tab.clone();
        let mut candidates = self.digest(move |page| page.grant(&nodes, &mut tab.refs.lock())).await?;
        if pool.len() > CANDIDATES_SHOWN {
            candidates.push(format!("… and {} more", pool.len() - CANDIDATES_SHOWN));
        }
        Ok(Error::Ambiguous { target: target.text.clone(), count: pool.len(), candidates })
    }

    pub async fn node_of(&self, element: &Element) -> Result<NodeRef> {
        self.nodes_of(&element.world, &[element.handle]).await?.pop().ok_or(Error::DocumentGone)
    }

    async fn nodes_of(&self, world: &World, handles: &[Handle]) -> Result<Vec<NodeRef>> {
        let ids = self.node_ids(world, step("elements", json!({ "handles": handles }))).await?;
        Ok(ids.iter().filter_map(Value::as_i64).map(|id| self.node_ref(&world.frame, id)).collect())
    }

    /// The frame that an `<iframe>` element shows.
    pub async fn frame_in(&self, owner: &Element) -> Result<Option<FrameId>> {
        let describe = DescribeNode { backend_node_id: self.node_of(owner).await?.node };
        Ok(self
            .ask_in(&owner.world.context.session, &describe)
            .await?
            .node
            .frame_id
            .filter(|frame| *frame != owner.world.frame))
    }

    /// The `<iframe>` element of a frame. `None` for the main frame.
    pub async fn owner_of(&self, frame: &FrameId) -> Result<Option<NodeRef>> {
        let parent = self.tab.state().frames.get(frame).ok_or(Error::DocumentGone)?.parent.clone();
        let Some(parent) = parent else { return Ok(None) };
        let session = self.tab.state().frames.get(&parent).ok_or(Error::DocumentGone)?.session.clone();
        let owner = self.ask_in(&session, &GetFrameOwner { frame_id: frame.clone() }).await?;
        Ok(Some(self.node_ref(&parent, owner.backend_node_id)))
    }
}

fn conclude<R: DeserializeOwned>(world: World, answer: Answer, label: String) -> Result<(Element, R)> {
    let handle = answer.handle.unwrap_or_default();
    let result = answer.result(&label)?;
    Ok((Element { world, handle, label }, result))
}
