//! Gives the person the files that a space downloaded or uploaded, and no others.

use std::{io, path::PathBuf, sync::Arc};

use axum::{
    body::Body,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use ego_driver::{Driver, SpaceKey};
use futures_util::stream;
use tokio::{fs::File, io::AsyncReadExt};

use super::access::Keys;

const CHUNK_BYTES: usize = 64 << 10;

/// A file is never shown, since a page's HTML would run with the dashboard's origin. The link gives it its name.
pub(super) async fn serve(
    State((driver, keys)): State<(Driver, Arc<Keys>)>,
    Path((key, space, path)): Path<(String, u64, PathBuf)>,
) -> Response {
    let is_allowed = keys.admits_to_files(&key) && driver.has_file(&SpaceKey::Id(space), &path) && path.is_file();
    let file = if is_allowed { File::open(path).await.ok() } else { None };
    let Some(file) = file else {
        return (StatusCode::NOT_FOUND, "This file has been moved or deleted.").into_response();
    };
    let chunks = stream::try_unfold(file, |mut file| async {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        Ok::<_, io::Error>((file.read_buf(&mut chunk).await? > 0).then_some((chunk, file)))
    });
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    (headers, Body::from_stream(chunks)).into_response()
}
