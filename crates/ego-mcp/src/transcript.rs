//! What a call printed, as its result.

use ego_script::{Failure, Output};
use parking_lot::Mutex;
use rmcp::model::{CallToolResult, ContentBlock};

/// Clients move a result of over 50,000 characters to a file, or cut its end, where the notes and the error are.
const MAX_RESULT_BYTES: usize = 45_000;
const MAX_NOTE_BYTES: usize = 12_000;

#[derive(Default)]
pub(crate) struct Transcript {
    printed: Mutex<Lines>,
    /// Notes have their own limit, so that a flood of output cannot hide them.
    notes: Mutex<Lines>,
}

#[derive(Default)]
struct Lines {
    kept: String,
    dropped: usize,
}

impl Lines {
    fn push(&mut self, line: &str, limit: usize) {
        for part in [line, "\n"] {
            let room = if self.dropped > 0 { 0 } else { part.floor_char_boundary(limit - self.kept.len()) };
            self.kept += &part[..room];
            self.dropped += part.len() - room;
        }
    }

    fn cut_to(&mut self, limit: usize) {
        let kept = self.kept.floor_char_boundary(limit);
        self.dropped += self.kept.len() - kept;
        self.kept.truncate(kept);
    }

    fn text(&self) -> String {
        match self.dropped {
            0 => self.kept.clone(),
            bytes => format!("{}\n[{bytes} more bytes were cut. Ask for less, or use writeFile.]\n", self.kept),
        }
    }
}

impl Output for Transcript {
    fn print(&self, line: &str) {
        self.printed.lock().push(line, MAX_RESULT_BYTES);
    }

    fn note(&self, line: &str) {
        self.notes.lock().push(line, MAX_NOTE_BYTES);
    }
}

impl Transcript {
    /// The tool's own content first, then what was printed, the notes and any error.
    pub fn conclude(&self, outcome: Result<Option<ContentBlock>, Failure>) -> CallToolResult {
        let mut error = Lines::default();
        let outcome = match outcome {
            Ok(Some(ContentBlock::Text(own))) => {
                self.print(&own.text);
                Ok(None)
            }
            other => other.inspect_err(|failure| error.push(&failure.message, MAX_NOTE_BYTES)),
        };
        let (mut printed, notes, error) = (self.printed.lock(), self.notes.lock().text(), error.text());
        printed.cut_to(MAX_RESULT_BYTES - notes.len() - error.len());
        // Separate blocks, so that printed JSON can be parsed as it is.
        let texts = [printed.text(), notes, error];
        let mut blocks: Vec<_> =
            texts.iter().filter_map(|text| text.strip_suffix('\n')).map(ContentBlock::text).collect();
        match outcome {
            Err(_) => return CallToolResult::error(blocks),
            Ok(Some(content)) => blocks.insert(0, content),
            Ok(None) if blocks.is_empty() => blocks.push(ContentBlock::text("Done; nothing printed.")),
            Ok(None) => {}
        }
        CallToolResult::success(blocks)
    }
}
