//! Loads the unpacked extensions that the person has given a profile.

use ego_cdp::protocol::LoadExtension;

use super::Browser;
use crate::ProfileSettings;
use crate::config::package;

/// For a browser that we do not drive. Google's own builds ignore it.
pub(super) fn flag(settings: &ProfileSettings) -> Option<String> {
    let folders: Vec<_> = settings.extensions.iter().map(|folder| folder.to_string_lossy()).collect();
    (!folders.is_empty()).then(|| format!("--load-extension={}", folders.join(",")))
}

impl Browser {
    /// The browser forgets these at each exit, and keeps what they have stored.
    pub(super) async fn load_extensions(&self, settings: &ProfileSettings) {
        for folder in &settings.extensions {
            let path = package::for_browser(folder).to_string_lossy().into_owned();
            if let Err(error) = self.cdp.call(None, &LoadExtension { path }).await {
                self.warn(format!("This profile's extension in {} is not running: {error}", folder.display()));
            }
        }
    }
}
