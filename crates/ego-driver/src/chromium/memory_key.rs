//! A key that is on no disk. It outlives our processes, and is gone when the system restarts.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SystemRandom, generate};

pub(super) struct MemoryKey(LessSafeKey);

impl MemoryKey {
    /// This user's key, which is made on first use. `None` if the system has no private place for it.
    pub fn get() -> Option<&'static Self> {
        static KEY: std::sync::OnceLock<Option<MemoryKey>> = std::sync::OnceLock::new();
        KEY.get_or_init(|| Self::new(&read_or_create()?)).as_ref()
    }

    fn new(bytes: &[u8]) -> Option<Self> {
        UnboundKey::new(&CHACHA20_POLY1305, bytes).ok().map(|key| Self(LessSafeKey::new(key)))
    }

    pub fn encrypt(&self, text: &str) -> Option<String> {
        let (nonce, mut bytes) = (generate::<[u8; NONCE_LEN]>(&SystemRandom::new()).ok()?.expose(), Vec::from(text));
        self.0.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes).ok()?;
        Some(BASE64.encode([&nonce[..], &bytes].concat()))
    }

    /// `None` if another key encrypted it.
    pub fn decrypt(&self, encrypted: &str) -> Option<String> {
        let mut bytes = BASE64.decode(encrypted).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let text = self.0.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), rest).ok()?;
        String::from_utf8(text.to_vec()).ok()
    }
}

#[cfg(target_os = "linux")]
fn read_or_create() -> Option<Vec<u8>> {
    use std::io::Write;
    use std::os::unix::fs::MetadataExt;

    const FOLDER: &str = "/dev/shm";
    const TMPFS_MAGIC: rustix::fs::FsWord = 0x0102_1994;

    rustix::fs::statfs(FOLDER).ok().filter(|system| system.f_type == TMPFS_MAGIC)?;
    let user = rustix::process::geteuid().as_raw();
    let path = std::path::Path::new(FOLDER).join(format!("ego-browser-{user}.key"));
    if !path.exists() {
        let mut new = tempfile::NamedTempFile::new_in(FOLDER).ok()?;
        new.write_all(&generate::<[u8; 32]>(&SystemRandom::new()).ok()?.expose()).ok()?;
        // The daemon of another home may have been quicker.
        let _ = new.persist_noclobber(&path);
    }
    // Every user can write to the folder.
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.uid() == user && file.mode() & 0o077 == 0)?;
    std::fs::read(path).ok()
}

/// Other systems always give the browser a key.
#[cfg(not(target_os = "linux"))]
fn read_or_create() -> Option<Vec<u8>> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_gives_the_text_back() {
        let [key, other] = [1, 2].map(|byte| MemoryKey::new(&[byte; 32]).unwrap());
        let encrypted = key.encrypt("note").unwrap();
        assert_eq!((key.decrypt(&encrypted), other.decrypt(&encrypted)), (Some("note".into()), None));
        assert_ne!(key.encrypt("note").unwrap(), encrypted);
        assert_eq!(key.decrypt("cut"), None);
    }
}
