//! The grammar of targets.

use std::fmt;

use crate::text::quote;

/// What an agent wrote to name an element.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Ref(u64),
    Query(Query),
}

/// For example `loc=css:iframe#pay >> role:button[name="Pay"]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// The segments before the last `>>`, from the outside in. Each names a frame, or the elements to search in.
    pub outer: Vec<Segment>,
    pub last: Segment,
    /// Written as `loc=`: several matches are an error in any helper.
    pub strict: bool,
}

/// One part of a target, between two `>>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub selector: Selector,
    /// Counts from 0 among all matches, or from -1 backwards. Written `>> nth=2`.
    pub nth: Option<isize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Selector {
    /// Only as one of several segments.
    Ref(u64),
    Css(String),
    XPath(String),
    Text(String),
    /// `text="Save"`: the whole text, in this case. With an `i` after the quote, it is [`Self::Text`].
    ExactText(String),
    Role {
        role: String,
        name: Option<String>,
    },
    /// `role:button[name="Delete"][in="Alice"]`: in the row or card that holds this text or key, or under this `#id`.
    RoleIn {
        role: String,
        name: Option<String>,
        context: String,
    },
    /// `role:button[name*="Sav"]`, which may have an `[in=…]` too.
    RoleWithPart {
        role: String,
        part: String,
        context: Option<String>,
    },
    Href(String),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidSelector {
    #[error("it is empty; give a ref such as @21, CSS, text=…, xpath=… or a loc= from a snapshot")]
    Empty,
    #[error("a ref is written with its whole number, as in @21 or ref=21")]
    Ref,
    #[error("loc= takes css:, role:, href:, text: or xpath:, as in loc=css:#save")]
    Kind,
    #[error("a role is written as in role:button[name=\"Save\"]")]
    Role,
    #[error("nth= takes a number from 0, or -1 for the last, and follows a selector, as in css:li >> nth=2")]
    Nth,
}

impl Target {
    pub fn parse(text: &str) -> Result<Target, InvalidSelector> {
        let text = text.trim();
        if let Some(number) = ref_digits(text).filter(|_| !text.contains(" >> ")) {
            return whole_number(number).map(Target::Ref).ok_or(InvalidSelector::Ref);
        }
        if whole_number::<u64>(text).is_some() {
            return Err(InvalidSelector::Ref);
        }
        let mut strict = false;
        let mut segments: Vec<Segment> = Vec::new();
        for piece in split_segments(text) {
            if let Some(number) = piece.strip_prefix("nth=") {
                let segment =
                    segments.last_mut().filter(|segment| segment.nth.is_none()).ok_or(InvalidSelector::Nth)?;
                segment.nth = Some(whole_number(number).ok_or(InvalidSelector::Nth)?);
            } else if let Some(number) = ref_digits(piece.strip_prefix("loc=").unwrap_or(piece)) {
                let number = whole_number(number).ok_or(InvalidSelector::Ref)?;
                strict |= piece.starts_with("loc=");
                segments.push(Segment { selector: Selector::Ref(number), nth: None });
            } else {
                let locator = piece.strip_prefix("loc=").map(str::trim_start);
                strict |= locator.is_some();
                segments.push(Segment {
                    selector: parse_selector(locator.unwrap_or(piece), locator.is_some())?,
                    nth: None,
                });
            }
        }
        let last = segments.pop().ok_or(InvalidSelector::Empty)?;
        Ok(Target::Query(Query { outer: segments, last, strict }))
    }
}

fn ref_digits(text: &str) -> Option<&str> {
    text.strip_prefix('@').or(text.strip_prefix("ref="))
}

fn whole_number<T: std::str::FromStr>(digits: &str) -> Option<T> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// Splits at ` >> ` outside quotes. Bare text runs to the end, whatever it holds, unless a segment clearly follows.
fn split_segments(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(at) = segment_end(text) {
        pieces.push(text[..at].trim());
        text = text[at + " >> ".len()..].trim_start();
    }
    pieces.push(text.trim());
    pieces
}

fn segment_end(text: &str) -> Option<usize> {
    let selector = text.strip_prefix("loc=").map_or(text, str::trim_start);
    let prefixed = |kinds: &[&str]| kinds.iter().find_map(|kind| selector.strip_prefix(kind));
    if prefixed(&["text=", "text:"]).is_some_and(|words| !words.starts_with(['"', '\''])) {
        let is_followed = |&(at, mark): &(usize, &str)| starts_segment(&text[at + mark.len()..]);
        return text.match_indices(" >> ").find(is_followed).map(|(at, _)| at);
    }
    if prefixed(&["href=", "href:", "url=", "url:"]).is_some() {
        return text.find(" >> ");
    }
    let has_escapes = prefixed(&["xpath=", "xpath:", "//", "(//"]).is_none();
    let (mut open, mut escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (c, open) {
            _ if std::mem::take(&mut escaped) => {}
            ('\\', _) => escaped = has_escapes,
            ('"' | '\'', None) => open = Some(c),
            (_, Some(mark)) if c == mark => open = None,
            (' ', None) if text[at..].starts_with(" >> ") => return Some(at),
            _ => {}
        }
    }
    None
}

/// Whether the text clearly starts a target, and is not more words.
fn starts_segment(text: &str) -> bool {
    let has_kind = |kind: &&str| text.strip_prefix(kind).is_some_and(|rest| rest.starts_with(['=', ':']));
    let is_css =
        text.strip_prefix(['#', '.', '[']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    let is_ref = text.strip_prefix('@').is_some_and(|rest| whole_number::<u64>(rest).is_some());
    is_css || is_ref || ["nth", "loc", "ref", "text", "role", "css", "xpath", "href"].iter().any(has_kind)
}

fn parse_selector(text: &str, strict: bool) -> Result<Selector, InvalidSelector> {
    let kind = |name: &str| Some(text.strip_prefix(name)?.strip_prefix([':', '='])?.trim());
    let filled = |body: &str| if body.trim().is_empty() { Err(InvalidSelector::Empty) } else { Ok(body.to_owned()) };
    // Trimming takes the space from a name that ends in an escaped one.
    let css = |body: &str| {
        let is_cut = (body.len() - body.trim_end_matches('\\').len()) % 2 == 1;
        filled(body).map(|body| Selector::Css(if is_cut { body + "20" } else { body }))
    };
    if text.ends_with(" >>") && kind("text").is_none() {
        Err(InvalidSelector::Empty)
    } else if let Some(body) = kind("role") {
        parse_role(body).ok_or(InvalidSelector::Role)
    } else if let Some(body) = kind("css") {
        css(body)
    } else if let Some(body) = kind("xpath") {
        filled(body).map(Selector::XPath)
    } else if let Some(body) = kind("href").or(kind("url")) {
        filled(body).map(Selector::Href)
    } else if let Some(body) = kind("text") {
        match unquote(body) {
            Some((words, "" | "s")) => filled(&words).map(Selector::ExactText),
            Some((words, "i")) => filled(&words).map(Selector::Text),
            _ => filled(body).map(Selector::Text),
        }
    } else if strict && !text.is_empty() {
        Err(InvalidSelector::Kind)
    } else if text.starts_with("//") || text.starts_with("(//") {
        Ok(Selector::XPath(text.to_owned()))
    } else {
        css(text)
    }
}

fn parse_role(text: &str) -> Option<Selector> {
    let (role, mut rest) = text.split_at(text.find('[').unwrap_or(text.len()));
    let role = role.trim().to_ascii_lowercase();
    if role.is_empty() || !role.chars().all(|c| c.is_ascii_alphabetic() || c == '-') {
        return None;
    }
    let (mut name, mut part, mut context) = (None, None, None);
    while !rest.is_empty() {
        let (key, value) = rest.strip_prefix('[')?.split_once('=')?;
        let (value, after) = match value.trim_start() {
            quoted if quoted.starts_with(['"', '\'']) => unquote(quoted)?,
            bare => (bare[..bare.find(']')?].trim().to_owned(), &bare[bare.find(']')?..]),
        };
        match key.trim() {
            "name" if name.is_none() && part.is_none() => name = Some(value),
            "name*" if name.is_none() && part.is_none() => part = Some(value),
            "in" if context.is_none() => context = Some(value),
            _ => return None,
        }
        rest = after.trim_start().strip_prefix(']')?;
    }
    Some(match (part, context) {
        (Some(part), context) => Selector::RoleWithPart { role, part, context },
        (None, Some(context)) => Selector::RoleIn { role, name, context },
        (None, None) => Selector::Role { role, name },
    })
}

/// Reads a string in either quote; also gives what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let mark = chars.next().filter(|mark| matches!(mark, '"' | '\''))?;
    let mut value = String::new();
    loop {
        value.push(match chars.next()? {
            c if c == mark => return Some((value, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'u' => {
                    let (digits, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
                    chars = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                c => c,
            },
            c => c,
        });
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Target::Ref(number) => write!(f, "@{number}"),
            Target::Query(query) => query.fmt(f),
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.strict { "loc=" } else { "" })?;
        for outer in &self.outer {
            outer.write(f, self.strict, false)?;
            f.write_str(" >> ")?;
        }
        self.last.write(f, self.strict, true)
    }
}

/// As it is written after `loc=`.
impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, true, false)
    }
}

impl Selector {
    /// Whether it is a `text=`.
    pub fn is_words(&self) -> bool {
        matches!(self, Self::Text(_) | Self::ExactText(_))
    }
}

impl Segment {
    /// The position that `nth` means among this many matches. It is `count` or more if there are too few.
    pub fn position_among(&self, count: usize) -> Option<usize> {
        self.nth.map(|nth| usize::try_from(nth).ok().or(count.checked_add_signed(nth)).unwrap_or(count))
    }

    fn write(&self, f: &mut fmt::Formatter, strict: bool, is_last: bool) -> fmt::Result {
        let mark = if strict { ':' } else { '=' };
        let reads_back = |written: &str| {
            !written.starts_with('@')
                && !["ref=", "loc=", "nth="].iter().any(|kind| written.starts_with(kind))
                && segment_end(written).is_none()
                && parse_selector(written, false).as_ref() == Ok(&self.selector)
        };
        match &self.selector {
            Selector::Ref(number) => write!(f, "@{number}")?,
            Selector::Css(css) if !strict && reads_back(css) => f.write_str(css)?,
            Selector::Css(css) => write!(f, "css{mark}{css}")?,
            Selector::XPath(path) => write!(f, "xpath{mark}{path}")?,
            Selector::Href(url) => write!(f, "href{mark}{url}")?,
            Selector::Text(words) => {
                let is_plain = is_last && !words.starts_with(['"', '\'']) && reads_back(&format!("text={words}"));
                write!(f, "text{mark}{}", if is_plain { words.clone() } else { quote(words) + "i" })?;
            }
            Selector::ExactText(words) => write!(f, "text{mark}{}", quote(words))?,
            Selector::RoleWithPart { role, part, .. } => write!(f, "role{mark}{role}[name*={}]", quote(part))?,
            Selector::Role { role, name } | Selector::RoleIn { role, name, .. } => {
                write!(f, "role{mark}{role}")?;
                name.iter().try_for_each(|name| write!(f, "[name={}]", quote(name)))?;
            }
        }
        if let Selector::RoleIn { context, .. } | Selector::RoleWithPart { context: Some(context), .. } = &self.selector
        {
            write!(f, "[in={}]", quote(context))?;
        }
        self.nth.iter().try_for_each(|nth| write!(f, " >> nth={nth}"))
    }
}
