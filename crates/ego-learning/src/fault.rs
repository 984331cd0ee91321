//! The faults that validation finds, and where they are.

use std::fmt;
use std::path::PathBuf;

/// What validation found. It prints as one line for each fault, then a total.
#[derive(Debug, Default)]
pub struct ValidationReport {
    pub sites: usize,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub file: PathBuf,
    pub place: Place,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// The file as a whole.
    File,
    /// Counted from 1.
    Line { line: usize, column: usize },
    /// A manifest field, such as `/nodeTools/search/path`.
    Field(String),
}

impl Place {
    pub(crate) fn field(pointer: impl Into<String>) -> Self {
        Some(pointer.into()).filter(|pointer| !pointer.is_empty()).map_or(Self::File, Self::Field)
    }

    pub(crate) fn at_offset(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        Self::Line { line: before.matches('\n').count() + 1, column }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (self.file.display(), &self.message);
        match &self.place {
            Place::File => write!(formatter, "{file}: {message}"),
            Place::Line { line, column } => write!(formatter, "{file}:{line}:{column}: {message}"),
            Place::Field(field) => write!(formatter, "{file}: {field}: {message}"),
        }
    }
}

impl fmt::Display for ValidationReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        self.faults.iter().try_for_each(|fault| writeln!(formatter, "{fault}"))?;
        write!(formatter, "{} checked, {}", count(self.sites, "site"), count(self.faults.len(), "fault"))
    }
}
