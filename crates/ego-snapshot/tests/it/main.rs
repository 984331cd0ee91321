//! Tests on captures built by hand, in the wire format that Chromium sends.

mod controls;
mod fixture;
mod layers;
mod locators;
mod narrowing;
mod properties;
mod reading;
mod refs;
mod targets;
mod visibility;
