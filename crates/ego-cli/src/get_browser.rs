//! `doctor`'s offer to download Chrome for Testing, which needs no root.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::Path,
    process::Command,
    time::Duration,
};

use ego_daemon::Client;
use ego_driver::{Config, internal::DownloadedBrowser};
use ego_script::{Failure, Output, Stdio};
use serde_json::Value;

use crate::terminal;

const INDEX: &str =
    "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json";
const INDEX_VARIABLE: &str = "EGO_BROWSER_DOWNLOAD_INDEX";
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);

/// Windows' own tar reads zip files, and the one that Git puts on the PATH does not.
const UNZIP: (&str, &[&str]) =
    if cfg!(windows) { (r"C:\Windows\System32\tar.exe", &["-xf"]) } else { ("unzip", &["-q"]) };

/// Downloads the browser if that was asked for, or if there is none and the person agrees.
pub async fn offer(is_asked_for: bool) -> Result<(), Failure> {
    let config = Config::from_env()?;
    let Some(browser) = DownloadedBrowser::of_this_system() else {
        return if is_asked_for { Err(failed("there is none for this system")) } else { Ok(()) };
    };
    let is_chosen = config.chromium.is_some() || config.cdp_url.is_some() || config.webdriver_url.is_some();
    let agrees = || {
        let folder = browser.folder.display();
        let question = format!("No browser was found. Download Google's Chrome for Testing to {folder}?");
        terminal::confirm("download a browser", &question).is_ok()
    };
    if is_asked_for || (!is_chosen && config.find_browser().is_err() && agrees()) {
        install(&config, &browser).await?;
    }
    Ok(())
}

/// The browser appears in one rename, so a failure leaves the last one as it was.
async fn install(config: &Config, browser: &DownloadedBrowser) -> Result<(), Failure> {
    if browser.installed().is_some() && !Client::new(config.clone()).status().await?.browsers.is_empty() {
        return Err(failed("the one that it would replace may be running. Run `ego-browser stop` first"));
    }
    which::which(UNZIP.0).map_err(|_| failed(format!("`{}` is needed to unpack it, and is not installed", UNZIP.0)))?;
    let on_disk = |error| failed(format!("cannot write to {}: {error}", browser.folder.display()));
    let parent = browser.folder.parent().unwrap_or(&browser.folder);
    ego_files::create_private_dir(parent).map_err(on_disk)?;
    let scratch = tempfile::Builder::new().prefix("browser-download-").tempdir_in(parent).map_err(on_disk)?;
    let [archive, new, old] = ["browser.zip", "new", "old"].map(|name| scratch.path().join(name));

    let (version, url) = latest(browser.platform).await?;
    Stdio.note(&format!("Downloading {url}"));
    let file = File::create(&archive).map_err(on_disk)?;
    tokio::select! {
        downloaded = download(&url, file) => downloaded?,
        _ = tokio::signal::ctrl_c() => return Err(failed("it was interrupted")),
    }
    fs::create_dir(&new).map_err(on_disk)?;
    unzip(&archive, &new)?;
    if !new.join(&browser.program).is_file() {
        return Err(failed(format!("{url} has no {}", browser.program.display())));
    }
    if browser.folder.exists() {
        fs::rename(&browser.folder, old).map_err(on_disk)?;
    }
    fs::rename(new, &browser.folder).map_err(on_disk)?;

    let program = browser.folder.join(&browser.program);
    Stdio.note(&format!(
        "Installed Chrome for Testing {version} as {}. A new profile uses it when no other browser is installed. It does not \
         update itself: `ego-browser doctor --install-browser` gets the latest.",
        program.display()
    ));
    check_libraries(&program)
}

/// The version of the stable channel, and its archive's address.
async fn latest(platform: &str) -> Result<(String, String), Failure> {
    let url = env::var(INDEX_VARIABLE).ok().filter(|url| !url.is_empty()).unwrap_or(INDEX.into());
    let mut index = Vec::new();
    download(&url, &mut index).await?;
    let index: Value = serde_json::from_slice(&index).unwrap_or_default();
    let stable = &index["channels"]["Stable"];
    let ours = stable["downloads"]["chrome"].as_array().into_iter().flatten().find(|each| each["platform"] == platform);
    let found = stable["version"].as_str().zip(ours.and_then(|ours| ours["url"].as_str()));
    let (version, archive) = found.ok_or_else(|| failed(format!("{url} lists none for {platform}")))?;
    Ok((version.into(), archive.into()))
}

/// The list has no checksums, so TLS is all that vouches for the program.
async fn download(url: &str, mut sink: impl Write) -> Result<(), Failure> {
    let cannot_fetch = |error| failed(format!("{url}: {}", ego_http::root_cause(&error)));
    let is_local = url.parse().is_ok_and(|url| ego_http::is_loopback(&url));
    if !is_local && !url.starts_with("https://") {
        return Err(failed(format!("{url} is not an https address")));
    }
    let client = ego_http::client_builder().https_only(!is_local).read_timeout(SILENCE_TIMEOUT);
    let client = if is_local { client.no_proxy() } else { client };
    let response = client.build().map_err(cannot_fetch)?.get(url).send().await;
    let mut response = response.and_then(|response| response.error_for_status()).map_err(cannot_fetch)?;
    while let Some(chunk) = response.chunk().await.map_err(cannot_fetch)? {
        sink.write_all(&chunk).map_err(failed)?;
    }
    Ok(())
}

fn unzip(archive: &Path, folder: &Path) -> Result<(), Failure> {
    let unpacked = Command::new(UNZIP.0).args(UNZIP.1).arg(archive).current_dir(folder).output().map_err(failed)?;
    let errors = String::from_utf8_lossy(&unpacked.stderr);
    let reason = errors.lines().find(|line| !line.starts_with('[') && !line.is_empty()).unwrap_or("it is damaged");
    if unpacked.status.success() {
        Ok(())
    } else {
        Err(failed(format!("cannot unpack the archive: {}", reason.trim())))
    }
}

/// A server often lacks the desktop's libraries, and only root can install them.
fn check_libraries(program: &Path) -> Result<(), Failure> {
    let Ok(listed) = Command::new("ldd").arg(program).output() else { return Ok(()) };
    let listed = String::from_utf8_lossy(&listed.stdout);
    let missing: Vec<_> = listed.lines().filter_map(|line| line.trim().strip_suffix(" => not found")).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let message = format!(
        "It cannot start without these libraries: {}. Their Debian and Ubuntu packages are listed in {}.",
        missing.join(", "),
        program.with_file_name("deb.deps").display()
    );
    Err(Failure::permanent("no_browser", message))
}

fn failed(reason: impl std::fmt::Display) -> Failure {
    Failure::permanent("no_browser", format!("Cannot get Chrome for Testing: {reason}"))
}
