//! Testing an application: emulation, mocks, traffic, video, the clipboard and certificates.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_driver::{
    ColorScheme, Emulation, Error, Geolocation, Mock, MockAction, Network, Page, ReducedMotion, RequestDetails, Result,
    Viewport,
};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::{Args, ArgumentKind, Caller, Effect, Failure, Helper, Next, Seconds};

const MAX_BODY_CHARS: usize = 4000;

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::page("emulate", &[], "Change the device, preferences, place or network that the space's pages see, and give all that is in force.", emulate)
            .details("Calls add up. `false` ends one setting, and `reset: true` all of them. Under a device, clicks are taps. A page that reads its user agent or language only as it loads needs a reload.")
            .example("await emulate({ device: 'Pixel 8', locale: 'de-DE' })"),
        Helper::page("mockRequests", &["urlPattern"], "Answer the space's matching requests in the server's place.", mock)
            .details("The newest mock that matches wins. With only `delay`, the request goes on to the real server after it.")
            .example("await mockRequests('/api/prices', { status: 503, json: { error: 'down' } })"),
        Helper::page("unmockRequests", &["urlPattern"], "Remove the mocks with this pattern, or all, and give their number.", unmock),
        Helper::page("requestDetails", &["urlPart"], "Give the headers, bodies and timing of the space's latest request whose URL holds this.", details)
            .with_effect(Effect::None)
            .details("Credentials read `(hidden)`.")
            .example("const { requestBody, responseBody } = await requestDetails('/api/prices')"),
        Helper::page("saveHar", &["path"], "Save the space's recent traffic as an HTTP Archive, and give its path.", har)
            .with_effect(Effect::None)
            .details("Credentials, unusual headers and all that looks like a token read `(hidden)`. Responses have their bodies while their page is open.")
            .around(save_har)
            .example("await saveHar('traffic.har')"),
        Helper::page("startRecording", &["path"], "Start a video of the space's current tab.", start_recording)
            .with_effect(Effect::None)
            .details("It goes on across rounds and follows the current tab, for at most 30 minutes. It leaves out the time that the person drives. If the task or ego-browser ends first, the file is written then.")
            .around(check_video_path)
            .example("await startRecording('checkout.mp4')"),
        Helper::page("stopRecording", &["path"], "End the video, save it, and give its path.", stop_recording)
            .with_effect(Effect::None)
            .around(save_video),
        Helper::page("readClipboard", &[], "Give the text that the space's pages copied last.", read_clipboard)
            .with_effect(Effect::Read)
            .details("Each space has a clipboard of its own. The person's is neither read nor written."),
        Helper::page("acceptCertificate", &["host"], "Let the space go on to one host whose certificate is self-signed.", accept_certificate)
            .example("await acceptCertificate('localhost:8443')"),
    ]
}

/// A setting's value, or `false` to end it.
struct OrOff<T>(Option<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for OrOff<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(false) => Ok(Self(None)),
            value => T::deserialize(value).map(|value| Self(Some(value))).map_err(D::Error::custom),
        }
    }
}

impl<T: JsonSchema> JsonSchema for OrOff<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [T::json_schema(generator), { "type": "boolean", "const": false }] })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Motion {
    Named(ReducedMotion),
    IsReduced(bool),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Connection {
    Named(Speed),
    Measured(Network),
}

#[derive(Deserialize, JsonSchema)]
enum Speed {
    #[serde(rename = "slow-3g", alias = "Slow 3G", alias = "slow3g", alias = "3g", alias = "3G")]
    Slow3G,
    #[serde(rename = "slow-4g", alias = "Slow 4G", alias = "fast-3g", alias = "Fast 3G")]
    Slow4G,
    #[serde(rename = "fast-4g", alias = "Fast 4G", alias = "4g", alias = "4G")]
    Fast4G,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EmulateArgs {
    /// A phone or tablet, such as `iPhone 15`, `Pixel 8` or `iPad landscape`: its screen, touch and user agent.
    device: Option<OrOff<String>>,
    /// In CSS pixels. With a device, it takes the place of the device's size.
    viewport: Option<OrOff<Viewport>>,
    color_scheme: Option<OrOff<ColorScheme>>,
    reduced_motion: Option<OrOff<Motion>>,
    /// Such as `de-DE`.
    locale: Option<OrOff<String>>,
    /// Such as `Asia/Tokyo`.
    timezone: Option<OrOff<String>>,
    /// Pages get it without asking for a permission.
    geolocation: Option<OrOff<Geolocation>>,
    offline: Option<bool>,
    /// A slow connection. `latency` is in seconds.
    network: Option<OrOff<Connection>>,
    /// First ends all that is emulated.
    reset: Option<bool>,
}

async fn emulate(page: Page, args: EmulateArgs) -> Result<Emulation> {
    fn set<T, Given>(setting: &mut Option<T>, given: Option<OrOff<Given>>, read: impl FnOnce(Given) -> T) {
        if let Some(OrOff(given)) = given {
            *setting = given.map(read);
        }
    }
    let change = |it: &mut Emulation| {
        if args.reset == Some(true) {
            *it = Emulation::default();
        }
        // A new device comes with its own size.
        it.viewport = it.viewport.filter(|_| args.device.is_none());
        it.offline = args.offline.unwrap_or(it.offline);
        set(&mut it.device, args.device, |name| name);
        set(&mut it.viewport, args.viewport, |size| size);
        set(&mut it.color_scheme, args.color_scheme, |scheme| scheme);
        set(&mut it.locale, args.locale, |name| name);
        set(&mut it.timezone, args.timezone, |name| name);
        set(&mut it.geolocation, args.geolocation, |place| place);
        set(&mut it.reduced_motion, args.reduced_motion, |motion| match motion {
            Motion::Named(named) => named,
            Motion::IsReduced(true) => ReducedMotion::Reduce,
            Motion::IsReduced(false) => ReducedMotion::NoPreference,
        });
        set(&mut it.network, args.network, |connection| match connection {
            Connection::Named(Speed::Slow3G) => Network::SLOW_3G,
            Connection::Named(Speed::Slow4G) => Network::SLOW_4G,
            Connection::Named(Speed::Fast4G) => Network::FAST_4G,
            Connection::Measured(network) => network,
        });
    };
    page.emulate(change).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MockArgs {
    /// A part of the URL. With `*`, which is any text, it must reach the end of the URL or of its path.
    #[schemars(transform = ArgumentKind::Url)]
    url_pattern: String,
    /// The body, as a value.
    #[schemars(transform = ArgumentKind::Opaque)]
    json: Option<Value>,
    /// The body, as text.
    #[schemars(transform = ArgumentKind::Opaque)]
    body: Option<String>,
    /// Default 200.
    status: Option<u16>,
    #[schemars(transform = ArgumentKind::Opaque)]
    headers: Option<BTreeMap<String, String>>,
    /// Seconds before the answer.
    delay: Option<Seconds>,
    /// Fails the request, as a lost connection would.
    abort: Option<bool>,
    /// Only requests with this method.
    method: Option<String>,
}

async fn mock(page: Page, args: MockArgs) -> Result<()> {
    let invalid = |problem: &str| Err(Error::InvalidArgument(format!("mockRequests: {problem}.")));
    let has_answer = args.json.is_some() || args.body.is_some() || args.status.is_some() || args.headers.is_some();
    let mut mock = Mock::new(args.url_pattern);
    mock.action = match (has_answer, args.abort == Some(true)) {
        _ if args.json.is_some() && args.body.is_some() => return invalid("give json or body, not both"),
        (true, true) => return invalid("an aborted request has no json, body, status or headers"),
        (true, false) => MockAction::Answer,
        (false, true) => MockAction::Abort,
        (false, false) if args.delay.is_some() => MockAction::Continue,
        (false, false) => return invalid("give json, body, status, delay or abort"),
    };
    mock.method = args.method;
    mock.status = args.status.unwrap_or(mock.status);
    mock.headers = args.headers.unwrap_or_default();
    mock.body = args.body.unwrap_or_default();
    mock.delay = args.delay.map(|seconds| seconds.0).unwrap_or_default();
    page.mock_requests(if let Some(json) = &args.json { mock.json(json) } else { mock }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UnmockArgs {
    /// As it was given to mockRequests.
    #[schemars(transform = ArgumentKind::Url)]
    url_pattern: Option<String>,
}

async fn unmock(page: Page, args: UnmockArgs) -> Result<usize> {
    page.unmock_requests(args.url_pattern.as_deref()).await
}

#[derive(Deserialize, JsonSchema)]
struct Reveal {
    /// The names of headers to give although they may hold credentials, such as `authorization`.
    reveal: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DetailsArgs {
    #[schemars(transform = ArgumentKind::Url)]
    url_part: String,
    /// Only a request with this method.
    method: Option<String>,
    /// Cuts each body to this many characters. Default 4000.
    max_chars: Option<usize>,
    #[serde(flatten)]
    headers: Reveal,
}

async fn details(page: Page, args: DetailsArgs) -> Result<RequestDetails> {
    let reveal = args.headers.reveal.unwrap_or_default();
    let mut details = page.request_details(&args.url_part, args.method.as_deref(), &reveal).await?;
    let most = args.max_chars.unwrap_or(MAX_BODY_CHARS);
    for body in details.request_body.iter_mut().chain(&mut details.response_body) {
        if let Some((end, _)) = body.char_indices().nth(most) {
            page.agent().note(format!("A body of {} characters was cut. maxChars gives more.", body.chars().count()));
            body.replace_range(end.., "…");
        }
    }
    Ok(details)
}

#[derive(Deserialize, JsonSchema)]
struct HarArgs {
    #[serde(rename = "path")]
    _path: PathBuf,
    #[serde(flatten)]
    headers: Reveal,
}

async fn har(page: Page, args: HarArgs) -> Result<String> {
    Ok(format!("{:#}\n", page.har(&args.headers.reveal.unwrap_or_default()).await?))
}

async fn save_har(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let path = path_in(&args).unwrap_or_default();
    let text = next.run(args).await?;
    Ok(json!(caller.write(path, text.as_str().unwrap_or_default())?))
}

fn path_in(args: &Args) -> Option<PathBuf> {
    args.get("path").and_then(Value::as_str).map(PathBuf::from)
}

#[derive(Deserialize, JsonSchema)]
struct StartArgs {
    /// It ends in `.mp4`.
    path: PathBuf,
}

async fn start_recording(page: Page, args: StartArgs) -> Result<()> {
    page.start_recording(args.path).await
}

/// The path is made absolute now, since the round that stops the video may run in another directory. And the
/// caller shows now that it may write there, since the daemon does so if the space ends first.
async fn check_video_path(caller: Caller, mut args: Args, next: Next) -> Result<Value, Failure> {
    if let Some(path) = path_in(&args) {
        args.insert("path".into(), json!(caller.writable(&video_path(&caller, path)?)?));
    }
    next.run(args).await
}

fn video_path(caller: &Caller, path: PathBuf) -> Result<PathBuf, Failure> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4")) {
        let better = path.with_extension("mp4");
        return Err(Failure::invalid_argument(format!("The video is an MP4 file. Name it {}.", better.display())));
    }
    caller.absolute(&path)
}

#[derive(Deserialize, JsonSchema)]
struct StopArgs {
    /// Default: the path that startRecording was given.
    #[serde(rename = "path")]
    _path: Option<PathBuf>,
}

/// Scripts see only the path, once the caller's side has written the file.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline, with = "String")]
struct Recorded {
    path: PathBuf,
    base64: String,
}

async fn stop_recording(page: Page, _: StopArgs) -> Result<Recorded> {
    let video = page.stop_recording().await?;
    Ok(Recorded { base64: BASE64_STANDARD.encode(&*video.mp4), path: video.path })
}

async fn save_video(caller: Caller, args: Args, next: Next) -> Result<Value, Failure> {
    let given = path_in(&args).map(|path| video_path(&caller, path)).transpose()?;
    let Recorded { path, base64 } = serde_json::from_value(next.run(args).await?).map_err(Failure::internal)?;
    let written = caller.write(given.unwrap_or(path), BASE64_STANDARD.decode(base64).map_err(Failure::internal)?);
    written.map(|path| json!(path)).map_err(|mut failure| {
        failure.message += " The video is kept: call stopRecording(path) with another path.";
        failure
    })
}

#[derive(Deserialize, JsonSchema)]
struct ClipboardArgs {
    /// Gives the markup that was copied, in place of the text.
    html: Option<bool>,
}

async fn read_clipboard(page: Page, args: ClipboardArgs) -> Result<String> {
    let copied = page.read_clipboard().await?;
    Ok(if args.html == Some(true) { copied.html.unwrap_or_default() } else { copied.text })
}

#[derive(Deserialize, JsonSchema)]
struct CertificateArgs {
    /// Such as `localhost:8443`, or a URL there. Without a port, it holds for all of the host's ports.
    #[schemars(transform = ArgumentKind::Url)]
    host: String,
}

async fn accept_certificate(page: Page, args: CertificateArgs) -> Result<()> {
    page.accept_certificate(&args.host).await
}
