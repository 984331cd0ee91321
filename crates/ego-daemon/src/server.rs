//! The daemon: who is let in, what each command does, and when it gives way to another.

use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use ego_driver::{Config, Driver, Ownership};
use ego_script::{Failure, Json, LocalBackend, Table, frame};
use futures_util::future::BoxFuture;
use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{
    dashboard::Dashboard,
    protocol::{Build, Command, Settings, Status},
    run, socket,
};

/// A daemon that is exiting lets go of its socket and of the home's lock in no fixed order.
const LOCK_HANDOVER: Duration = Duration::from_millis(500);
const RETRY_PAUSE: Duration = Duration::from_millis(10);
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(15);

pub(crate) struct Server {
    listener: Listener,
    driver: Driver,
    /// A sandbox may deny the port, and scripts do not need it.
    dashboard: io::Result<Dashboard>,
    table: Arc<Table>,
    build: Build,
    settings: Settings,
    usage: Mutex<Usage>,
    closing: CancellationToken,
}

#[derive(Default)]
struct Usage {
    scripts: usize,
    has_browsed: bool,
}

enum Verdict {
    Answer(Result<Json, Failure>),
    /// An answer that takes time to work out.
    Later(BoxFuture<'static, Result<Json, Failure>>),
    Run,
    /// Say nothing, and exit. The client then starts a daemon of its own.
    GiveWay,
}

impl Server {
    pub async fn open(config: Config) -> Result<Arc<Self>, Failure> {
        let dashboard = Dashboard::reserve();
        let forbidden_port = dashboard.as_ref().ok().map(|dashboard| dashboard.port);
        let started = Instant::now();
        let driver = loop {
            match Driver::open(Config { forbidden_port, ..config.clone() }) {
                Err(ego_driver::Error::HomeInUse(_)) if started.elapsed() < LOCK_HANDOVER => {
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
                opened => break opened?,
            }
        };
        let listener = socket::listen(&config.home).map_err(|error| {
            let advice = "If this runs in a sandbox, allow it local sockets in that folder.";
            Failure::permanent(
                "daemon_unavailable",
                format!("Cannot listen in {}: {error}. {advice}", config.home.display()),
            )
        })?;
        Ok(Arc::new(Self {
            listener,
            driver,
            dashboard,
            table: Arc::new(Table::standard()),
            build: Build::current(),
            settings: Settings::new(config),
            usage: Mutex::default(),
            closing: CancellationToken::new(),
        }))
    }

    /// Serves until told to stop. The socket stays open meanwhile, so that late clients wait for the exit.
    pub async fn serve(self: &Arc<Self>) {
        tokio::select! {
            () = self.accept_all() => {}
            () = self.closing.cancelled() => {}
            Ok(()) = termination() => self.closing.cancel(),
        }
        let _ = tokio::time::timeout(SHUTDOWN_LIMIT, self.driver.shutdown()).await;
        socket::remove(&self.settings.config.home);
    }

    async fn accept_all(self: &Arc<Self>) {
        loop {
            match self.listener.accept().await {
                Ok(stream) => drop(tokio::spawn(self.clone().converse(stream))),
                // Out of file descriptors, most likely. Some come free as runs end.
                Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
            }
        }
    }

    async fn converse(self: Arc<Self>, mut stream: Stream) -> io::Result<()> {
        socket::require_same_user(&stream)?;
        let (build, command) = frame::read(&mut stream).await?;
        match self.decide(&build, serde_json::from_str(&command).ok()) {
            Verdict::GiveWay => {}
            Verdict::Run => self.serve_run(&stream).await?,
            Verdict::Answer(result) => answer(&mut stream, result).await?,
            Verdict::Later(work) => answer(&mut stream, work.await).await?,
        }
        if self.closing.is_cancelled() {
            std::future::pending::<()>().await;
        }
        Ok(())
    }

    /// Decides under one lock, so that no script is let into a daemon that has agreed to go.
    fn decide(&self, build: &Build, command: Option<Command>) -> Verdict {
        let mut usage = self.usage.lock();
        let is_unused = usage.scripts == 0 && !self.dashboard.as_ref().is_ok_and(Dashboard::is_watched);
        let is_free = || is_unused && self.driver.spaces().iter().all(|space| space.ownership == Ownership::Agent);
        let give_way = || {
            self.closing.cancel();
            Verdict::GiveWay
        };
        let driver = self.driver.clone();
        match command {
            Some(Command::Stop) => {
                self.closing.cancel();
                Verdict::Answer(Json::of(&()))
            }
            _ if self.closing.is_cancelled() => give_way(),
            Some(Command::Status) => Verdict::Answer(Json::of(&self.status(usage.scripts))),
            Some(Command::Take(key)) => Verdict::Answer(encode(self.driver.take_space(&key))),
            _ if build.supersedes(&self.build) && is_free() => give_way(),
            Some(Command::Spaces) => Verdict::Answer(Json::of(&self.driver.spaces())),
            Some(Command::Give(key)) => Verdict::Answer(encode(self.driver.give_space(&key))),
            Some(Command::Trail(key)) => Verdict::Answer(encode(self.driver.trail(&key))),
            Some(Command::Dashboard) => Verdict::Answer(self.open_dashboard()),
            Some(Command::Profiles) => Verdict::Answer(Json::of(&self.driver.profiles())),
            Some(Command::ChangeProfile(name, change)) => {
                Verdict::Later(Box::pin(async move { encode(driver.change_profile(&name, change).await) }))
            }
            Some(Command::Login(request)) => {
                usage.has_browsed = true;
                Verdict::Later(Box::pin(async move { encode(driver.begin_login(request).await) }))
            }
            Some(Command::Close(key)) => {
                Verdict::Later(Box::pin(async move { encode(driver.close_space(&key).await) }))
            }
            // Nothing is lost yet, so a caller who has mended a setting need not also run `stop`.
            Some(Command::Run(wanted)) if is_unused && !usage.has_browsed && *wanted != self.settings => give_way(),
            Some(Command::Run(wanted)) if build.version == self.build.version => {
                if let Some(conflict) = wanted.config.conflict_with(&self.settings.config) {
                    return Verdict::Answer(Err(Failure::permanent("config_conflict", conflict)));
                }
                usage.scripts += 1;
                Verdict::Run
            }
            _ => Verdict::Answer(Err(self.outdated())),
        }
    }

    async fn serve_run(&self, mut stream: &Stream) -> io::Result<()> {
        let backend = LocalBackend::new(self.table.clone(), self.driver.agent());
        let served = async {
            frame::write(&mut stream, &None::<Failure>, "").await?;
            run::serve(&backend, stream, &self.closing).await
        };
        let farewell = served.await;
        {
            // Counted out before the client hears of it, so that its very next command finds the daemon free.
            let mut usage = self.usage.lock();
            usage.scripts -= 1;
            usage.has_browsed |= !self.driver.browsers().is_empty();
        }
        farewell?.send(stream).await
    }

    fn open_dashboard(&self) -> Result<Json, Failure> {
        let unavailable = |error: &io::Error| {
            let advice = "Run `ego-browser stop`, then this again outside any sandbox.";
            Failure::permanent("dashboard_unavailable", format!("Cannot listen on 127.0.0.1: {error}. {advice}"))
        };
        Json::of(
            &self.dashboard.as_ref().map_err(unavailable)?.open(&self.driver).map_err(|error| unavailable(&error))?,
        )
    }

    fn status(&self, scripts: usize) -> Status {
        Status {
            daemon_pid: Some(std::process::id()),
            version: Some(self.build.version.clone()),
            browsers: self.driver.browsers(),
            spaces: self.driver.spaces().len(),
            scripts,
            all_stopped: self.driver.all_stopped(),
        }
    }

    fn outdated(&self) -> Failure {
        let message = format!(
            "The running daemon is from another build of ego-browser ({}), and a script or a person is using it. \
             Try again when they are done, or run `ego-browser stop`.",
            self.build.version
        );
        Failure::transient("daemon_outdated", message)
    }
}

fn encode(outcome: ego_driver::Result<impl serde::Serialize>) -> Result<Json, Failure> {
    Json::of(&outcome?)
}

async fn answer(stream: &mut Stream, result: Result<Json, Failure>) -> io::Result<()> {
    let (failure, body) = frame::split(result);
    frame::write(stream, &failure, &body).await
}

#[cfg(unix)]
async fn termination() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(windows)]
async fn termination() -> io::Result<()> {
    tokio::signal::windows::ctrl_shutdown()?.recv().await;
    Ok(())
}
