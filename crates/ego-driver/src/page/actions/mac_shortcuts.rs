//! On macOS the system, not the page, turns a shortcut into an edit. So a key event must name the edit itself.

use super::keys::Modifiers;

const ALT: Modifiers = Modifiers::ALT;
const META: Modifiers = Modifiers::META;

/// A modifier and a key's code, with their edit alone and their edit with Shift.
const SHORTCUTS: [(Modifiers, &str, &str, Option<&str>); 16] = [
    (META, "KeyA", "selectAll", None),
    (META, "KeyC", "copy", None),
    (META, "KeyX", "cut", None),
    (META, "KeyV", "paste", None),
    (META, "KeyZ", "undo", Some("redo")),
    (META, "ArrowLeft", "moveToLeftEndOfLine", Some("moveToLeftEndOfLineAndModifySelection")),
    (META, "ArrowRight", "moveToRightEndOfLine", Some("moveToRightEndOfLineAndModifySelection")),
    (META, "ArrowUp", "moveToBeginningOfDocument", Some("moveToBeginningOfDocumentAndModifySelection")),
    (META, "ArrowDown", "moveToEndOfDocument", Some("moveToEndOfDocumentAndModifySelection")),
    (META, "Backspace", "deleteToBeginningOfLine", None),
    (ALT, "ArrowLeft", "moveWordLeft", Some("moveWordLeftAndModifySelection")),
    (ALT, "ArrowRight", "moveWordRight", Some("moveWordRightAndModifySelection")),
    (ALT, "ArrowUp", "moveToBeginningOfParagraph", Some("moveParagraphBackwardAndModifySelection")),
    (ALT, "ArrowDown", "moveToEndOfParagraph", Some("moveParagraphForwardAndModifySelection")),
    (ALT, "Backspace", "deleteWordBackward", None),
    (ALT, "Delete", "deleteWordForward", None),
];

pub(super) fn command(code: &str, held: Modifiers) -> Option<&'static str> {
    let shifted = held.has(Modifiers::SHIFT);
    let is_held = |modifier: Modifiers| held == if shifted { modifier | Modifiers::SHIFT } else { modifier };
    // Whoever presses Control+a means what it does on other systems, and would not learn that it did nothing.
    let matches = |modifier: Modifiers| is_held(modifier) || code.starts_with("Key") && is_held(Modifiers::CONTROL);
    let (.., plain, with_shift) =
        SHORTCUTS.into_iter().find(|(modifier, key, ..)| *key == code && matches(*modifier))?;
    if shifted { with_shift } else { Some(plain) }
}
