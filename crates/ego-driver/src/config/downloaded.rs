//! Where `doctor` puts the Chrome for Testing that it downloads. Every home uses this one copy.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

/// This system's build of Chrome for Testing.
pub struct DownloadedBrowser {
    /// The system's name in the list of downloads.
    pub platform: &'static str,
    /// What the archive is unpacked in.
    pub folder: PathBuf,
    /// The program's path in the archive.
    pub program: PathBuf,
}

impl DownloadedBrowser {
    /// `None` where there is no such build, or no folder for it.
    pub fn of_this_system() -> Option<Self> {
        const MAC_PROGRAM: &str = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing";
        let (platform, program) = match (OS, ARCH) {
            ("linux", "x86_64") => ("linux64", "chrome"),
            ("linux", "aarch64") => ("linux-arm64", "chrome"),
            ("macos", "x86_64") => ("mac-x64", MAC_PROGRAM),
            ("macos", "aarch64") => ("mac-arm64", MAC_PROGRAM),
            ("windows", _) => ("win64", "chrome.exe"),
            _ => return None,
        };
        let program = PathBuf::from(format!("chrome-{platform}")).join(program);
        Some(Self { platform, folder: super::default_home()?.join("browser"), program })
    }

    /// The program, once it has been downloaded.
    pub fn installed(&self) -> Option<PathBuf> {
        Some(self.folder.join(&self.program)).filter(|program| program.is_file())
    }
}
