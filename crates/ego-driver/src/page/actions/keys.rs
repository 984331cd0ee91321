//! Key names, as a US keyboard reports them.

use ego_cdp::protocol::DispatchKeyEvent;

use super::mac_shortcuts;
use crate::tab::state::ActionKind;
use crate::{Error, Result};

/// Held keys, as the protocol's bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u8);

impl Modifiers {
    pub const ALT: Self = Self(1);
    pub const CONTROL: Self = Self(2);
    pub const META: Self = Self(4);
    pub const SHIFT: Self = Self(8);
    /// The key of editing shortcuts on the browser's system: Meta on macOS, and Control elsewhere.
    pub const COMMAND: Self = Self(16);
    const KEYS: [(Self, &str); 4] =
        [(Self::CONTROL, "Control"), (Self::ALT, "Alt"), (Self::META, "Meta"), (Self::SHIFT, "Shift")];

    /// From a sum of Alt 1, Control 2, Meta 4 and Shift 8.
    pub fn from_bits(bits: u64) -> Result<Self> {
        let bits = u8::try_from(bits).ok().filter(|bits| *bits < 16);
        bits.map(Self)
            .ok_or_else(|| Error::InvalidArgument("modifiers is a sum of Alt 1, Control 2, Meta 4 and Shift 8.".into()))
    }

    /// From one key's name, such as `Shift`.
    pub fn from_name(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "alt" | "option" => Ok(Self::ALT),
            "control" | "ctrl" => Ok(Self::CONTROL),
            "meta" | "cmd" | "command" | "win" => Ok(Self::META),
            "shift" => Ok(Self::SHIFT),
            "controlormeta" | "mod" => Ok(Self::COMMAND),
            _ => Err(Error::InvalidArgument(format!("Unknown modifier {name:?}. Use Alt, Control, Meta or Shift."))),
        }
    }

    /// The reverse of [`Self::from_bits`].
    pub fn bits(self) -> u8 {
        self.on(cfg!(target_os = "macos")).0
    }

    /// The same, with the real key in place of [`Self::COMMAND`].
    pub(crate) fn on(self, is_mac: bool) -> Self {
        match self.has(Self::COMMAND) {
            true => Self(self.0 & !Self::COMMAND.0) | if is_mac { Self::META } else { Self::CONTROL },
            false => self,
        }
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Key value, key code, and other names that people use.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &["\t"]),
    ("Enter", 13, &["return", "\n", "\r"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("Pause", 19, &[]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command"]),
    ("ContextMenu", 93, &[]),
    ("PrintScreen", 44, &[]),
    ("NumLock", 144, &[]),
    ("ScrollLock", 145, &[]),
    ("AudioVolumeMute", 173, &[]),
    ("AudioVolumeDown", 174, &[]),
    ("AudioVolumeUp", 175, &[]),
    ("MediaTrackNext", 176, &[]),
    ("MediaTrackPrevious", 177, &[]),
    ("MediaStop", 178, &[]),
    ("MediaPlayPause", 179, &[]),
    ("AltGraph", 225, &[]),
];

/// The number pad's keys other than digits: what follows `Numpad` in the code, the key value and the key code.
const NUMPAD: &[(&str, &str, u32)] = &[
    ("Enter", "Enter", 13),
    ("Multiply", "*", 106),
    ("Add", "+", 107),
    ("Subtract", "-", 109),
    ("Decimal", ".", 110),
    ("Divide", "/", 111),
];

/// Plain character, shifted character, code and key code.
const PUNCTUATION: &[(char, char, &str, u32)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// One key, with the modifiers held while it is pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u32,
    pub modifiers: Modifiers,
    /// The modifiers whose own keys go down first.
    held: Modifiers,
    /// The modifiers that were down before.
    down: Modifiers,
    is_mac: bool,
}

/// The plain and shifted characters of the key that types `character`, with its code and key code.
fn layout(character: char) -> Option<(char, char, String, u32)> {
    let (lower, upper) = (character.to_ascii_lowercase(), character.to_ascii_uppercase());
    if character.is_ascii_alphabetic() {
        return Some((lower, upper, format!("Key{upper}"), upper.into()));
    }
    let digits = ('0'..='9')
        .zip(SHIFTED_DIGITS.chars())
        .map(|(digit, shifted)| (digit, shifted, format!("Digit{digit}"), digit.into()));
    let marks = PUNCTUATION.iter().map(|&(plain, shifted, code, key_code)| (plain, shifted, code.to_owned(), key_code));
    digits.chain(marks).find(|(plain, shifted, ..)| character == *plain || character == *shifted)
}

impl Key {
    /// `Enter`, `a`, `KeyA`, `Control+Shift+k` or `Control++`.
    pub fn parse(chord: &str, mut held: Modifiers, is_mac: bool) -> Result<Self> {
        let last = chord.char_indices().last().map_or(0, |(at, _)| at);
        let (prefix, name) = chord[..last].rfind('+').map_or(("", chord), |plus| (&chord[..plus], &chord[plus + 1..]));
        for modifier in prefix.split('+').filter(|_| name.len() < chord.len()) {
            held = held | Modifiers::from_name(modifier)?;
        }
        let held = held.on(is_mac);
        let name = match Modifiers::from_name(name) {
            Ok(Modifiers::COMMAND) if is_mac => "Meta",
            Ok(Modifiers::COMMAND) => "Control",
            _ => name,
        };
        let key = Self::named(name).or_else(|| Some(Self::typing(character_named(name)?, held))).ok_or_else(|| {
            let distance =
                |known: &&str| strsim::levenshtein(&known.to_lowercase(), &crate::text::clip(&name.to_lowercase(), 20));
            let nearest = NAMED.iter().map(|(key, ..)| *key).min_by_key(distance).unwrap_or_default();
            Error::InvalidArgument(format!(
                "Unknown key {:?}; the nearest is {nearest:?}. For text, use typeText.",
                crate::text::clip(name, 40)
            ))
        })?;
        Ok(Self { modifiers: key.modifiers | held, held, is_mac, ..key })
    }

    /// The same key, while these modifiers are down already.
    pub fn under(&self, down: Modifiers) -> Self {
        let shifts = down.has(Modifiers::SHIFT);
        let shifted = self.key.parse().ok().and_then(layout).filter(|_| shifts).map(|(_, shifted, ..)| shifted.into());
        let held = Modifiers(self.held.0 & !down.0);
        Self {
            key: shifted.unwrap_or_else(|| self.key.clone()),
            modifiers: self.modifiers | down,
            held,
            down,
            ..self.clone()
        }
    }

    pub fn action_kind(&self) -> ActionKind {
        let edits_text = self.key.chars().count() == 1 || matches!(self.key.as_str(), "Backspace" | "Delete");
        if edits_text { ActionKind::Text } else { ActionKind::Pointer }
    }

    fn named(name: &str) -> Option<Self> {
        // `ShiftRight` names a modifier's key too.
        let lower = name.to_lowercase();
        if let Some(name) = lower.strip_prefix("numpad") {
            return Self::on_numpad(name);
        }
        let (plain, side) = match lower.strip_suffix("right") {
            Some(plain) => (plain, "Right"),
            None => (lower.strip_suffix("left").unwrap_or(&lower), "Left"),
        };
        let modifier =
            Modifiers::from_name(plain).ok().and_then(|it| Modifiers::KEYS.into_iter().find(|(key, _)| *key == it));
        let name = modifier.map_or(name, |(_, name)| name);
        let lower = name.to_lowercase();
        let function = lower
            .strip_prefix('f')
            .and_then(|number| number.parse::<u32>().ok())
            .filter(|number| (1..=24).contains(number));
        let (key, key_code) = match function {
            Some(number) => (format!("F{number}"), 111 + number),
            None => NAMED
                .iter()
                .find(|(key, _, others)| key.eq_ignore_ascii_case(name) || others.contains(&lower.as_str()))
                .map(|(key, code, _)| ((*key).to_owned(), *code))?,
        };
        let code = if Modifiers::from_name(&key).is_ok() { format!("{key}{side}") } else { key.clone() };
        Some(Self::alone(key, code, key_code))
    }

    /// As with Num Lock on.
    fn on_numpad(name: &str) -> Option<Self> {
        let digit = name.parse::<char>().ok().and_then(|digit| Some((name, name, 96 + digit.to_digit(10)?)));
        let other = || NUMPAD.iter().copied().find(|(code, ..)| code.eq_ignore_ascii_case(name));
        digit.or_else(other).map(|(code, key, key_code)| Self::alone(key.into(), format!("Numpad{code}"), key_code))
    }

    fn alone(key: String, code: String, key_code: u32) -> Self {
        let none = Modifiers::default();
        Self { key, code, key_code, modifiers: none, held: none, down: none, is_mac: false }
    }

    /// The key that types a character.
    pub fn typing(character: char, held: Modifiers) -> Self {
        if let Some(named) = Self::named(&character.to_string()) {
            return named;
        }
        let (plain, shifted, code, key_code) = layout(character).unwrap_or((character, character, String::new(), 0));
        // `Control+A` means the A key, not Control+Shift+A.
        let in_shortcut =
            character.is_ascii_alphabetic() && held.has(Modifiers::CONTROL | Modifiers::META | Modifiers::ALT);
        let shift = held.has(Modifiers::SHIFT) || character != plain && !in_shortcut;
        let modifiers = if shift { Modifiers::SHIFT } else { Modifiers::default() };
        Self {
            key: if shift { shifted } else { plain }.into(),
            code,
            key_code,
            modifiers,
            held: Modifiers::default(),
            down: Modifiers::default(),
            is_mac: false,
        }
    }

    fn text(&self) -> Option<String> {
        match self.key.as_str() {
            _ if self.modifiers.has(Modifiers::CONTROL | Modifiers::META | Modifiers::ALT) => None,
            "Enter" => Some("\r".into()),
            key => (key.chars().count() == 1).then(|| key.to_owned()),
        }
    }

    /// The key going down without typing, or coming up.
    pub fn event(&self, down: bool) -> DispatchKeyEvent {
        // A modifier's own events tell its new state.
        let own = Modifiers::KEYS.iter().find(|(_, name)| *name == self.key).map_or(0, |(modifier, _)| modifier.0);
        DispatchKeyEvent {
            r#type: if down { "rawKeyDown" } else { "keyUp" },
            modifiers: if down { self.modifiers.0 | own } else { self.modifiers.0 & !own },
            key: self.key.clone(),
            code: self.code.clone(),
            windows_virtual_key_code: self.key_code,
            location: if own == 0 { 0 } else { 1 + u8::from(self.code.ends_with("Right")) },
            is_keypad: self.code.starts_with("Numpad").then_some(true),
            ..DispatchKeyEvent::default()
        }
    }

    /// A whole press: modifiers down, the key down and up, modifiers up.
    pub fn strokes(&self) -> Vec<DispatchKeyEvent> {
        let text = self.text();
        let down = DispatchKeyEvent {
            r#type: if text.is_some() { "keyDown" } else { "rawKeyDown" },
            text,
            commands: self
                .is_mac
                .then(|| mac_shortcuts::command(&self.code, self.modifiers))
                .flatten()
                .map(|it| vec![it]),
            ..self.event(true)
        };
        let (mut strokes, mut releases, mut so_far) = (Vec::new(), Vec::new(), self.down);
        for (modifier, name) in Modifiers::KEYS.into_iter().filter(|(modifier, _)| self.held.has(*modifier)) {
            let key = Self::named(name).expect("modifiers are named keys");
            releases.push(Self { modifiers: so_far, ..key.clone() }.event(false));
            so_far = so_far | modifier;
            strokes.push(Self { modifiers: so_far, ..key }.event(true));
        }
        strokes.into_iter().chain([down, self.event(false)]).chain(releases.into_iter().rev()).collect()
    }
}

/// A character given as itself, or by its key's code.
fn character_named(name: &str) -> Option<char> {
    let only = |text: &str| text.parse::<char>().ok().filter(|character| !character.is_control());
    let lower = name.to_lowercase();
    only(name).or_else(|| only(lower.strip_prefix("key").or(lower.strip_prefix("digit"))?)).or_else(|| {
        PUNCTUATION.iter().find(|(_, _, code, _)| code.eq_ignore_ascii_case(name)).map(|(plain, ..)| *plain)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(chord: &str) -> (String, String, u32, u8) {
        let key = Key::parse(chord, Modifiers::default(), false).unwrap();
        (key.key, key.code, key.key_code, key.modifiers.0)
    }

    #[test]
    fn chords_read_as_people_write_them() {
        assert_eq!(parse("Control+A"), ("a".into(), "KeyA".into(), 65, 2));
        assert_eq!(parse("ctrl+shift+k"), ("K".into(), "KeyK".into(), 75, 10));
        assert_eq!(parse("Control++"), ("+".into(), "Equal".into(), 187, 10));
        assert_eq!(parse("."), (".".into(), "Period".into(), 190, 0));
        assert_eq!(parse("Space"), (" ".into(), "Space".into(), 32, 0));
        assert_eq!(parse("esc"), ("Escape".into(), "Escape".into(), 27, 0));
        assert!(Key::parse("Entr", Modifiers::default(), false).unwrap_err().to_string().contains("\"Enter\""));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_key_that_goes_down_comes_up(chord in "((Control|Alt|Shift|x)\\+){0,3}(\\PC{0,2}|Enter|F5|\\+)") {
            let strokes = Key::parse(&chord, Modifiers::default(), true).map(|key| key.strokes()).unwrap_or_default();
            let (downs, ups) = strokes.split_at(strokes.len() / 2);
            for (down, up) in downs.iter().zip(ups.iter().rev()) {
                prop_assert!(down.r#type != "keyUp" && up.r#type == "keyUp" && down.key == up.key);
            }
        }

        #[test]
        fn a_character_types_itself(character in "\\PC") {
            let key = Key::typing(character.parse().unwrap(), Modifiers::default());
            prop_assert_eq!(key.text(), Some(character));
        }
    }
}
