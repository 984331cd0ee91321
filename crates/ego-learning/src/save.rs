//! Adds a note or a tool to the user's own workspace: checked first, then written file by file in one rename each.

use std::fs::File;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use crate::context::example_call;
use crate::files::{self, MANIFEST};
use crate::validate::SiteCheck;
use crate::{Argument, Error, Manifest, Place, Result, Returns, Tool, ToolKind, Workspace, domain};

const LONGEST_NAME: usize = 64;

/// The site to save to: the one named, else the closest match for `url`, else a new one named after its host.
/// When the site does not match `url` yet, that host becomes one of its domains.
#[derive(Debug, Clone, Copy, Default)]
pub struct Destination<'a> {
    pub site_id: Option<&'a str>,
    pub url: Option<&'a Url>,
}

/// What to do when the site, in any layer, already has something of that name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfPresent {
    Refuse,
    Replace,
}

/// A node tool to save.
#[derive(Debug, Clone, Default)]
pub struct NewTool {
    pub name: String,
    pub description: String,
    pub args: IndexMap<String, Argument>,
    pub returns: Option<Returns>,
    /// An ES module that exports `callable`.
    pub source: String,
    pub callable: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    pub site_id: String,
    pub path: PathBuf,
    /// How to call the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
}

impl Workspace {
    /// Saves `notes/<name>.md`; `name` may carry the extension.
    pub fn save_note(&self, to: Destination<'_>, name: &str, text: &str, if_present: IfPresent) -> Result<Saved> {
        let file = format!("notes/{}.md", checked_name(name.strip_suffix(".md").unwrap_or(name))?);
        let mut draft = Draft::open(self, to)?;
        if draft.taken_notes.contains(&file) || draft.folder.join(&file).exists() {
            draft.allow_replacing(name, if_present)?;
        }
        if !draft.own.notes.contains(&file) {
            draft.append("notes", &file);
        }
        draft.commit(&file, text, |_| {})
    }

    /// Makes a site that exists match the host of `url`.
    pub fn add_domain(&self, site_id: &str, url: &Url) -> Result<Saved> {
        self.discover().site(site_id)?;
        let draft = Draft::open(self, Destination { site_id: Some(site_id), url: Some(url) })?;
        let manifest = format!("{:#}\n", draft.json);
        draft.commit(MANIFEST, &manifest, |_| {})
    }

    /// Saves a node tool under `tools/`.
    pub fn save_tool(&self, to: Destination<'_>, new: NewTool, if_present: IfPresent) -> Result<Saved> {
        let NewTool { name, description, args, returns, source, callable } = new;
        checked_name(&name)?;
        let mut draft = Draft::open(self, to)?;
        if draft.taken_tools.contains(&name) {
            draft.allow_replacing(&name, if_present)?;
        }
        let file = draft.file_for_tool(&name);
        let tool = Tool { description, path: file.clone(), callable: Some(callable.clone()), args, returns };
        let example = example_call(&draft.id, ToolKind::Node, &name, &tool);
        draft.json["nodeTools"][&name] = json!(tool);
        let saved =
            draft.commit(&file, &source, |check| check.callable(&name, Path::new(&file), &source, &callable))?;
        Ok(Saved { example: Some(example), ..saved })
    }
}

/// A site's manifest being changed, under a lock that makes other savers wait.
struct Draft {
    id: String,
    folder: PathBuf,
    /// The user's manifest as plain JSON, which keeps the fields that we do not know.
    json: Value,
    /// What is on disk now: `Null` when the user has no such site.
    json_before: Value,
    own: Manifest,
    /// What the site has in any layer.
    taken_notes: Vec<String>,
    taken_tools: Vec<String>,
    _lock: File,
}

impl Draft {
    fn open(workspace: &Workspace, to: Destination<'_>) -> Result<Self> {
        let learnings = workspace.learnings();
        let lock = lock(&learnings).map_err(Error::io(&learnings))?;
        let catalog = workspace.discover();
        let page_domain = to.url.and_then(domain::of_page);
        let closest = to.url.and_then(|url| catalog.matching(url).first().map(|site| site.id()));
        let id = to.site_id.or(closest).map(str::to_owned);
        let id = id.or_else(|| page_domain.as_deref().map(id_for)).ok_or(Error::NoDestination)?;
        let site = match catalog.site(&id) {
            Ok(site) => Some(site),
            Err(error) if page_domain.is_none() => return Err(error),
            Err(_) => checked_name(&id).map(|_| None)?,
        };

        let folder = learnings.join(&id);
        let (own, json_before): (Manifest, Value) = match folder.join(MANIFEST).exists() {
            true => (files::read_manifest(&folder)?, files::read_manifest(&folder)?),
            false => Default::default(),
        };
        let json = match (&json_before, site) {
            (Value::Object(_), _) => json_before.clone(),
            // With an empty list of markers it is valid without domains. The bundled site's markers still apply.
            (_, Some(site)) => json!({ "id": id, "name": site.name(), "domains": site.domains(), "markers": [] }),
            (_, None) => json!({ "id": id, "name": id }),
        };
        let taken_notes = site.iter().flat_map(|site| site.notes().into_keys()).map(str::to_owned).collect();
        let taken_tools =
            site.iter().flat_map(|site| site.tools(ToolKind::Node).into_keys()).map(str::to_owned).collect();
        let mut draft = Self { id, folder, json, json_before, own, taken_notes, taken_tools, _lock: lock };
        let matches_page = site.zip(to.url).is_some_and(|(site, url)| site.closeness(url).is_some());
        if let Some(domain) = page_domain.filter(|_| !matches_page) {
            draft.append("domains", &domain);
        }
        Ok(draft)
    }

    fn append(&mut self, list: &str, item: &str) {
        match &mut self.json[list] {
            Value::Array(items) => items.push(json!(item)),
            absent => *absent = json!([item]),
        }
    }

    fn allow_replacing(&self, name: &str, if_present: IfPresent) -> Result<()> {
        match if_present {
            IfPresent::Replace => Ok(()),
            IfPresent::Refuse => Err(Error::AlreadySaved { site: self.id.clone(), name: name.to_owned() }),
        }
    }

    /// A file that is free, or that only the tool being replaced uses.
    fn file_for_tool(&self, name: &str) -> String {
        let mut file = format!("tools/{name}.js");
        for number in 2.. {
            let users = self.own.node_tools.iter().filter(|(_, tool)| tool.path == file).map(|(user, _)| user);
            if users.eq([name]) || !self.folder.join(&file).exists() {
                break;
            }
            file = format!("tools/{name}-{number}.js");
        }
        file
    }

    /// Faults that the site had before do not block the save; any that it would add do.
    fn commit(self, file: &str, text: &str, also_check: impl FnOnce(&mut SiteCheck<'_>)) -> Result<Saved> {
        let check_manifest = |json: &Value| {
            let mut check = SiteCheck::new(&self.folder);
            check.manifest_fields(&self.id, json);
            check.text(Path::new(MANIFEST), &format!("{json:#}"));
            check
        };
        let mut check = check_manifest(&self.json);
        for old in check_manifest(&self.json_before).faults {
            // Lines move when the manifest is rewritten, so a fault on a line is recognised by its message.
            let on_a_line = matches!(old.place, Place::Line { .. });
            let same = check.faults.iter().position(|new| *new == old || (on_a_line && new.message == old.message));
            if let Some(index) = same {
                check.faults.remove(index);
            }
        }
        check.text(Path::new(file), text);
        also_check(&mut check);
        if !check.faults.is_empty() {
            return Err(Error::Invalid { faults: check.faults });
        }
        // The manifest goes last, so it never names a file that is not there.
        let path = files::write_inside(&self.folder, file, text)?;
        files::write_inside(&self.folder, MANIFEST, &format!("{:#}\n", self.json))?;
        Ok(Saved { site_id: self.id, path, example: None })
    }
}

fn lock(learnings: &Path) -> std::io::Result<File> {
    ego_files::create_private_dir(learnings)?;
    let file = File::create(learnings.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

fn checked_name(name: &str) -> Result<&str> {
    let is_valid = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
        && name.chars().count() <= LONGEST_NAME
        && !files::is_ignored(name);
    if is_valid { Ok(name) } else { Err(Error::BadName { name: name.to_owned() }) }
}

/// `www.example.com:8443` becomes `example-com-8443`.
fn id_for(domain: &str) -> String {
    let words = domain.trim_start_matches("www.").split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect()
}
