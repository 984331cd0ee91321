//! `skill`: the skill that is built into the program, printed, or written where an agent looks for it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{Args, Subcommand, ValueEnum};
use ego_files::replace_file;
use ego_script::Failure;
use include_dir::{Dir, File, include_dir};

use crate::{exit::Exit, output::print};

static SKILL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$SKILL_FOLDER");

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
    /// Replace files that differ, as after an upgrade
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

/// The skill's text, without the header that is for an agent's loader. The last line shows a reader that none was cut.
pub fn guide() -> String {
    let text = SKILL.get_file("SKILL.md").and_then(File::contents_utf8).unwrap_or_default();
    let body = text.splitn(3, "---").nth(2).unwrap_or(text).trim();
    format!(
        "{body}\n\n`ego-browser skill install --dir FOLDER` writes the pages that this links to.\n[ego-browser:skill] end of guide"
    )
}

pub fn run(SkillCommand::Install(install): SkillCommand) -> Result<i32, Exit> {
    let parents = match install.dir {
        Some(dir) => vec![dir],
        None => install.agents.into_iter().map(Agent::skills_folder).collect::<Result<_, _>>()?,
    };
    let folders: Vec<_> = parents.iter().map(|parent| parent.join("ego-browser")).collect();
    let files = documents(&SKILL);
    let copies =
        || folders.iter().flat_map(|folder| files.iter().map(|file| (folder.join(file.path()), file.contents())));
    if !install.force
        && let Some((path, _)) = copies().find(|(path, ours)| fs::read(path).is_ok_and(|theirs| theirs != *ours))
    {
        let message =
            format!("{} differs from this version's, so nothing was written. --force replaces it.", path.display());
        return Err(Failure::permanent("already_installed", message).into());
    }
    copies().try_for_each(|(path, contents)| write(&path, contents))?;
    print(&folders.iter().map(|folder| format!("Installed {}", folder.display())).collect::<Vec<_>>().join("\n"))
}

/// Learnings are left out: the program reads its own, and a copy would only go stale.
fn documents<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let below = folder.dirs().filter(|folder| folder.path() != "learnings").flat_map(documents);
    folder.files().chain(below).collect()
}

fn write(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| replace_file(path, contents))
        .map_err(|error| Failure::permanent("file_error", format!("Cannot write {}: {error}", path.display())))
}
