//! Matches a URL against an exact URL or a glob, as Playwright writes one.

use url::{Position, Url};

/// `**` stands for any text, `*` for any without a slash, and `{a,b}` for either. A pattern that begins with a slash
/// leaves out the origin.
pub(super) fn matches(pattern: &str, url: &str) -> bool {
    let parsed = Url::parse(url).ok();
    let subject = parsed.as_ref().filter(|_| pattern.starts_with('/')).map_or(url, |url| &url[Position::BeforePath..]);
    pattern == url
        || (parsed.is_some() && Url::parse(pattern).ok() == parsed)
        || ends_after(pattern, subject, vec![0]).contains(&subject.len())
}

/// The places in `text`, in order, where a match of the pattern can end if it begins at one of `places`.
fn ends_after(mut pattern: &str, text: &str, mut places: Vec<usize>) -> Vec<usize> {
    while let Some(first) = pattern.chars().next().filter(|_| !places.is_empty()) {
        let choices = pattern.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        if first == '*' {
            let (crosses_slashes, mut is_reached) = (pattern.starts_with("**"), false);
            let is_end = |&at: &usize| {
                is_reached &= crosses_slashes || text.as_bytes()[at.saturating_sub(1)..at] != *b"/";
                is_reached |= places.binary_search(&at).is_ok();
                is_reached
            };
            places = (0..=text.len()).filter(|at| text.is_char_boundary(*at)).filter(is_end).collect();
            pattern = pattern.trim_start_matches('*');
        } else if let Some((choices, rest)) = choices {
            places = choices.split(',').flat_map(|choice| ends_after(choice, text, places.clone())).collect();
            places.sort_unstable();
            places.dedup();
            pattern = rest;
        } else {
            places.retain(|at| text[*at..].starts_with(first));
            places.iter_mut().for_each(|at| *at += first.len_utf8());
            pattern = &pattern[first.len_utf8()..];
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_glob_covers_the_whole_url() {
        let url = "https://shop.example/orders/7?tab=é";
        for pattern in [url, "**", "**/orders/*", "https://*.example/{carts,orders}/**", "/orders/7?*", "**/7?tab=é"] {
            assert!(matches(pattern, url), "{pattern}");
        }
        for pattern in ["", "orders", "**/orders", "https://shop.example/*", "*/orders/*", "/7*", "**/{carts,bills}/*"]
        {
            assert!(!matches(pattern, url), "{pattern}");
        }
        assert!(matches("https://SHOP.example", "https://shop.example/"));
    }
}
