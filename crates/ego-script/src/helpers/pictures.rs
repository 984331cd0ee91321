//! Screenshots and PDFs. The browser's side makes the bytes, and the caller's side writes the file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_driver::{Clip, ImageFormat, Page, Result, Screenshot, Target};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Args, ArgumentKind, Caller, Effect, Failure, Helper, Next};

/// Screenshots that were given no path are removed after this long.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("captureScreenshot", &["path"], "Save a picture of the viewport, the page or an element, and give its path.", screenshot)
            .with_effect(Effect::Read)
            .details("One pixel is one CSS pixel, so a point in the picture is a point for click. A path ending in .jpg gives a JPEG.")
            .around(save_screenshot)
            .example("const path = await captureScreenshot('result.png', { annotate: true })"),
        Helper::page("savePdf", &["path"], "Print the page to a PDF, and give its path.", async |page: Page, _: PdfArgs| page.pdf().await)
            .around(|caller, args, next| save_result(caller, args, next, "path"))
            .example("await savePdf('invoice.pdf')"),
        Helper::page("setViewport", &[], "Set the size of the tab's viewport, in CSS pixels.", set_viewport)
            .example("await setViewport({ width: 390, height: 844 })"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ScreenshotArgs {
    /// Default: a new file in the home, kept for seven days.
    #[schemars(transform = ArgumentKind::Text)]
    path: Option<PathBuf>,
    /// The whole page.
    full: Option<bool>,
    clip: Option<Clip>,
    /// Only this element.
    #[schemars(transform = ArgumentKind::Target)]
    target: Option<String>,
    /// Device pixels in place of CSS pixels.
    raw: Option<bool>,
    /// Takes a snapshot, and draws its refs on the picture.
    annotate: Option<bool>,
    /// Cuts the picture to at most this many pixels across and down.
    #[serde(rename = "maxSide")]
    max_side: Option<u32>,
}

pub(super) fn format_for(path: Option<&Path>) -> ImageFormat {
    let extension = path.and_then(Path::extension).unwrap_or_default();
    let is_jpeg = ["jpg", "jpeg"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png }
}

async fn screenshot(page: Page, args: ScreenshotArgs) -> Result<String> {
    page.screenshot(Screenshot {
        format: format_for(args.path.as_deref()),
        full: args.full.unwrap_or(false),
        clip: args.clip,
        target: args.target.map(Target::from),
        raw: args.raw.unwrap_or(false),
        annotate: args.annotate.unwrap_or(false),
        max_side: args.max_side,
    })
    .await
}

pub(super) async fn save_screenshot(caller: Caller, mut args: Args, next: Next) -> Result<Value, Failure> {
    if !args.contains_key("path") {
        let folder = caller.screenshot_folder()?;
        prune(&folder);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        args.insert("path".into(), json!(folder.join(format!("{now:x}-{:x}.png", std::process::id()))));
    }
    save_result(caller, args, next, "path").await
}

fn prune(folder: &Path) {
    let is_old = |entry: &fs::DirEntry| {
        entry
            .metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|made| made.elapsed().is_ok_and(|age| age > KEPT_FOR))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_old) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Where the argument `name` holds a path, writes the helper's base64 result there and gives the path instead.
pub(super) async fn save_result(caller: Caller, args: Args, next: Next, name: &str) -> Result<Value, Failure> {
    let path = args.get(name).and_then(Value::as_str).map(PathBuf::from);
    let result = next.run(args).await?;
    let Some(path) = path else { return Ok(result) };
    let bytes = BASE64_STANDARD.decode(result.as_str().unwrap_or_default()).map_err(Failure::internal)?;
    Ok(caller.write(path, bytes)?.to_string_lossy().into())
}

#[derive(Deserialize, JsonSchema)]
struct PdfArgs {
    #[serde(rename = "path")]
    _path: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
struct ViewportArgs {
    width: u32,
    height: u32,
}

async fn set_viewport(page: Page, args: ViewportArgs) -> Result<()> {
    page.set_viewport(args.width, args.height).await
}
