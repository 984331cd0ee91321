//! Other programs on the PATH that are called `ego-browser`. ego lite has a command of that name.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// What a package manager puts on the PATH to start us is a script smaller than this.
const MAX_LAUNCHER_BYTES: u64 = 16 * 1024;
const NPM_FOLDER: &str = "node_modules";

/// Whether a shell's `ego-browser` is another program than this one.
pub fn is_shadowed() -> bool {
    on_path().first().is_some_and(|first| !is_ours(first))
}

/// Names each of them, and says whether a shell runs it. None is started, since one may open an application.
pub fn notes() -> Vec<String> {
    let describe = |(place, path): (usize, PathBuf)| {
        let effect = match place {
            0 => "Shells and agents run it in place of this one. Remove it, or put this one first on the PATH",
            _ => "A shell whose PATH has another order would run it",
        };
        format!("{} is another program, such as ego lite's or an older copy. {effect}.", path.display())
    };
    on_path().into_iter().enumerate().filter(|(_, path)| !is_ours(path)).map(describe).collect()
}

/// Each program comes once, though links may give it several places.
fn on_path() -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let found = which::which_all_global("ego-browser").into_iter().flatten();
    found.filter(|path| fs::canonicalize(path).is_ok_and(|real| seen.insert(real))).collect()
}

fn is_ours(program: &Path) -> bool {
    let Ok(ours) = env::current_exe().and_then(fs::canonicalize) else { return true };
    let is_launcher = || {
        ours.iter().any(|folder| folder == NPM_FOLDER)
            && fs::metadata(program).is_ok_and(|file| file.len() < MAX_LAUNCHER_BYTES)
            && fs::read_to_string(program).is_ok_and(|script| script.contains(NPM_FOLDER))
    };
    fs::canonicalize(program).is_ok_and(|real| real == ours) || is_launcher()
}
