//! What emulation needs of a page.

use super::Op;
use super::injected::call_main;
use super::injected::functions::document::{ResolveRegion, TwoFrames};
use crate::text::clip;
use crate::{Emulation, Error, Result};

/// Spells the locale and the time zone as the browser does. It would ignore one that it does not know, so that fails.
pub(crate) async fn resolve_region(op: &Op, emulation: &mut Emulation) -> Result<()> {
    let ask = ResolveRegion { locale: emulation.locale.clone(), timezone: emulation.timezone.clone() };
    let (locale, timezone) = call_main(op, &ask).await?;
    let known = |what: &str, given: Option<String>, resolved: Option<String>, example: &str| match (given, resolved) {
        (Some(given), None) => {
            Err(Error::InvalidArgument(format!("Unknown {what} {:?}. Write it as in '{example}'.", clip(&given, 60))))
        }
        (_, resolved) => Ok(resolved),
    };
    emulation.locale = known("locale", ask.locale, locale, "de-DE")?;
    emulation.timezone = known("timezone", ask.timezone, timezone, "Asia/Tokyo")?;
    Ok(())
}

/// A page hears of a new size or preference with its next frame.
pub(crate) async fn await_effect(op: &Op) -> Result<()> {
    call_main(op, &TwoFrames {}).await
}
