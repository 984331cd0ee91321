//! The phones and tablets that can be emulated by name.

use serde_json::{Value, json};

use super::emulation::Viewport;
use crate::text::clip;
use crate::{Error, Result};

const LANDSCAPE: &str = " landscape";

#[derive(Clone, Copy)]
enum Kind {
    IPhone,
    IPad,
    AndroidPhone,
    AndroidTablet,
}

/// Each device's name, its screen in CSS pixels, and its device pixels to one of those.
const DEVICES: &[(&str, u32, u32, f64, Kind)] = &[
    ("iPhone SE", 375, 667, 2.0, Kind::IPhone),
    ("iPhone 12", 390, 844, 3.0, Kind::IPhone),
    ("iPhone 13", 390, 844, 3.0, Kind::IPhone),
    ("iPhone 14", 390, 844, 3.0, Kind::IPhone),
    ("iPhone 14 Pro", 393, 852, 3.0, Kind::IPhone),
    ("iPhone 14 Pro Max", 430, 932, 3.0, Kind::IPhone),
    ("iPhone 15", 393, 852, 3.0, Kind::IPhone),
    ("iPhone 15 Pro", 393, 852, 3.0, Kind::IPhone),
    ("iPhone 15 Pro Max", 430, 932, 3.0, Kind::IPhone),
    ("iPhone 16", 393, 852, 3.0, Kind::IPhone),
    ("iPhone 16 Pro", 402, 874, 3.0, Kind::IPhone),
    ("iPhone 16 Pro Max", 440, 956, 3.0, Kind::IPhone),
    ("iPad", 810, 1080, 2.0, Kind::IPad),
    ("iPad Mini", 768, 1024, 2.0, Kind::IPad),
    ("iPad Air", 820, 1180, 2.0, Kind::IPad),
    ("iPad Pro 11", 834, 1194, 2.0, Kind::IPad),
    ("iPad Pro", 1024, 1366, 2.0, Kind::IPad),
    ("Pixel 5", 393, 851, 2.75, Kind::AndroidPhone),
    ("Pixel 7", 412, 915, 2.625, Kind::AndroidPhone),
    ("Pixel 8", 412, 915, 2.625, Kind::AndroidPhone),
    ("Pixel 9", 412, 923, 2.625, Kind::AndroidPhone),
    ("Galaxy S23", 360, 780, 3.0, Kind::AndroidPhone),
    ("Galaxy S24", 360, 780, 3.0, Kind::AndroidPhone),
    ("Galaxy Tab S9", 800, 1280, 2.0, Kind::AndroidTablet),
];

pub(crate) struct Device {
    pub name: String,
    pub screen: Viewport,
    pub scale: f64,
    kind: Kind,
}

impl Device {
    /// The name may be in any case, and may end in "landscape".
    pub fn named(given: &str) -> Result<Self> {
        let lower = given.trim().to_lowercase();
        let upright = lower.trim_end_matches(LANDSCAPE);
        let Some(&(name, width, height, scale, kind)) = DEVICES.iter().find(|it| it.0.eq_ignore_ascii_case(upright))
        else {
            let names: Vec<_> = DEVICES.iter().map(|device| device.0).collect();
            return Err(Error::InvalidArgument(format!(
                "Unknown device {:?}. Use one of {}; a viewport beside it gives it another size.",
                clip(given, 60),
                names.join(", ")
            )));
        };
        Ok(match upright == lower {
            true => Self { name: name.into(), screen: Viewport { width, height }, scale, kind },
            false => {
                let screen = Viewport { width: height, height: width };
                Self { name: format!("{name}{LANDSCAPE}"), screen, scale, kind }
            }
        })
    }

    /// `chrome` is the major version of the browser.
    pub fn user_agent(&self, chrome: &str) -> String {
        const SAFARI: &str = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
        let android = |form: &str| {
            format!(
                "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{chrome}.0.0.0 \
                 {form}Safari/537.36"
            )
        };
        match self.kind {
            Kind::IPhone => format!("Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) {SAFARI}"),
            Kind::IPad => format!("Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) {SAFARI}"),
            Kind::AndroidPhone => android("Mobile "),
            Kind::AndroidTablet => android(""),
        }
    }

    /// What `navigator.platform` gives.
    pub fn platform(&self) -> &'static str {
        match self.kind {
            Kind::IPhone => "iPhone",
            Kind::IPad => "iPad",
            Kind::AndroidPhone | Kind::AndroidTablet => "Linux armv81",
        }
    }

    /// Safari sends no client hints.
    pub fn client_hints(&self) -> Option<Value> {
        matches!(self.kind, Kind::AndroidPhone | Kind::AndroidTablet).then(|| {
            json!({
                "platform": "Android",
                "platformVersion": "14.0.0",
                "architecture": "",
                "model": self.name.trim_end_matches(LANDSCAPE),
                "mobile": matches!(self.kind, Kind::AndroidPhone),
            })
        })
    }
}
