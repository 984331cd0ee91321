//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::{output::Format, session::ViewFlag};

const EXAMPLE: &str = "\
Example:
  ego-browser run <<'EOF'
  await useOrCreateTaskSpace('read the news')
  await openOrReuseTab('https://example.com')
  cliLog(await snapshotText())
  EOF

Exit status: 0 done, 1 failed, 2 bad usage, 3 the person is controlling the space.";

/// A browser that an AI agent and a person share. With no command, it is `nodejs`.
#[derive(Parser)]
#[command(name = "ego-browser", version, disable_help_subcommand = true, after_help = EXAMPLE)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a script in the embedded engine: the fastest start, and nothing to install
    Run(ScriptFile),
    /// Run a script in Node.js, with all of its modules
    Nodejs(ScriptFile),
    /// Call one helper, with no script
    Call(Call),
    /// Open a page, act and report, as a JSON spec says
    Browse(Browse),
    /// Serve the Model Context Protocol on standard input and output
    Mcp(crate::mcp::Mcp),
    /// List the helpers that scripts can call, or explain some
    Help {
        /// Helpers to explain
        helpers: Vec<String>,
    },
    /// Watch the agents, take over, and answer their hand-offs
    Dashboard {
        /// Only print the link
        #[arg(long)]
        no_open: bool,
    },
    /// List the task spaces, take one, give it back, or read its trail
    #[command(args_conflicts_with_subcommands = true)]
    Spaces {
        #[command(subcommand)]
        command: Option<crate::spaces::SpacesCommand>,
        #[command(flatten)]
        format: Format,
    },
    /// Sign in to sites by hand, for agents to use
    Login(crate::login::Login),
    /// Copy your logins from another browser
    Import(crate::import::Import),
    /// List the profiles, choose the default, confine one, or give it a proxy and other settings
    Profiles(crate::profiles::Profiles),
    /// Make agents' writes wait for your approval, or forbid them, and answer those that wait
    Writes(crate::writes::Writes),
    /// Show the daemon and its browsers
    Status(Format),
    /// Close the browsers and end the daemon. Logins and spaces are kept
    Stop,
    /// Check that everything needed is here, and say how to get what is not
    Doctor {
        /// Download Chrome for Testing, or its latest version, without asking
        #[arg(long)]
        install_browser: bool,
    },
    /// Check or extend what is known of sites
    #[command(subcommand)]
    Learnings(crate::learnings::LearningsCommand),
    /// Print the guide that teaches an agent to use ego-browser, or install it as a skill
    #[command(args_conflicts_with_subcommands = true)]
    Skill {
        /// A page that the guide links to, such as references/recipes.md
        page: Option<String>,
        #[command(subcommand)]
        command: Option<crate::skill::SkillCommand>,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(name = ego_daemon::SUBCOMMAND, hide = true)]
    Daemon,
}

#[derive(Args, Default)]
pub struct ScriptFile {
    /// The script [default: standard input]
    pub file: Option<PathBuf>,
    /// The task space to begin in, created if it is new
    #[arg(short, long, value_name = "NAME")]
    pub space: Option<String>,
    #[command(flatten)]
    pub view: ViewFlag,
    /// The script's text, in place of a file
    #[arg(short, long, value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    pub eval: Option<String>,
}

#[derive(Args)]
#[command(after_help = "\
`ego-browser help` lists the helpers, and `ego-browser help HELPER` gives one's arguments.

Examples:
  ego-browser call openOrReuseTab https://example.com --space news
  ego-browser call snapshotText '{\"find\": \"price\"}' --space news
  ego-browser call fillInput @21 'red shoes' --space news")]
pub struct Call {
    /// A name from `ego-browser help`
    pub helper: String,
    /// Its arguments: text as it is, anything else as JSON, options as one final JSON object
    #[arg(allow_negative_numbers = true)]
    pub args: Vec<String>,
    /// The task space to work in, created if it is new
    #[arg(short, long, value_name = "NAME")]
    pub space: Option<String>,
    #[command(flatten)]
    pub view: ViewFlag,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
#[command(after_help = r#"Example:
  ego-browser browse '{"url": "https://example.com", "actions": [{"type": "click", "selector": "text=More"}]}'

Actions: click, check, uncheck, hover {selector}; fill, type, select {selector, value}; press {selector, key};
  scroll {y, selector}; wait {ms | selector}; goto {url}. In a saved tab, ref can stand for selector.
Fields: url, actions, extract, screenshot, full_page, snapshot, snapshot_limit, events, event_limit, downloads,
  cookies, viewport, timeout_ms, profile, session_id, tab_id, ref, op (tabs or close, for a session)."#)]
pub struct Browse {
    /// The spec [default: standard input]
    pub spec: Option<String>,
}
