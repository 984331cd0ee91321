//! A held write's picture as a file, for a terminal to point to. It is kept only while the write waits.

use std::path::PathBuf;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::home::Home;
use crate::{Driver, HeldWrite, SpaceKey};

const FOLDER: &str = "held-writes";

/// No write outlives its daemon.
pub(crate) fn remove_all(home: &Home) {
    let _ = std::fs::remove_dir_all(home.root.join(FOLDER));
}

impl Driver {
    /// There is none of a page that the person is using, since an agent could read the file.
    pub async fn save_write_picture(&self, write: &HeldWrite) -> Option<PathBuf> {
        let space = self.find(&SpaceKey::Id(write.space_id)).ok()?;
        let path = self.0.home.dir(FOLDER).ok()?.join(format!("{}.jpg", write.id));
        if path.exists() {
            return Some(path);
        }
        let picture = space.as_agent(async { Ok(self.held_write_picture(write.id).await) }).await.ok()??;
        ego_files::write_atomically(&path, &BASE64_STANDARD.decode(picture).ok()?).ok()?;
        let (mut changes, space, id, file) = (self.changes(), Arc::downgrade(&space), write.id, path.clone());
        tokio::spawn(async move {
            let still_waits = || space.upgrade().is_some_and(|space| space.held_write(id).is_some());
            while still_waits() && changes.changed().await.is_ok() {}
            let _ = std::fs::remove_file(file);
        });
        Some(path)
    }
}
