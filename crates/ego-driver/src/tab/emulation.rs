//! The device, preferences, place and network that a space's pages are made to see.

use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Tab;
use super::devices::Device;
use super::settings::{Change, SessionKind};
use crate::{Error, Result};

pub(crate) const MAX_VIEWPORT_SIDE: u32 = 10_000;
const MAX_LATENCY: Duration = Duration::from_secs(60);
const GEOLOCATION: &str = include_str!("../../js/page-world/geolocation.js");

/// What a space's pages see in place of the truth. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Emulation {
    /// A phone or tablet, such as `iPhone 15` or `Pixel 8`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// It takes the place of the device's own size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Viewport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<ColorScheme>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduced_motion: Option<ReducedMotion>,
    /// Such as `de-DE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<String>,
    /// Such as `Asia/Tokyo`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geolocation: Option<Geolocation>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub offline: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Network>,
}

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ColorScheme {
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ReducedMotion {
    Reduce,
    NoPreference,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
    /// In metres. Default 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
}

/// A slow connection. A rate that is left out has no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Network {
    /// The least number of seconds that a request takes.
    #[serde(default)]
    pub latency: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub download_kbps: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload_kbps: Option<u32>,
}

impl Network {
    pub const SLOW_3G: Self = Self { latency: 2.0, download_kbps: Some(400), upload_kbps: Some(400) };
    pub const SLOW_4G: Self = Self { latency: 0.56, download_kbps: Some(1440), upload_kbps: Some(675) };
    pub const FAST_4G: Self = Self { latency: 0.165, download_kbps: Some(8100), upload_kbps: Some(1350) };
}

fn require(holds: bool, rule: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::InvalidArgument(rule.into())) }
}

impl Viewport {
    pub(crate) fn check(self) -> Result<()> {
        let fits = [self.width, self.height].iter().all(|side| (1..=MAX_VIEWPORT_SIDE).contains(side));
        require(fits, format!("A viewport's width and height are from 1 to {MAX_VIEWPORT_SIDE}."))
    }
}

impl Emulation {
    /// Checks all but the locale and the time zone, which only the browser knows. It spells the device's name our way.
    pub(crate) fn checked(mut self) -> Result<Self> {
        self.device = self.device.map(|name| Device::named(&name).map(|device| device.name)).transpose()?;
        self.viewport.map_or(Ok(()), Viewport::check)?;
        if let Some(Geolocation { latitude, longitude, accuracy }) = self.geolocation {
            require(
                latitude.abs() <= 90.0 && longitude.abs() <= 180.0 && accuracy.is_none_or(|metres| metres >= 0.0),
                "A latitude is from -90 to 90, a longitude from -180 to 180, and an accuracy is 0 or more.",
            )?;
        }
        if let Some(Network { latency, download_kbps, upload_kbps }) = self.network {
            let most = MAX_LATENCY.as_secs_f64();
            require((0.0..=most).contains(&latency), format!("latency is in seconds, from 0 to {most}."))?;
            require(![download_kbps, upload_kbps].contains(&Some(0)), "A rate is above 0. For none, use offline.")?;
        }
        Ok(self)
    }

    /// The headers by which a server tells the device and the language.
    pub(super) fn headers(&self, browser_version: &str) -> Vec<(&'static str, String)> {
        let device = self.known_device().map(|device| ("User-Agent", device.user_agent(browser_version)));
        device.into_iter().chain(self.locale.clone().map(|locale| ("Accept-Language", locale))).collect()
    }

    fn known_device(&self) -> Option<Device> {
        Device::named(self.device.as_ref()?).ok()
    }

    fn screen(&self) -> Option<Viewport> {
        self.viewport.or_else(|| Some(self.known_device()?.screen))
    }

    fn metrics(&self, Viewport { width, height }: Viewport) -> SetDeviceMetrics {
        let device = self.known_device();
        let screen_orientation = device.as_ref().map(|_| match width > height {
            true => json!({ "type": "landscapePrimary", "angle": 90 }),
            false => json!({ "type": "portraitPrimary", "angle": 0 }),
        });
        let device_scale_factor = device.as_ref().map_or(0.0, |device| device.scale);
        SetDeviceMetrics { width, height, device_scale_factor, mobile: device.is_some(), screen_orientation }
    }
}

impl Change<'_> {
    pub(super) fn emulate(&mut self) {
        let (old, new) = (&self.old.emulation, &self.new.emulation);
        let device = new.known_device();
        if (old.offline, old.network) != (new.offline, new.network) {
            let Network { latency, download_kbps, upload_kbps } = new.network.unwrap_or_default();
            let bytes_a_second = |kbps: Option<u32>| kbps.map_or(-1.0, |kbps| f64::from(kbps) * 125.0);
            self.send(&EmulateNetwork {
                offline: new.offline,
                latency: latency * 1000.0,
                download_throughput: bytes_a_second(download_kbps),
                upload_throughput: bytes_a_second(upload_kbps),
            });
        }
        if (&old.device, &old.locale) != (&new.device, &new.locale) {
            let version = self.tab.browser.major_version();
            self.send(&SetUserAgent {
                user_agent: device.as_ref().map(|device| device.user_agent(version)).unwrap_or_default(),
                accept_language: new.locale.clone(),
                platform: device.as_ref().map(Device::platform),
                user_agent_metadata: device.as_ref().and_then(Device::client_hints),
            });
        }
        if self.kind == SessionKind::Worker {
            return;
        }
        if self.kind == SessionKind::Tab && (&old.device, old.viewport) != (&new.device, new.viewport) {
            self.tab.update(|state| state.settings.retain(|(method, _)| method != SetDeviceMetrics::METHOD));
            match new.screen() {
                Some(size) => self.send(&new.metrics(size)),
                None => self.send(&ClearDeviceMetrics {}),
            }
        }
        if old.device.is_some() != new.device.is_some() {
            self.send(&EmulateTouch { enabled: device.is_some(), max_touch_points: 5 });
        }
        if (old.color_scheme, old.reduced_motion) != (new.color_scheme, new.reduced_motion) {
            let mut features = Vec::new();
            features.extend(new.color_scheme.map(|value| json!({ "name": "prefers-color-scheme", "value": value })));
            features.extend(new.reduced_motion.map(|it| json!({ "name": "prefers-reduced-motion", "value": it })));
            self.send(&EmulateMedia { features });
        }
        if (&old.locale, &old.timezone) != (&new.locale, &new.timezone) {
            self.tab.set_region(self.session, new);
        }
        // The browser's own override needs a permission, which would show the true place to the profile's other spaces.
        if old.geolocation != new.geolocation {
            let source = format!("{{ {GEOLOCATION}\nemulatePosition({}) }}", json!(new.geolocation));
            self.keep_script(source, None, |settings| settings.emulation.geolocation);
        }
    }
}

impl Tab {
    /// Gives this tab a size of its own. It stays a phone if the space emulates one.
    pub fn set_own_screen(&self, size: Viewport) -> Pending<Done> {
        let metrics = self.settings().emulation.metrics(size);
        self.update(|state| state.keep_setting(SetDeviceMetrics::METHOD, json!(metrics)));
        self.send(&metrics)
    }

    /// The size of the phone or tablet that it emulates.
    pub fn touch_screen(&self) -> Option<Viewport> {
        let state = self.state();
        let emulation = Some(&state.test_settings.emulation).filter(|emulation| emulation.device.is_some())?;
        let own = state.settings.iter().find(|(method, _)| method == SetDeviceMetrics::METHOD);
        let size = |metrics: &Value| {
            Viewport::deserialize(json!({ "width": metrics["width"], "height": metrics["height"] })).ok()
        };
        own.and_then(|(_, metrics)| size(metrics)).or(emulation.screen())
    }

    /// A locale and a time zone hold for a whole process, which a tab shares with its popups. The first session to ask
    /// owns them, and the browser refuses the others.
    fn set_region(&self, session: &SessionId, emulation: &Emulation) {
        let (cdp, to) = (&self.browser.cdp, Some(session));
        cdp.call(to, &SetLocale { locale: emulation.locale.clone() }).forget();
        cdp.call(to, &SetTimezone { timezone_id: emulation.timezone.clone().unwrap_or_default() }).forget();
    }

    /// Call it when a session may have left its process, since the locale and time zone that it owned go with it.
    pub(super) fn restore_regions(&self) {
        let emulation = &self.settings().emulation;
        let Some(owner) = self.owner().filter(|_| emulation.locale.is_some() || emulation.timezone.is_some()) else {
            return;
        };
        for tab in owner.tabs() {
            tab.sessions().iter().for_each(|session| tab.set_region(session, emulation));
        }
    }
}
