//! `skill`: the skill that is built into the program, printed, or written where an agent looks for it.

mod copies;

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{Args, Subcommand, ValueEnum};
use ego_script::{Failure, Output, Stdio};
use include_dir::{Dir, File, include_dir};

use self::copies::Copies;
use crate::{exit::Exit, other_programs, output::print};

static SKILL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$SKILL_FOLDER");
const NAME: &str = "ego-browser";
const GUIDE: &str = "SKILL.md";

#[derive(Subcommand)]
pub enum SkillCommand {
    /// Write the skill where Claude Code, Codex and Cursor look for it
    Install(Install),
}

#[derive(Args)]
pub struct Install {
    /// Whose folder to write to. Cursor also reads those of the other two
    #[arg(default_values = ["claude", "codex"], conflicts_with = "dir")]
    agents: Vec<Agent>,
    /// Another skills folder, such as a project's .claude/skills
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Replace files that were edited, or that something else wrote
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Agent {
    /// ~/.claude/skills
    Claude,
    /// ~/.agents/skills
    Codex,
    /// ~/.cursor/skills
    Cursor,
}

impl Agent {
    fn skills_folder(self) -> Result<PathBuf, Failure> {
        let home = std::env::home_dir().ok_or(Failure::invalid_argument("This user has no home folder. Use --dir."))?;
        let settings = match self {
            Self::Claude => ".claude",
            Self::Codex => ".agents",
            Self::Cursor => ".cursor",
        };
        Ok(home.join(settings).join("skills"))
    }
}

/// The guide, or a page that it links to.
pub fn page(name: Option<&str>) -> Result<String, Failure> {
    let Some(name) = name else { return Ok(guide()) };
    let documents = documents();
    let found = documents.iter().find(|file| file.path() == Path::new(name)).and_then(|file| file.contents_utf8());
    found.map(|text| text.trim_end().to_owned()).ok_or_else(|| {
        let names: Vec<_> = documents.iter().map(|file| file.path().to_string_lossy()).collect();
        Failure::invalid_argument(format!("The skill has no page {name:?}. It has {}.", names.join(", ")))
    })
}

/// The skill's text, without the header that is for an agent's loader. The last line shows a reader that none was cut.
fn guide() -> String {
    let text = SKILL.get_file(GUIDE).and_then(File::contents_utf8).unwrap_or_default();
    let body = text.splitn(3, "---").nth(2).unwrap_or(text).trim();
    format!("{body}\n\n`ego-browser skill PATH` prints a page that this links to.\n[ego-browser:skill] end of guide")
}

pub fn run(SkillCommand::Install(install): SkillCommand) -> Result<i32, Exit> {
    let parents = match install.dir {
        Some(dir) => vec![std::path::absolute(dir).map_err(Failure::internal)?],
        None => install.agents.into_iter().map(Agent::skills_folder).collect::<Result<_, _>>()?,
    };
    let folders: Vec<_> = parents.iter().map(|parent| parent.join(NAME)).collect();
    if !install.force
        && let Some(path) = folders.iter().find_map(|folder| first_difference(folder))
    {
        let message =
            format!("{} differs from this version's, so nothing was written. --force replaces it.", path.display());
        return Err(Failure::permanent("already_installed", message).into());
    }
    let mut copies = Copies::load();
    folders.iter().try_for_each(|folder| copies.add(folder))?;
    if let Err(error) = copies.save() {
        Stdio.note(&format!("This skill will not follow an upgrade, as the list of skills cannot be saved: {error}"));
    }
    other_programs::notes().iter().for_each(|note| Stdio.note(note));
    print(&folders.iter().map(|folder| format!("Installed {}", folder.display())).collect::<Vec<_>>().join("\n"))
}

/// The first command after an upgrade brings the installed skills up to date.
pub fn refresh_copies() {
    Copies::load().refresh().iter().for_each(|note| Stdio.note(note));
}

/// Names the agents' skills that do not match this program, and cannot follow it.
pub fn stale_copies() -> Vec<String> {
    let folders = Agent::value_variants().iter().filter_map(|agent| agent.skills_folder().ok());
    let describe = |parent: PathBuf| {
        let differing = first_difference(&parent.join(NAME))?;
        Some(format!(
            "{} was edited, or is another program's. `ego-browser skill install --force --dir {}` replaces it.",
            differing.display(),
            parent.display()
        ))
    };
    folders.filter_map(describe).collect()
}

fn first_difference(folder: &Path) -> Option<PathBuf> {
    let mut files = documents().into_iter().map(|file| (folder.join(file.path()), file.contents()));
    files.find(|(path, ours)| fs::read(path).is_ok_and(|theirs| theirs != *ours)).map(|(path, _)| path)
}

/// Learnings are left out: the program reads its own, and a copy would only go stale.
fn documents() -> Vec<&'static File<'static>> {
    fn below(folder: &'static Dir<'static>) -> Vec<&'static File<'static>> {
        let deeper = folder.dirs().filter(|folder| folder.path() != "learnings").flat_map(below);
        folder.files().chain(deeper).collect()
    }
    below(&SKILL)
}
