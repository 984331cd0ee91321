//! Pictures of a tab. They come back in base64: writing files is the caller's business.

use ego_cdp::protocol::{CaptureScreenshot, GetLayoutMetrics, PrintToPdf};
use futures_util::future::try_join;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{SnapshotOptions, snapshot};
use crate::page::geometry::PageSize;
use crate::page::injected::functions::document::{DrawRefs, ReadPageSize, ScrollMainPane, TwoFrames};
use crate::page::injected::functions::pointer::FindCorners;
use crate::page::injected::{World, call_main};
use crate::page::locate::position::to_viewport;
use crate::page::locate::{Pick, Target, locate};
use crate::page::{ACTION_TIMEOUT, Op, settle};
use crate::tab::emulation::MAX_VIEWPORT_SIDE;
use crate::{Error, Result, Viewport};

const MAX_PIXELS: f64 = 100e6;

/// A rectangle in CSS pixels: of the viewport, or with `full`, of the page.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageFormat {
    #[default]
    Png,
    Jpeg,
}

/// What to picture. The default is the viewport, as a PNG.
#[derive(Clone, Debug, Default)]
pub struct Screenshot {
    pub format: ImageFormat,
    /// The whole page, not only the viewport.
    pub full: bool,
    pub clip: Option<Clip>,
    /// Only this element.
    pub target: Option<Target>,
    /// Device pixels in place of CSS pixels.
    pub raw: bool,
    /// Takes a snapshot, and draws its refs on the picture.
    pub annotate: bool,
    /// Cuts the picture to at most this many pixels across and down.
    pub max_side: Option<u32>,
}

pub(crate) async fn take(op: &Op, options: &Screenshot) -> Result<String> {
    settle::for_picture(op).await?;
    let capture = plan_capture(op, options).await?;
    let _drawn_refs = if options.annotate { Some(draw_refs(op).await?) } else { None };
    let image = op.retry(|| op.call(&capture)).await?;
    op.tab().update(|state| state.acted_unseen = false);
    Ok(image.data)
}

pub(crate) async fn print_to_pdf(op: &Op) -> Result<String> {
    settle::for_picture(op).await?;
    Ok(op.call(&PrintToPdf { print_background: true }).await?.data)
}

pub(crate) async fn set_viewport(op: &Op, width: u32, height: u32) -> Result<()> {
    Viewport { width, height }.check()?;
    let (metrics, before) =
        try_join(op.retry(|| op.call(&GetLayoutMetrics {})), call_main(op, &ReadPageSize {})).await?;
    let is_new = (before.w, before.h) != (width, height);
    let [width, height] = [width, height].map(|side| (f64::from(side) * metrics.zoom()).ceil() as u32);
    op.reply(op.tab().set_own_screen(Viewport { width, height })).await?;
    if is_new { call_main(op, &TwoFrames {}).await } else { Ok(()) }
}

async fn plan_capture(op: &Op, options: &Screenshot) -> Result<CaptureScreenshot> {
    let clip = match &options.target {
        Some(target) => Some(box_of(op, target).await?),
        None => options.clip,
    };
    let (size, metrics) = op.retry(|| try_join(call_main(op, &ReadPageSize {}), op.call(&GetLayoutMetrics {}))).await?;
    // Unlike scrollX, this counts from the left edge on a right-to-left page too.
    let (x, y) = (metrics.css_layout_viewport.page_x, metrics.css_layout_viewport.page_y);
    let view = Clip { x, y, width: size.w.into(), height: size.h.into(), scale: None };
    let whole = match clip {
        Some(clip) if options.full && options.target.is_none() => clip,
        Some(clip) => Clip { x: clip.x + view.x, y: clip.y + view.y, ..clip },
        None if options.full => Clip { x: 0.0, y: 0.0, width: size.pw.into(), height: size.ph.into(), scale: None },
        None => view,
    };
    let scale = whole.scale.unwrap_or(1.0) / if options.raw { 1.0 } else { size.scale };
    let most = options.max_side.map_or(f64::INFINITY, |side| f64::from(side) / (scale * size.scale));
    let area = Clip { width: whole.width.min(most), height: whole.height.min(most), ..whole };
    if area.width.min(area.height) * scale * size.scale < 1.0 {
        return Err(Error::InvalidArgument("A clip needs a width, a height and a scale above 0.".into()));
    }
    if area.width * area.height * (scale * size.scale).powi(2) > MAX_PIXELS {
        return Err(Error::Limit(format!(
            "A screenshot holds at most 100 million pixels; this is {}×{}. Use clip.",
            area.width, area.height
        )));
    }
    let is_cut = whole.width.max(whole.height) > most;
    if is_cut {
        op.observer().note(format!(
            "The picture shows only the top left {:.0}×{:.0} of {:.0}×{:.0}. Scroll, or give a target, for the rest.",
            area.width, area.height, whole.width, whole.height
        ));
    }
    if let Some(screen) = op.tab().touch_screen().filter(|screen| clip.is_none() && size.w > screen.width + 1) {
        op.observer()
            .note(format!("The picture is {} px wide, as the page is. The screen has {}.", size.w, screen.width));
    }
    if options.full && clip.is_none() {
        note_unseen_pane(op, &size).await?;
    }
    let is_outside_view = area.x < view.x
        || area.y < view.y
        || area.x + area.width > view.x + view.width
        || area.y + area.height > view.y + view.height;
    let is_plain = clip.is_none() && !options.full && scale == 1.0 && !is_cut;
    // The browser takes a clip in device-independent pixels.
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|css| css * metrics.zoom());
    let jpeg = options.format == ImageFormat::Jpeg;
    Ok(CaptureScreenshot {
        format: if jpeg { "jpeg" } else { "png" },
        quality: jpeg.then_some(80),
        optimize_for_speed: true,
        capture_beyond_viewport: is_outside_view,
        clip: (!is_plain).then(|| json!({ "x": x, "y": y, "width": width, "height": height, "scale": scale })),
    })
}

/// An application may fill the window, and scroll a pane of its own. The whole page then holds only a part of that.
async fn note_unseen_pane(op: &Op, size: &PageSize) -> Result<()> {
    if size.ph > size.h + 1 {
        return Ok(());
    }
    let pane = call_main(op, &ScrollMainPane { dx: 0.0, dy: 0.0 }).await?;
    let unseen = pane.scroll_height - pane.viewport_height;
    if unseen > 1.0 {
        let (width, height) = (size.w, (f64::from(size.h) + unseen).min(MAX_VIEWPORT_SIDE.into()));
        op.observer().note(format!(
            "A pane of this page scrolls, and {unseen:.0} px of it are not in the picture. Scroll it, or first call \
             setViewport({width}, {height:.0})."
        ));
    }
    Ok(())
}

async fn box_of(op: &Op, target: &Target) -> Result<Clip> {
    let finding = &op.capped_at(ACTION_TIMEOUT);
    let (element, (first, last)) =
        finding.retry(|| locate(finding, target, Pick::FirstVisible, &FindCorners {})).await?;
    let (first, last) = (to_viewport(op, &element, first).await?, to_viewport(op, &element, last).await?);
    Ok(Clip { x: first.x, y: first.y, width: last.x - first.x, height: last.y - first.y, scale: None })
}

/// Removes the drawn refs, however the screenshot ends.
struct DrawnRefs<'a>(&'a Op, World);

impl Drop for DrawnRefs<'_> {
    fn drop(&mut self) {
        self.1.send(self.0, &DrawRefs { refs: Vec::new() });
    }
}

async fn draw_refs(op: &Op) -> Result<DrawnRefs<'_>> {
    let shown = snapshot(op, SnapshotOptions::default()).await?.refs;
    let refs = shown.iter().map(|info| (info.number, info.rect.map(f64::from))).collect();
    let drawn = DrawnRefs(op, World::main(op).await?);
    drawn.1.call(op, &DrawRefs { refs }).await?;
    Ok(drawn)
}
