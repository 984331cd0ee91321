//! Finds every fault in a learnings folder. Scripts are compiled, never run.

mod javascript;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind;
use regex::Regex;
use serde_json::Value;
use walkdir::WalkDir;

use crate::domain::Domain;
use crate::files::{self, MANIFEST};
use crate::{Error, Fault, Place, Result, ToolKind, ValidationReport};

/// The JSON Schema of `manifest.json`.
pub const MANIFEST_SCHEMA: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("MANIFEST_SCHEMA_FILE")));

/// What to say when [`validate`] cannot read its folder.
pub const FOLDER_ADVICE: &str = "Give a learnings folder: one that holds a folder for each site.";

static SCHEMA: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    let schema = serde_json::from_str(MANIFEST_SCHEMA).expect("the manifest schema is JSON");
    jsonschema::validator_for(&schema).expect("the manifest schema is a schema")
});

/// `@21` and `ref=21` standing alone: not `pkg@2`, `@2x`, `@1.5`, `?ref=21` or `data-ref=21`.
static SNAPSHOT_REF: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^\w/?&.@-])((?:@|ref=)[0-9]+)\b([.:][0-9])?").expect("the ref pattern is a regex")
});

/// Checks every site in a learnings folder. Fails only when the folder itself cannot be read.
pub fn validate(learnings: &Path) -> Result<ValidationReport> {
    let sites = if learnings.join(MANIFEST).is_file() {
        // Given one site, check it as that, and not its subfolders as sites.
        let real = learnings.canonicalize().map_err(Error::io(learnings))?;
        vec![(real.file_name().unwrap_or_default().to_string_lossy().into_owned(), learnings.to_owned())]
    } else {
        files::site_folders(learnings)?
    };
    let mut report = ValidationReport { sites: sites.len(), faults: Vec::new() };
    for (id, folder) in &sites {
        let mut check = SiteCheck::new(folder);
        check.whole_site(id);
        report.faults.append(&mut check.faults);
    }
    Ok(report)
}

/// Collects the faults of one site's folder.
pub(crate) struct SiteCheck<'a> {
    folder: &'a Path,
    pub(crate) faults: Vec<Fault>,
}

impl<'a> SiteCheck<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, faults: Vec::new() }
    }

    fn report(&mut self, file: impl AsRef<Path>, place: Place, message: impl Into<String>) {
        self.faults.push(Fault { file: self.folder.join(file), place, message: message.into() });
    }

    fn whole_site(&mut self, id: &str) {
        match files::read_manifest::<Value>(self.folder) {
            Ok(manifest) => {
                self.manifest_fields(id, &manifest);
                self.listed_files(&manifest);
            }
            Err(Error::Manifest { source, .. }) => {
                let (line, column) = (source.line(), source.column());
                let message = source.to_string().replace(&format!(" at line {line} column {column}"), "");
                self.report(MANIFEST, Place::Line { line, column: column.max(1) }, format!("not JSON: {message}"));
            }
            // A manifest that is there and cannot be read is reported with the other files.
            Err(_) if self.folder.join(MANIFEST).symlink_metadata().is_ok() => {}
            Err(_) => self.report(MANIFEST, Place::File, "missing: every site folder needs one"),
        }
        self.every_file();
    }

    pub(crate) fn manifest_fields(&mut self, id: &str, manifest: &Value) {
        for error in SCHEMA.iter_errors(manifest) {
            let message = match error.kind() {
                ValidationErrorKind::Enum { options } => format!("must be one of {options}"),
                ValidationErrorKind::Pattern { .. } if error.instance_path().as_str().starts_with("/writeRules/") => {
                    "write a method and a path, as in POST /api/sessions/*, where * and ** are whole segments".into()
                }
                _ => error.masked_with("the value").to_string(),
            };
            self.report(MANIFEST, Place::field(error.instance_path().as_str()), message);
        }
        if manifest["id"].as_str().is_some_and(|given| given != id) {
            self.report(MANIFEST, Place::field("/id"), format!("must be the folder's name, {id:?}"));
        }
        for (index, domain) in strings(&manifest["domains"]) {
            if Domain::parse(domain).is_none() {
                let message = format!("{domain:?} is not a host or *.host, with an optional :port");
                self.report(MANIFEST, Place::field(format!("/domains/{index}")), message);
            }
        }
    }

    /// Works on plain JSON, so that a field of the wrong type does not hide the faults beside it.
    fn listed_files(&mut self, manifest: &Value) {
        for (index, note) in strings(&manifest["notes"]) {
            self.listed_file(&format!("/notes/{index}"), note);
        }
        for kind in ToolKind::ALL {
            for (name, tool) in manifest[kind.manifest_field()].as_object().into_iter().flatten() {
                let field = format!("/{}/{name}", kind.manifest_field());
                let Some(path) = tool["path"].as_str() else { continue };
                let Some(source) = self.listed_file(&format!("{field}/path"), path) else { continue };
                if let (ToolKind::Node, Some(callable)) = (kind, tool["callable"].as_str()) {
                    self.callable(name, Path::new(path), &source, callable);
                }
            }
        }
    }

    fn listed_file(&mut self, field: &str, relative: &str) -> Option<String> {
        match self.locate(Path::new(relative)) {
            Ok(path) => files::read_text(&path).ok(),
            Err(problem) => {
                self.report(MANIFEST, Place::field(field), format!("{relative:?} {problem}"));
                None
            }
        }
    }

    fn locate(&self, relative: &Path) -> std::result::Result<PathBuf, &'static str> {
        match files::inside(self.folder, relative) {
            Ok(path) if path.is_file() => Ok(path),
            Ok(_) => Err("is a folder, not a file"),
            Err(Error::LeavesFolder { .. }) => Err("leaves the site's folder"),
            Err(_) => Err("does not exist"),
        }
    }

    pub(crate) fn callable(&mut self, tool: &str, file: &Path, source: &str, callable: &str) {
        // A syntax error is reported once, with the file.
        if javascript::compile_module(source).is_ok() && !self.exports(file, source, callable, &mut HashSet::new()) {
            let message = format!("{} does not export {callable:?}", file.display());
            self.report(MANIFEST, Place::field(format!("/nodeTools/{tool}/callable")), message);
        }
    }

    fn exports(&self, file: &Path, source: &str, name: &str, seen: &mut HashSet<PathBuf>) -> bool {
        javascript::exports(source, name)
            || javascript::star_exports(source).any(|specifier| {
                let other = file.with_file_name(specifier);
                let Ok(path) = self.locate(&other) else { return false };
                path.canonicalize().is_ok_and(|real| seen.insert(real))
                    && files::read_text(&path).is_ok_and(|source| self.exports(&other, &source, name, seen))
            })
    }

    /// Listed or not: a tool may import a file that the manifest never names.
    fn every_file(&mut self) {
        let walk = WalkDir::new(self.folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !files::is_ignored(&entry.file_name().to_string_lossy())) {
            match entry {
                Ok(entry) => self.file(entry.path().strip_prefix(self.folder).unwrap_or(entry.path())),
                Err(error) => self.report("", Place::File, error.to_string()),
            }
        }
    }

    fn file(&mut self, file: &Path) {
        let is_text =
            file.extension().is_some_and(|extension| ["md", "js", "mjs"].iter().any(|known| extension == *known));
        let text = match files::inside(self.folder, file) {
            Ok(path) if path.is_file() && (is_text || file == Path::new(MANIFEST)) => files::read_text(&path),
            Ok(_) => return,
            Err(error) => Err(error),
        };
        match text {
            Ok(text) => self.text(file, &text),
            Err(Error::Io { source, .. }) => self.report(file, Place::File, format!("cannot be read: {source}")),
            Err(_) => self.report(file, Place::File, "is a link that leaves the site's folder"),
        }
    }

    /// The faults that `text` has as the content of `file`.
    pub(crate) fn text(&mut self, file: &Path, text: &str) {
        for found in
            SNAPSHOT_REF.captures_iter(text).filter(|found| found.get(2).is_none()).filter_map(|found| found.get(1))
        {
            let message = format!("snapshot ref {} lasts one page load: use its loc= instead", found.as_str());
            self.report(file, Place::at_offset(text, found.start()), message);
        }
        if !file.extension().is_some_and(|extension| extension == "js" || extension == "mjs") {
            return;
        }
        let imports = if file.starts_with("browser-tools") {
            javascript::compile_browser_tool(text).map(|()| Vec::new())
        } else {
            javascript::compile_module(text)
        };
        match imports {
            Ok(imports) => imports.iter().for_each(|specifier| self.import(file, text, specifier)),
            Err(error) => self.report(file, error.place, error.message),
        }
    }

    fn import(&mut self, file: &Path, text: &str, specifier: &str) {
        let is_path = specifier.starts_with(['.', '/']) || Path::new(specifier).is_absolute();
        let problem = match specifier.starts_with("file:") {
            true => Some("leaves the site's folder"),
            false if is_path => self.locate(&file.with_file_name(specifier)).err(),
            false => None,
        };
        if let Some(problem) = problem {
            let place = text.find(specifier).map_or(Place::File, |offset| Place::at_offset(text, offset));
            self.report(file, place, format!("import {specifier:?} {problem}"));
        }
    }
}

fn strings(list: &Value) -> impl Iterator<Item = (usize, &str)> {
    list.as_array().into_iter().flatten().enumerate().filter_map(|(index, item)| Some((index, item.as_str()?)))
}
