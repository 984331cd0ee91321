//! The Download and FileChooser objects.

use std::path::PathBuf;

use ego_driver::{Error, Page, Receipt, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{PageObject, action, local};
use crate::helpers::forms::check_files;
use crate::helpers::targets::OneOrMany;
use crate::{Args, ArgumentKind, Caller, Effect, Failure, Helper, Next};

pub(super) fn download() -> Vec<Helper> {
    vec![
        local::<PageObject>("download.page", "Give the Page that began it."),
        local::<String>("download.url", "Give its URL."),
        local::<String>("download.suggestedFilename", "Give the name that the site gave it."),
        Helper::page(
            "download.saveAs",
            &["path"],
            "Wait up to 5 minutes until it is complete, copy it, and give the copy's path.",
            async |page: Page, args: SaveArgs| path(page, args.download).await,
        )
        .details("Missing folders are made.")
        .around(copy)
        .example("await download.saveAs(`exports/${download.suggestedFilename()}`)"),
        Helper::page(
            "download.path",
            &[],
            "Wait until it is complete, and give its path in the home. It throws if the download failed.",
            path,
        ),
        Helper::page(
            "download.failure",
            &[],
            "Wait until it has ended, and give null or the reason why it failed.",
            async |page: Page, args: OnDownload| page.download_failure(&args.id()?).await,
        )
        .with_effect(Effect::None),
        Helper::page(
            "download.cancel",
            &[],
            "Stop it, unless it is complete.",
            async |page: Page, args: OnDownload| page.cancel_download(&args.id()?).await,
        )
        .with_effect(Effect::None),
        Helper::page(
            "download.delete",
            &[],
            "Wait until it has ended, and remove its file from the home.",
            async |page: Page, args: OnDownload| page.delete_download(&args.id()?).await,
        )
        .with_effect(Effect::None),
    ]
}

pub(super) fn chooser() -> Vec<Helper> {
    vec![
        local::<bool>("fileChooser.isMultiple", "Whether it takes several files."),
        action("fileChooser.setFiles", &["paths"], "Answer it with these files.", set_files).around(check_files),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct OnDownload {
    #[serde(rename = "$handle")]
    #[schemars(skip)]
    id: Option<String>,
}

impl OnDownload {
    fn id(self) -> Result<String> {
        self.id.ok_or(Error::InvalidArgument("This is a method of what page.waitForEvent('download') gives.".into()))
    }
}

#[derive(Deserialize, JsonSchema)]
struct SaveArgs {
    #[serde(rename = "path")]
    _path: PathBuf,
    #[serde(flatten)]
    download: OnDownload,
}

/// A saved tool has no object, and means the download that its last action began.
async fn path(page: Page, args: OnDownload) -> Result<PathBuf> {
    Ok(if let Some(id) = args.id { page.downloaded(&id).await? } else { page.wait_for_download().await? }.path)
}

async fn copy(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let to = PathBuf::from(args.get("path").and_then(Value::as_str).unwrap_or_default());
    let from = PathBuf::deserialize(next.run(args).await?).map_err(Failure::internal)?;
    Ok(json!(caller.copy(&from, &to)?.to_string_lossy()))
}

#[derive(Deserialize, JsonSchema)]
struct FilesArgs {
    #[serde(rename = "$handle")]
    #[schemars(skip)]
    chooser: Option<i64>,
    #[schemars(transform = ArgumentKind::Files)]
    paths: OneOrMany<PathBuf>,
}

async fn set_files(page: Page, args: FilesArgs) -> Result<Receipt> {
    page.choose_files(args.chooser, &args.paths.into_vec()).await
}
