//! Reaching a home's daemon, and the commands that are answered at once.

use std::time::Duration;

use ego_driver::{
    Config, History, Login, LoginRequest, ProfileChange, ProfileInfo, SpaceKey, SpaceSummary, TrailStep, WriteAnswer,
    WritePolicyChange,
};
use ego_script::{Failure, Json, framing};
use interprocess::local_socket::tokio::Stream;

use crate::{
    DashboardAddress, Mismatch, launch,
    protocol::{Build, Command, PicturedWrite, Settings, Status},
    socket,
};

/// This is longer than a daemon takes to close its browsers.
pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
/// This many attempts outlast a daemon that is being replaced.
const ATTEMPTS: usize = 4;

/// Talks to the daemon of one home. It starts one by running the current program with [`crate::SUBCOMMAND`].
#[derive(Clone)]
pub struct Client {
    pub(crate) config: Config,
}

impl Client {
    /// A client of `config`'s home. Nothing is contacted yet.
    pub fn new(config: Config) -> Self {
        Self { config }
    }

    /// The daemon's state. This starts none.
    pub async fn status(&self) -> Result<Status, Failure> {
        match self.with_timeout(self.try_request(&Command::Status)).await? {
            Some((status, _)) => status.parse(),
            None => Ok(Status::default()),
        }
    }

    /// Whether a daemon runs whose socket is gone. It soon ends or makes a new one, unless it is stuck.
    pub async fn is_cut_off(&self) -> bool {
        socket::is_cut_off(&self.config.home).await
    }

    /// How the running daemon's surroundings fall short of this process's. This starts and replaces none.
    pub async fn mismatch(&self) -> Result<Option<Mismatch>, Failure> {
        let command = Command::Compare(Box::new(Settings::new(self.config.clone())));
        match self.with_timeout(self.try_request(&command)).await? {
            Some((mismatch, _)) => mismatch.parse(),
            None => Ok(None),
        }
    }

    /// Stops the daemon and its browsers, and waits until they are gone. `false` if none was running.
    pub async fn stop(&self) -> Result<bool, Failure> {
        self.with_timeout(async {
            let Some((_, mut stream)) = self.try_request(&Command::Stop).await? else { return Ok(false) };
            let _closed = framing::read::<()>(&mut stream).await;
            Ok(true)
        })
        .await
    }

    /// Every task space, as `listTaskSpaces()` gives them.
    pub async fn spaces(&self) -> Result<Json, Failure> {
        Ok(self.request(&Command::Spaces).await?.0)
    }

    /// Every profile.
    pub async fn profiles(&self) -> Result<Vec<ProfileInfo>, Failure> {
        self.request(&Command::Profiles).await?.0.parse()
    }

    /// Makes a change that the person has asked for.
    pub async fn change_profile(&self, name: &str, change: ProfileChange) -> Result<(), Failure> {
        self.request(&Command::ChangeProfile(name.into(), change)).await.map(drop)
    }

    /// The writes that wait for the person, in the order to answer them. A picture is a file, and nothing in it is
    /// masked, so ask for pictures only to show them to the person.
    pub async fn held_writes(&self, with_pictures: bool) -> Result<Vec<PicturedWrite>, Failure> {
        self.request(&Command::HeldWrites { with_pictures }).await?.0.parse()
    }

    /// Answers a held write. Whoever approves one has made sure that the person did.
    pub async fn answer_write(&self, id: u64, answer: WriteAnswer) -> Result<(), Failure> {
        self.request(&Command::AnswerWrite(id, answer)).await.map(drop)
    }

    /// Changes a profile's modes or rules. Only the person may let more through.
    pub async fn change_write_policy(
        &self,
        profile: &str,
        change: WritePolicyChange,
        may_loosen: bool,
    ) -> Result<(), Failure> {
        self.request(&Command::ChangeWritePolicy { profile: profile.into(), change, may_loosen }).await.map(drop)
    }

    /// Opens a space for the person to sign in.
    pub async fn begin_login(&self, request: LoginRequest) -> Result<Login, Failure> {
        self.request(&Command::Login(request)).await?.0.parse()
    }

    /// Closes a space, as the person has asked.
    pub async fn close_space(&self, id: u64) -> Result<(), Failure> {
        self.request(&Command::Close(SpaceKey::Id(id))).await.map(drop)
    }

    /// The same, by its name.
    pub async fn close_named_space(&self, name: &str) -> Result<(), Failure> {
        self.request(&Command::Close(name.into())).await.map(drop)
    }

    /// Closes a space, unless the person holds it.
    pub async fn close_unheld_space(&self, name: &str, by_person: bool) -> Result<(), Failure> {
        self.request(&Command::CloseUnheld { key: name.into(), by_person }).await.map(drop)
    }

    /// Takes a space for the person.
    pub async fn take_space(&self, name: &str) -> Result<(), Failure> {
        self.request(&Command::Take(name.into())).await.map(drop)
    }

    /// Gives a space back, as the person has asked.
    pub async fn give_space(&self, name: &str) -> Result<(), Failure> {
        self.request(&Command::Give(name.into())).await.map(drop)
    }

    /// What was done in a space.
    pub async fn trail(&self, name: &str) -> Result<Vec<TrailStep>, Failure> {
        Ok(self.history(name).await?.steps)
    }

    /// The same, with its files, its requests and how its scripts ended.
    pub async fn history(&self, name: &str) -> Result<History, Failure> {
        self.request(&Command::History(name.into())).await?.0.parse()
    }

    /// The open spaces, and then those that were closed lately.
    pub async fn summaries(&self) -> Result<Vec<SpaceSummary>, Failure> {
        self.request(&Command::Summaries).await?.0.parse()
    }

    /// Starts the dashboard, if need be.
    pub async fn dashboard(&self) -> Result<DashboardAddress, Failure> {
        self.request(&Command::Dashboard).await?.0.parse()
    }

    pub(crate) async fn open_run(&self) -> Result<Stream, Failure> {
        Ok(self.request(&Command::Run(Box::new(Settings::new(self.config.clone())))).await?.1)
    }

    /// Sends the command, and starts a daemon first if none answers.
    async fn request(&self, command: &Command) -> Result<(Json, Stream), Failure> {
        self.with_timeout(async {
            for _ in 0..ATTEMPTS {
                match self.try_request(command).await? {
                    Some(answered) => return Ok(answered),
                    None => launch::ensure_running(&self.config).await?,
                }
            }
            Err(self.unanswered())
        })
        .await
    }

    /// `None` if no daemon listens, or if it ended before it answered.
    async fn try_request(&self, command: &Command) -> Result<Option<(Json, Stream)>, Failure> {
        let connected = socket::connect(&self.config.home)
            .await
            .map_err(|error| socket::unavailable("reach the daemon", &self.config.home, &error))?;
        let Some(mut stream) = connected else { return Ok(None) };
        let command = Json::of(command)?;
        let exchange = async {
            framing::write(&mut stream, &Build::current(), &command.0).await?;
            framing::read(&mut stream).await
        };
        match exchange.await {
            Ok((failure, body)) => Ok(Some((framing::join(failure, body)?, stream))),
            Err(_) => Ok(None),
        }
    }

    async fn with_timeout<T>(&self, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        tokio::time::timeout(REPLY_TIMEOUT, work).await.unwrap_or_else(|_| Err(self.unanswered()))
    }

    fn unanswered(&self) -> Failure {
        let log = launch::log_path(&self.config.home);
        let message =
            format!("The daemon does not answer. End the `ego-browser daemon` process, and see {}.", log.display());
        Failure::transient("daemon_unavailable", message)
    }
}
