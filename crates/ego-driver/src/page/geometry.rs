//! Positions in a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TestSettings;

/// CSS pixels of the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A point, with the size of the viewport that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PointInView {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl From<PointInView> for Point {
    fn from(PointInView { x, y, .. }: PointInView) -> Self {
        Self { x, y }
    }
}

/// Where a pane is scrolled to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ScrollState {
    pub x: f64,
    pub y: f64,
    pub viewport_height: f64,
    pub scroll_height: f64,
    pub at_bottom: bool,
}

/// The viewport's size (`w`, `h`), its scroll position (`sx`, `sy`) and the page's size (`pw`, `ph`), in CSS pixels.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageSize {
    pub url: String,
    pub title: String,
    pub w: u32,
    pub h: u32,
    pub sx: i64,
    pub sy: i64,
    pub pw: u32,
    pub ph: u32,
    /// What the space emulates, mocks, accepts or records. It is absent when all is real.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(skip))]
    pub settings: Option<Box<TestSettings>>,
    /// What becomes of this page's writes. It is absent for `allow`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(skip))]
    pub writes: Option<crate::WriteMode>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    #[cfg_attr(test, ts(rename = "scale"))]
    pub(crate) scale: f64,
}
