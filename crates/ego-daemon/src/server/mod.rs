//! The daemon's server: which clients it accepts, what each command does, and when it exits for a newer build.

mod notify;
mod renewal;
mod upkeep;

use std::{
    collections::HashSet,
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use ego_driver::internal::{LEAVE_SANDBOX, is_offline, is_sandboxed};
use ego_driver::{Config, Driver, Ownership};
use ego_script::{Failure, Json, LocalBackend, Table, framing};
use futures_util::future::BoxFuture;
use interprocess::local_socket::tokio::Stream;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    dashboard::Dashboard,
    protocol::{Build, Command, PicturedWrite, Settings, Status},
    run,
    socket::{self, Listener},
};

/// A daemon that is exiting lets go of its socket and of the home's lock in no fixed order.
const LOCK_TIMEOUT: Duration = Duration::from_millis(500);
const RETRY_PAUSE: Duration = Duration::from_millis(10);
const ENDED_BY_SANDBOX: &str = "This sandbox ends the browser with each command. Logins and addresses are kept, and refs \
                                and input are not. So do each job in one script, or else:";
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) struct Server {
    listener: watch::Sender<Arc<Listener>>,
    alive: socket::Alive,
    driver: Driver,
    /// A sandbox may deny the port, and scripts do not need it.
    dashboard: io::Result<Dashboard>,
    table: Arc<Table>,
    build: Build,
    settings: Settings,
    usage: Mutex<Usage>,
    /// The notes that are given only once.
    told: Mutex<HashSet<String>>,
    closing: CancellationToken,
}

struct Usage {
    scripts: usize,
    /// Commands whose answer is being worked out.
    commands: usize,
    last_used: Instant,
    has_browsed: bool,
}

/// What to do with a command.
enum Decision {
    Answer(Result<Json, Failure>),
    /// An answer that takes time to work out.
    Later(BoxFuture<'static, Result<Json, Failure>>),
    Run {
        debug: bool,
        view: bool,
        notes: Vec<String>,
    },
    /// Exit without an answer. The client then starts a daemon of its own.
    Exit,
}

impl Server {
    pub async fn open(config: Config) -> Result<Arc<Self>, Failure> {
        crate::memory::use_one_heap();
        let dashboard = Dashboard::reserve();
        let forbidden_port = dashboard.as_ref().ok().map(|dashboard| dashboard.port);
        let started = Instant::now();
        let driver = loop {
            match Driver::open(Config { forbidden_port, debug: false, ..config.clone() }) {
                Err(ego_driver::Error::HomeInUse(_)) if started.elapsed() < LOCK_TIMEOUT => {
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
                opened => break opened?,
            }
        };
        let listen = || Ok::<_, io::Error>((socket::mark_alive(&config.home)?, socket::listen(&config.home)?));
        let (alive, listener) = listen().map_err(|error| socket::unavailable("listen", &config.home, &error))?;
        Ok(Arc::new(Self {
            listener: watch::Sender::new(Arc::new(listener)),
            alive,
            driver,
            dashboard,
            table: Arc::new(Table::standard()),
            build: Build::current(),
            settings: Settings::new(config),
            usage: Mutex::new(Usage { scripts: 0, commands: 0, last_used: Instant::now(), has_browsed: false }),
            told: Mutex::default(),
            closing: CancellationToken::new(),
        }))
    }

    /// Serves until it is told to stop, or finds that it should. The socket stays open meanwhile, so that late clients wait for the exit.
    pub async fn serve(self: &Arc<Self>) {
        tokio::select! {
            () = self.accept_all() => {}
            () = notify::announce_calls(&self.driver) => {}
            () = self.closing.cancelled() => {}
            () = self.keep_up() => self.closing.cancel(),
            Ok(()) = termination() => self.closing.cancel(),
        }
        let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, self.driver.shutdown()).await;
        self.listener.borrow().remove();
        self.alive.mark_orderly_end();
    }

    async fn accept_all(self: &Arc<Self>) {
        let mut listeners = self.listener.subscribe();
        loop {
            let listener = listeners.borrow_and_update().clone();
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = listeners.changed() => continue,
            };
            match accepted {
                Ok(stream) => drop(tokio::spawn(self.clone().serve_connection(stream))),
                // Most likely the process is out of file descriptors. Some come free as runs end.
                Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
            }
        }
    }

    async fn serve_connection(self: Arc<Self>, mut stream: Stream) -> io::Result<()> {
        socket::require_same_user(&stream)?;
        let (build, command) = framing::read(&mut stream).await?;
        let command = serde_json::from_str(&command).ok();
        if let Some(Command::Run(caller)) = &command
            && caller.config.conflict_with(&self.settings.config).is_none()
            && self.is_unfit_for(caller)
            && self.can_end_without_loss().await
        {
            self.closing.cancel();
        }
        match self.decide(&build, command) {
            Decision::Exit => {}
            Decision::Run { debug, view, notes } => {
                let agent = self.driver.agent().with_debug(debug).with_view(view);
                notes.iter().for_each(|note| agent.note(note));
                self.serve_run(&stream, agent).await?
            }
            Decision::Answer(result) => answer(&mut stream, result).await?,
            Decision::Later(work) => {
                self.usage.lock().commands += 1;
                let result = work.await;
                self.usage.lock().commands -= 1;
                answer(&mut stream, result).await?;
            }
        }
        if self.closing.is_cancelled() {
            std::future::pending::<()>().await;
        }
        Ok(())
    }

    /// Decides under one lock, so that no script is let into a daemon that has agreed to go.
    fn decide(&self, build: &Build, command: Option<Command>) -> Decision {
        let mut usage = self.usage.lock();
        let is_unused = usage.scripts == 0 && !self.is_watched();
        if !matches!(command, Some(Command::Status)) {
            usage.last_used = Instant::now();
        }
        let is_agents = |space: &ego_driver::SpaceInfo| space.ownership == Ownership::Agent;
        let is_free =
            || is_unused && self.driver.spaces().iter().all(is_agents) && self.driver.held_writes().is_empty();
        let exit = || {
            self.closing.cancel();
            Decision::Exit
        };
        let driver = self.driver.clone();
        match command {
            Some(Command::Stop) => {
                self.closing.cancel();
                Decision::Answer(Json::of(&()))
            }
            _ if self.closing.is_cancelled() || self.driver.has_lost_home() => exit(),
            Some(Command::Status) => Decision::Answer(Json::of(&self.status(usage.scripts))),
            Some(Command::Compare(caller)) => Decision::Answer(Json::of(&self.mismatch(&caller))),
            Some(Command::Take(key)) => Decision::Answer(encode(self.driver.take_space(&key))),
            _ if build.supersedes(&self.build) && is_free() => exit(),
            Some(Command::Spaces) => Decision::Answer(Json::of(&self.driver.spaces())),
            Some(Command::Give(key)) => Decision::Answer(encode(self.driver.give_space(&key))),
            Some(Command::History(key)) => Decision::Answer(encode(self.driver.history(&key, usize::MAX))),
            Some(Command::Summaries) => Decision::Answer(Json::of(&self.driver.summaries())),
            Some(Command::Dashboard) => Decision::Answer(self.open_dashboard()),
            Some(Command::Profiles) => Decision::Answer(Json::of(&self.driver.profiles())),
            Some(Command::ChangeProfile(name, change)) => {
                Decision::Later(Box::pin(async move { encode(driver.change_profile(&name, change).await) }))
            }
            Some(Command::HeldWrites { with_pictures }) => {
                Decision::Later(Box::pin(async move { Json::of(&held_writes(&driver, with_pictures).await) }))
            }
            Some(Command::AnswerWrite(id, answer)) => {
                Decision::Later(Box::pin(async move { encode(driver.answer_write(id, answer).await) }))
            }
            Some(Command::ChangeWritePolicy { profile, change, may_loosen }) => Decision::Later(Box::pin(async move {
                encode(driver.change_write_policy(&profile, &change, may_loosen).await)
            })),
            Some(Command::Login(request)) => {
                usage.has_browsed = true;
                Decision::Later(Box::pin(async move { encode(driver.begin_login(request).await) }))
            }
            Some(Command::Close(key)) => {
                Decision::Later(Box::pin(async move { encode(driver.close_space(&key).await) }))
            }
            Some(Command::CloseUnheld { key, by_person }) => {
                Decision::Later(Box::pin(async move { encode(driver.close_unheld_space(&key, by_person).await) }))
            }
            // No browser has started yet, so a caller who has corrected a setting need not also run `stop`.
            Some(Command::Run(wanted))
                if is_unused && !usage.has_browsed && wanted.differ_from(&self.settings) && !self.outranks(&wanted) =>
            {
                exit()
            }
            Some(Command::Run(wanted)) if build.version == self.build.version => {
                if let Some(conflict) = wanted.config.conflict_with(&self.settings.config) {
                    return Decision::Answer(Err(Failure::permanent("config_conflict", conflict)));
                }
                let mut notes = match self.admit(&wanted) {
                    Ok(note) => Vec::from_iter(note),
                    Err(refusal) => return Decision::Answer(Err(refusal)),
                };
                if self.alive.follows_killed_sandbox && self.told.lock().insert(ENDED_BY_SANDBOX.into()) {
                    notes.push(format!("{ENDED_BY_SANDBOX} {LEAVE_SANDBOX}"));
                }
                usage.scripts += 1;
                Decision::Run { debug: wanted.config.debug, view: !wanted.config.no_view, notes }
            }
            _ => Decision::Answer(Err(self.outdated())),
        }
    }

    fn is_watched(&self) -> bool {
        self.dashboard.as_ref().is_ok_and(Dashboard::is_watched)
    }

    async fn serve_run(&self, mut stream: &Stream, agent: ego_driver::Agent) -> io::Result<()> {
        let backend = LocalBackend::new(self.table.clone(), agent);
        let served = async {
            framing::write(&mut stream, &None::<Failure>, "").await?;
            run::serve(&backend, stream, &self.closing).await
        };
        let finish_reply = served.await;
        {
            // The count drops before the reply is sent, so that the client's next command finds the daemon free.
            let mut usage = self.usage.lock();
            usage.scripts -= 1;
            usage.last_used = Instant::now();
            usage.has_browsed |= !self.driver.browsers().is_empty();
        }
        finish_reply?.send(stream).await
    }

    fn open_dashboard(&self) -> Result<Json, Failure> {
        let no_port = |error: &io::Error| {
            let advice = "Run `ego-browser stop`, then this again outside any sandbox.";
            Failure::permanent("dashboard_unavailable", format!("Cannot listen on 127.0.0.1: {error}. {advice}"))
        };
        if is_sandboxed() && is_offline() {
            return Err(no_port(&io::Error::other("the daemon is in a sandbox with a network of its own")));
        }
        let dashboard = self.dashboard.as_ref().map_err(no_port)?;
        let address = dashboard.open(&self.driver).map_err(|error| no_port(&error))?;
        Json::of(&address)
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

async fn held_writes(driver: &Driver, with_pictures: bool) -> Vec<PicturedWrite> {
    let with_picture = async |write| {
        let picture = if with_pictures { driver.save_write_picture(&write).await } else { None };
        PicturedWrite { write, picture }
    };
    futures_util::future::join_all(driver.held_writes().into_iter().map(with_picture)).await
}

fn encode(outcome: ego_driver::Result<impl serde::Serialize>) -> Result<Json, Failure> {
    Json::of(&outcome?)
}

async fn answer(stream: &mut Stream, result: Result<Json, Failure>) -> io::Result<()> {
    let (failure, body) = framing::split(result);
    framing::write(stream, &failure, &body).await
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
