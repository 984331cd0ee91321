//! A space in which the person signs in by hand. No agent ever holds it.

use serde::{Deserialize, Serialize};

use crate::config::Reserved;
use crate::profiles::check_profile_name;
use crate::{Driver, Error, PersonInput, Result, SpaceKey};

/// What the person wants to sign in to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LoginRequest {
    /// The first page.
    pub url: Option<String>,
    /// A profile other than the default. It is created if it is new.
    pub profile: Option<String>,
    /// The account to show beside the profile's name.
    pub email: Option<String>,
}

/// An open sign-in. [`Driver::close_space`] ends it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub space: u64,
    pub space_name: String,
    pub profile: String,
    /// It is in a window on the display. Otherwise the dashboard shows it.
    pub in_window: bool,
}

impl Driver {
    /// Opens a space that the person holds. The first profile to be signed in to becomes the default.
    pub async fn begin_login(&self, LoginRequest { url, profile, email }: LoginRequest) -> Result<Login> {
        let profile = profile.map_or_else(|| self.0.profiles.lock().choose(self.config(), None), Ok)?;
        if let Some(kind) = Reserved::named(&profile) {
            return Err(Error::InvalidArgument(format!(
                "The browser of {} keeps its own logins. Sign in there, or name a profile with --as.",
                kind.variable()
            )));
        }
        check_profile_name(&profile)?;
        let space = self.create_for_person(&format!("sign in to {profile}"), &profile)?;
        let key = SpaceKey::Id(space.id);
        let opening = async {
            match url {
                Some(url) => self.person_input(&key, PersonInput::Open { url }).await?,
                None => {
                    let _opening = space.opening.lock().await;
                    space.open_tab(&self.router(&space).await?).await?;
                }
            }
            self.add_profile(&profile, |it| it.email = email.or(it.email.take()))
        };
        if let Err(error) = opening.await {
            self.remove(&space).await?;
            return Err(error);
        }
        let in_window = space.show_page();
        Ok(Login { space: space.id, space_name: space.name.clone(), profile, in_window })
    }
}
