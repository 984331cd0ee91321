//! Where links lead, and the short form in which that is printed.

use url::{Position, Url};

use super::dom::{Dom, Id};
use crate::sensitive::is_password_name;
use crate::text::clip;

const MAX_PRINTED_LENGTH: usize = 60;
/// A path from the root is easier to read, so one from the page's folder has to be this much shorter.
const MIN_SAVING: usize = 12;

pub(crate) fn href(dom: &Dom, id: Id) -> Option<&str> {
    matches!(dom.tag(id), "a" | "area").then(|| dom.attribute(id, "href").or(dom.attribute(id, "xlink:href")))?
}

pub(crate) fn destination(dom: &Dom, id: Id) -> Option<Url> {
    let url = Url::options().base_url(dom.frame(id).base_url.as_ref()).parse(href(dom, id)?).ok()?;
    Some(without_passwords(url))
}

/// A link to `#` or to a script is a button in all but name.
pub(crate) fn is_place(url: &Url) -> bool {
    url.scheme() != "javascript" && url.fragment() != Some("")
}

/// The address of the top document, against which printed links are read.
pub(crate) fn page_url(dom: &Dom) -> Option<Url> {
    Url::parse(&dom.frames[0].url).ok().map(without_passwords)
}

/// A form sent with GET puts its password in the address.
fn without_passwords(mut url: Url) -> Url {
    if url.password().is_some() {
        // This fails only for a URL that cannot have a password.
        let _ = url.set_password(None);
    }
    let hide = |pair: &str| match pair.split_once('=') {
        Some((key, _)) if is_password_name(key) => {
            format!("{key}=(hidden)")
        }
        _ => pair.to_owned(),
    };
    let query = url.query().map(|query| query.split('&').map(hide).collect::<Vec<_>>().join("&"));
    url.set_query(query.as_deref());
    url
}

/// `url` as seen from `page`.
pub(crate) fn relative(url: &Url, page: Option<&Url>) -> String {
    let is_same_site =
        |page: &&Url| !page.cannot_be_a_base() && page[..Position::BeforePath] == url[..Position::BeforePath];
    let Some(page) = page.filter(is_same_site).filter(|_| !url.path().starts_with("//")) else {
        return url.to_string();
    };
    if url.fragment().is_some() && url[..Position::AfterQuery] == page[..Position::AfterQuery] {
        return url[Position::AfterQuery..].to_owned();
    }
    if url.query().is_some() && url.path() == page.path() {
        return url[Position::AfterPath..].to_owned();
    }
    let rooted = &url[Position::BeforePath..];
    let shared = url.path().bytes().zip(page.path().bytes()).take_while(|(a, b)| a == b).count();
    let folder = url.path().as_bytes()[..shared].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let near = "../".repeat(page.path()[folder..].matches('/').count()) + &rooted[folder..];
    // `README.md` would read as a host.
    let first = near.split(['/', '?', '#']).next().unwrap_or_default();
    let may_be_host = first == "localhost" || (first.contains('.') && first != ".." && !first.ends_with(".html"));
    let near = if may_be_host || first.starts_with("www.") { format!("./{near}") } else { near };
    let is_worthwhile = near.len() + MIN_SAVING <= rooted.len() && page.join(&near).as_ref() == Ok(url);
    if is_worthwhile && !near.is_empty() { near } else { rooted.to_owned() }
}

/// With nothing left in it that could end the brackets around it.
pub(crate) fn escaped(url: &str) -> String {
    url.replace('[', "%5B").replace(']', "%5D").replace(' ', "%20")
}

pub(crate) fn printed(url: &Url, page: Option<&Url>) -> String {
    if url.scheme() == "javascript" {
        return "javascript:…".to_owned();
    }
    clip(&escaped(&relative(url, page)), MAX_PRINTED_LENGTH)
}
