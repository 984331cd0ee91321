//! `profiles set`: a profile's proxy, certificate authorities, extensions and browser flags.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ego_daemon::Client;
use ego_driver::internal::SavedSettings;
use ego_driver::{Authority, ProfileChange, ProfileSettings, Proxy};
use ego_script::{Failure, Output, Stdio};

use crate::{exit::Exit, output::print, terminal};

const ACTION: &str = "change a profile's settings";

#[derive(Args)]
pub struct Set {
    pub name: String,
    /// A proxy, as http://NAME@HOST:PORT. You are asked for the password
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Hosts or networks to reach without the proxy
    #[arg(long, value_name = "HOST", num_args = 1..)]
    proxy_bypass: Vec<String>,
    /// A certificate authority to trust, in a PEM or DER file
    #[arg(long, value_name = "FILE", num_args = 1..)]
    ca: Vec<PathBuf>,
    /// The folder of an unpacked extension
    #[arg(long, value_name = "DIR", num_args = 1..)]
    extension: Vec<PathBuf>,
    /// A flag for the browser, as in --flag=--lang=de
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// Remove these settings first
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    unset: Vec<Setting>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Setting {
    Proxy,
    ProxyBypass,
    Ca,
    Extension,
    Flag,
}

pub async fn set(client: &Client, home: &Path, request: Set) -> Result<i32, Exit> {
    let name = &request.name;
    let old = SavedSettings::read(home)?.of(Some(name));
    let mut new = request.apply_to(old.clone()).map_err(Exit::bad_usage)?;
    if new == old {
        return print(&describe(&old));
    }
    terminal::require(ACTION)?;
    if let Some(proxy) = new.proxy.as_mut().filter(|proxy| request.proxy.is_some() && proxy.lacks_password()) {
        *proxy = proxy.with_password(&terminal::ask_hidden(&format!("Password for {proxy}:"))?);
    }
    Stdio.note(&describe(&new));
    if !request.extension.is_empty() {
        Stdio.note("Agents can use whatever an extension puts into a page, such as a password that it fills in.");
    }
    if !cfg!(target_os = "linux") && new.proxy.as_ref().is_some_and(Proxy::has_login) {
        Stdio.note("While the browser runs, other users of this computer could use the proxy through it.");
    }
    let open = client.status().await?.browsers.iter().any(|browser| browser.profile == *name);
    let restart = if open { " Its browser restarts, and its pages lose unsaved input." } else { "" };
    terminal::confirm(ACTION, &format!("Give {name:?} these settings?{restart}"))?;
    client.change_profile(name, ProfileChange::Configure(new.into())).await?;
    print("Saved. `ego-browser doctor` tries them.")
}

impl Set {
    fn apply_to(&self, mut settings: ProfileSettings) -> Result<ProfileSettings, Failure> {
        for setting in &self.unset {
            match setting {
                Setting::Proxy => (settings.proxy, settings.proxy_bypass) = (None, Vec::new()),
                Setting::ProxyBypass => settings.proxy_bypass.clear(),
                Setting::Ca => settings.authorities.clear(),
                Setting::Extension => settings.extensions.clear(),
                Setting::Flag => settings.flags.clear(),
            }
        }
        settings.proxy = self.proxy.clone().map(Proxy::try_from).transpose()?.or(settings.proxy);
        add(&mut settings.proxy_bypass, self.proxy_bypass.clone());
        add(&mut settings.flags, self.flag.clone());
        for file in &self.ca {
            add(&mut settings.authorities, Authority::read(&absolute(file)?)?);
        }
        for folder in &self.extension {
            if !folder.join("manifest.json").is_file() {
                let problem = format!("{} is not an unpacked extension: it has no manifest.json.", folder.display());
                return Err(Failure::invalid_argument(problem));
            }
            add(&mut settings.extensions, vec![absolute(folder)?]);
        }
        Ok(settings.check().map(|()| settings)?)
    }
}

fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    std::path::absolute(path).map_err(|error| Failure::invalid_argument(format!("{}: {error}", path.display())))
}

fn add<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn describe(settings: &ProfileSettings) -> String {
    let login = |proxy: &Proxy| if proxy.has_login() { ", with a login" } else { "" };
    let mut lines = Vec::from_iter(settings.proxy.iter().map(|it| format!("proxy         {it}{}", login(it))));
    lines.extend(settings.proxy_bypass.iter().map(|host| format!("proxy-bypass  {host}")));
    lines.extend(settings.authorities.iter().map(|it| format!("ca            {}", it.file.display())));
    lines.extend(settings.extensions.iter().map(|folder| format!("extension     {}", folder.display())));
    lines.extend(settings.flags.iter().map(|flag| format!("flag          {flag}")));
    lines.dedup();
    if lines.is_empty() { "No settings.".into() } else { lines.join("\n") }
}
