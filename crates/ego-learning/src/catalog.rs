use std::cmp::Reverse;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;
use url::Url;

use crate::site::Layer;
use crate::spelling::offer;
use crate::{Error, Result, Site, ToolKind, files};

/// Every site of a workspace. Making one reads the manifests and nothing else.
#[derive(Debug, Default)]
pub struct Catalog {
    sites: Vec<Site>,
    broken: Vec<BrokenSite>,
}

/// A folder that could not be loaded. The other sites are unaffected.
#[derive(Debug)]
pub struct BrokenSite {
    pub id: String,
    pub error: Error,
}

/// A tool whose arguments fit its manifest and whose file lies inside its site's folder.
#[derive(Debug)]
pub struct PreparedTool {
    /// The site's folder: the tool's imports must stay inside it.
    pub folder: PathBuf,
    pub file: PathBuf,
    /// A node tool's module, or a browser tool's function, ready to be put in parentheses and called.
    pub source: String,
    /// The export to call, for a node tool.
    pub callable: Option<String>,
}

impl Catalog {
    /// Adds the sites of a learnings folder beneath those already here. A missing folder has none.
    pub(crate) fn add_layer(&mut self, learnings: &Path) {
        match files::site_folders(learnings) {
            Ok(folders) => folders.into_iter().for_each(|(id, folder)| self.add_site(id, folder)),
            Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {}
            Err(error) => self.add_broken(learnings.display().to_string(), error),
        }
    }

    pub(crate) fn add_broken(&mut self, id: String, error: Error) {
        self.broken.push(BrokenSite { id, error });
    }

    fn add_site(&mut self, id: String, folder: PathBuf) {
        let layer = match files::read_manifest(&folder) {
            Ok(manifest) => Layer { folder, manifest },
            Err(error) => return self.add_broken(id, error),
        };
        match self.sites.iter_mut().find(|site| site.id == id) {
            Some(site) => site.layers.push(layer),
            None => self.sites.push(Site { id, layers: vec![layer], recognized: false }),
        }
    }

    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn broken(&self) -> &[BrokenSite] {
        &self.broken
    }

    /// The CSS selectors by which sites know their pages on any host.
    pub fn markers(&self) -> Vec<String> {
        self.sites.iter().flat_map(Site::markers).cloned().collect()
    }

    /// From now on, the sites with one of the markers that were `found` in a page match too.
    pub fn recognize(&mut self, found: &[String]) {
        for site in &mut self.sites {
            let recognized = site.markers().any(|marker| found.contains(marker));
            site.recognized = recognized;
        }
    }

    /// The sites with a domain that matches `url`, closest first, and then those that were recognized.
    pub fn matching(&self, url: &Url) -> Vec<&Site> {
        let mut matches: Vec<_> = self.sites.iter().map(|site| (site.closeness(url), site)).collect();
        matches.retain(|(closeness, site)| closeness.is_some() || site.recognized);
        matches.sort_by_key(|(closeness, _)| Reverse(*closeness));
        matches.into_iter().map(|(_, site)| site).collect()
    }

    pub fn site(&self, id: &str) -> Result<&Site> {
        self.sites.iter().find(|site| site.id == id).ok_or_else(|| {
            let known: Vec<_> = self.sites.iter().map(Site::id).collect();
            self.why_broken(id).unwrap_or_else(|| Error::UnknownSite { id: id.to_owned(), hint: offer(id, &known) })
        })
    }

    /// Everything that `runSiteTool` and `runSiteBrowserTool` do before any of the tool's code runs.
    pub fn prepare_call(&self, site_id: &str, kind: ToolKind, name: &str, arguments: &Value) -> Result<PreparedTool> {
        let site = self.site(site_id)?;
        let Some(&(folder, tool)) = site.tools(kind).get(name) else {
            return Err(self.why_broken(site_id).unwrap_or_else(|| unknown_tool(site, kind, name)));
        };
        tool.check_arguments(name, arguments)?;
        let file = files::inside(folder, &tool.path)?;
        let text = files::read_text(&file)?;
        let (source, callable) = match (kind, &tool.callable) {
            (ToolKind::Browser, _) => (browser_function(&text), None),
            (ToolKind::Node, Some(callable)) => (text, Some(callable.clone())),
            (ToolKind::Node, None) => {
                let reason = format!("its manifest gives {name:?} no \"callable\", the export to call.");
                return Err(Error::BrokenSite { id: site_id.to_owned(), reason });
            }
        };
        Ok(PreparedTool { folder: folder.to_owned(), file, source, callable })
    }

    fn why_broken(&self, id: &str) -> Option<Error> {
        let broken = self.broken.iter().find(|broken| broken.id == id)?;
        Some(Error::BrokenSite { id: id.to_owned(), reason: broken.error.to_string() })
    }
}

/// A browser tool's file as an expression: a formatter's closing semicolon goes, and a last comment is ended.
pub(crate) fn browser_function(text: &str) -> String {
    format!("{}\n", text.trim_end().trim_end_matches(';'))
}

fn unknown_tool(site: &Site, kind: ToolKind, name: &str) -> Error {
    let hint = match ToolKind::ALL.into_iter().find(|other| site.tools(*other).contains_key(name)) {
        Some(other) => format!("It is a {other} tool: call {}.", other.helper()),
        None => offer(name, &site.tools(kind).into_keys().collect::<Vec<_>>()),
    };
    Error::UnknownTool { site: site.id.clone(), kind, name: name.to_owned(), hint }
}
