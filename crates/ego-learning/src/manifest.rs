//! `manifest.json`, read leniently: what is optional to a run may be absent, and unknown fields are ignored.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Manifest {
    pub id: String,
    pub name: String,
    pub domains: Vec<String>,
    /// CSS selectors. A page in which one matches belongs to the site, on any host.
    pub markers: Vec<String>,
    pub notes: Vec<String>,
    pub node_tools: IndexMap<String, Tool>,
    pub browser_tools: IndexMap<String, Tool>,
    pub write_rules: Vec<SuggestedRule>,
}

/// A kind of request that the site sends while it is only being read. It has no effect until the person accepts it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct SuggestedRule {
    /// A method and a path from the application's root, as in `POST /api/sessions/*`.
    pub request: String,
    pub description: String,
}

impl Manifest {
    pub(crate) fn tools(&self, kind: ToolKind) -> &IndexMap<String, Tool> {
        match kind {
            ToolKind::Node => &self.node_tools,
            ToolKind::Browser => &self.browser_tools,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    /// An ES module's export, called in the script host as `f(ctx, args)`.
    Node,
    /// One bare function, called in the page as `f(args)`.
    Browser,
}

impl ToolKind {
    pub(crate) const ALL: [Self; 2] = [Self::Node, Self::Browser];

    /// The helper that runs tools of this kind.
    pub fn helper(self) -> &'static str {
        match self {
            Self::Node => "runSiteTool",
            Self::Browser => "runSiteBrowserTool",
        }
    }

    pub(crate) fn manifest_field(self) -> &'static str {
        match self {
            Self::Node => "nodeTools",
            Self::Browser => "browserTools",
        }
    }
}

impl fmt::Display for ToolKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tool {
    pub description: String,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callable: Option<String>,
    pub args: IndexMap<String, Argument>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returns: Option<Returns>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Argument {
    #[serde(rename = "type")]
    pub value_type: ValueType,
    pub required: bool,
    pub description: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Returns {
    #[serde(rename = "type")]
    pub value_type: ValueType,
    pub description: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueType {
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
    /// Missing or not one of the above. The validator reports it; a run accepts any value.
    #[default]
    #[serde(other)]
    Unknown,
}

impl fmt::Display for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
