use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use url::Url;

use crate::domain::{Closeness, Domain};
use crate::{Manifest, SuggestedRule, Tool, ToolKind};

/// What is known of one site: the user's folder, the bundled one, or the first laid over the second.
///
/// Layers are joined note by note and tool by tool, so saving one note does not hide what an upgrade brings.
#[derive(Debug)]
pub struct Site {
    pub(crate) id: String,
    /// Never empty; the first wins.
    pub(crate) layers: Vec<Layer>,
    /// One of its markers is in the page in question.
    pub(crate) recognized: bool,
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
}

/// One item of `siteSkills()`. Files are relative to `path`, or absolute when they lie in a lower layer.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SiteSummary {
    pub id: String,
    pub name: String,
    pub path: String,
    pub domains: Vec<String>,
    pub notes: Vec<String>,
    pub node_tools: IndexMap<String, Tool>,
    pub browser_tools: IndexMap<String, Tool>,
}

impl Site {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn name(&self) -> &str {
        self.layers.iter().map(|layer| &layer.manifest.name).find(|name| !name.is_empty()).unwrap_or(&self.id)
    }

    pub fn summary(&self) -> SiteSummary {
        let top = &self.layers[0].folder;
        let locate = |folder: &Path, file: &str| {
            if folder == top { file.to_owned() } else { folder.join(file).display().to_string() }
        };
        let tools = |kind| {
            let located = self.tools(kind).into_iter().map(|(name, (folder, tool))| {
                (name.to_owned(), Tool { path: locate(folder, &tool.path), ..tool.clone() })
            });
            located.collect()
        };
        SiteSummary {
            id: self.id.clone(),
            name: self.name().to_owned(),
            path: top.display().to_string(),
            domains: self.domains().into_iter().map(str::to_owned).collect(),
            notes: self.notes().into_iter().map(|(note, folder)| locate(folder, note)).collect(),
            node_tools: tools(ToolKind::Node),
            browser_tools: tools(ToolKind::Browser),
        }
    }

    /// The line that tells an agent what exists here, or `None` when the site has neither notes nor tools.
    pub fn announcement(&self) -> Option<String> {
        let notes = self.notes().into_keys().map(|note| note_file_name(note).to_owned()).collect();
        let tools = ToolKind::ALL.map(|kind| {
            let tools = self.tools(kind).into_iter().map(|(name, (_, tool))| format!("{name}{}", tool.signature()));
            (format!("{}({:?}, name, args)", kind.helper(), self.id), tools.collect::<Vec<_>>())
        });
        let parts: Vec<_> = [("learnContext() has notes".to_owned(), notes)]
            .into_iter()
            .chain(tools)
            .filter(|(_, items)| !items.is_empty())
            .map(|(lead, items)| format!("{lead}: {}", items.join(", ")))
            .collect();
        (!parts.is_empty()).then(|| format!("Learnings for {}. {}", self.name(), parts.join("; ")))
    }

    pub fn write_rules(&self) -> impl Iterator<Item = &SuggestedRule> {
        self.layers.iter().flat_map(|layer| &layer.manifest.write_rules)
    }

    pub(crate) fn domains(&self) -> IndexSet<&str> {
        self.layers.iter().flat_map(|layer| &layer.manifest.domains).map(String::as_str).collect()
    }

    pub(crate) fn markers(&self) -> impl Iterator<Item = &String> {
        self.layers.iter().flat_map(|layer| &layer.manifest.markers)
    }

    pub(crate) fn closeness(&self, url: &Url) -> Option<Closeness> {
        self.domains().into_iter().filter_map(|domain| Domain::parse(domain)?.closeness(url)).max()
    }

    /// Each note's path, with the folder that it is relative to.
    pub(crate) fn notes(&self) -> IndexMap<&str, &Path> {
        let mut notes = IndexMap::new();
        for layer in &self.layers {
            for note in &layer.manifest.notes {
                notes.entry(note.as_str()).or_insert(layer.folder.as_path());
            }
        }
        notes
    }

    /// Each tool by name, with the folder that its path is relative to.
    pub(crate) fn tools(&self, kind: ToolKind) -> IndexMap<&str, (&Path, &Tool)> {
        let mut tools = IndexMap::new();
        for layer in &self.layers {
            for (name, tool) in layer.manifest.tools(kind) {
                tools.entry(name.as_str()).or_insert((layer.folder.as_path(), tool));
            }
        }
        tools
    }
}

pub(crate) fn note_file_name(note: &str) -> &str {
    note.strip_prefix("notes/").unwrap_or(note)
}
