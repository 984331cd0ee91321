//! Where a space has been, so that what is known of a site is looked up and announced only once.

use std::collections::HashSet;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::tab::Tab;
use crate::tab::frames::Stage;

const MAX_PLACES: usize = 1000;

/// A tab has reached a place that is new to its space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstVisit {
    pub tab: String,
    /// The origin and first folder: an application may have a host to itself, or lie under `/admin`.
    pub place: String,
}

#[derive(Default)]
pub(crate) struct FirstVisits {
    /// A place counts once as soon as it is reached, and once more when its markup can be looked at.
    places: Mutex<HashSet<(String, bool)>>,
    announced: Mutex<HashSet<String>>,
}

impl FirstVisits {
    /// Gives the tab's place if it is new, and remembers it.
    pub fn take(&self, tab: &Tab) -> Option<FirstVisit> {
        let (place, parsed) = (place_of(&tab.url())?, tab.state().top().stage >= Stage::Parsed);
        let mut places = self.places.lock();
        if places.len() >= MAX_PLACES {
            places.clear();
        }
        places.insert((place.clone(), parsed)).then(|| FirstVisit { tab: tab.id.0.clone(), place })
    }

    /// True only the first time for each topic.
    pub fn announce(&self, topic: &str) -> bool {
        self.announced.lock().insert(topic.to_owned())
    }
}

fn place_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    let folder = url.path()[1..].split_once('/').map_or("", |(first, _)| first);
    Some(format!("{}/{folder}", url.origin().ascii_serialization()))
}
