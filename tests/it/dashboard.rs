//! The dashboard, with a second browser playing the person.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    sync::Arc,
    time::{Duration, Instant},
};

use fantoccini::{
    Client, ClientBuilder, Locator,
    actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction},
    elements::Element,
    key::Key,
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tokio::{net::TcpListener, sync::watch};
use url::Url;

use crate::approvals;
use crate::support::{Home, browsers::Listening, eventually, server};

fn link(home: &Home) -> Url {
    let printed = home.at_terminal(&["dashboard"], "");
    printed.ok().split_whitespace().find_map(|word| word.parse().ok()).expect("a link")
}

#[test]
fn dashboard_admits_only_the_person() {
    let home = Home::shared();
    assert_eq!(home.ego(&["dashboard"]).fails(1, "terminal").stdout, "");
    let link = link(home);
    let (own, token) = (format!("127.0.0.1:{}", link.port().unwrap()), link.fragment().unwrap());
    let status = |host: &str, origin: &str, key: &str| {
        let mut stream = TcpStream::connect(&own).unwrap();
        let request = format!(
            "GET /live HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{origin}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: ego, {key}\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        BufReader::new(stream).lines().next().unwrap().unwrap()[9..12].to_owned()
    };
    assert_eq!(status(&own, &own, token), "101");
    assert_eq!(status("localhost:1234", "localhost:1234", token), "101", "through a tunnel");
    assert_eq!(status(&own, &own, "wrong"), "403");
    assert_eq!(status(&own, "other.test", token), "403");
    assert_eq!(status("other.test", "other.test", token), "403");

    let page = server().page("");
    let source = format!(
        "await useOrCreateTaskSpace('curious'); await gotoAndWait('{page}')
         for (const url of ['{link}', '{link}'.replace('127.0.0.1', 'localhost')]) {{
           cliLog(await js(`fetch('${{url}}', {{mode: 'no-cors'}}).then(() => 'reached', () => 'refused')`))
           cliLog(await newTab(url).then(() => gotoAndWait(url)).then(() => 'reached', () => 'refused'))
         }}"
    );
    assert_eq!(home.script("run", source).ok(), ["refused"; 4].join("\n"));
}

struct Person(Client);

impl Person {
    async fn open(driver: &Listening, link: &Url) -> Self {
        let options =
            json!({ "goog:chromeOptions": { "args": ["--headless", "--no-sandbox", "--window-size=1440,1000"] } });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            builder.capabilities(serde_json::from_value(options).unwrap()).connect(&driver.url()).await.unwrap();
        client.goto(link.as_str()).await.unwrap();
        Self(client)
    }

    async fn sees(&self, css: &str) -> Element {
        let found = self.0.wait().at_most(Duration::from_secs(100)).for_element(Locator::Css(css)).await;
        found.unwrap_or_else(|error| panic!("{css}: {error}"))
    }

    async fn presses(&self, css: &str) {
        self.sees(&format!("{css}:not([hidden], [hidden] *)")).await.click().await.unwrap();
    }

    /// Waits until something on view has these words.
    async fn reads(&self, css: &str, words: &str) {
        let script = "return [...document.querySelectorAll(arguments[0])].filter(it => it.checkVisibility()).map(it => it.value || it.textContent).join()";
        let (started, mut shown) = (Instant::now(), String::new());
        while !shown.contains(words) {
            assert!(started.elapsed() < Duration::from_secs(100), "{css} shows {shown:?}, not {words:?}");
            tokio::time::sleep(Duration::from_millis(20)).await;
            shown = self.0.execute(script, vec![css.into()]).await.unwrap().as_str().unwrap().to_owned();
        }
    }

    /// Types wherever the focus is.
    async fn types(&self, keys: &str) {
        self.0.active_element().await.unwrap().send_keys(keys).await.unwrap();
    }

    async fn opens(&self, address: &str) {
        self.presses("#address").await;
        self.types(&format!("{}{address}{}", shortcut('a'), Key::Enter)).await;
    }

    /// Clicks the live picture, this far down its middle.
    async fn clicks_page(&self, down: f64) {
        self.clicks("#picture:not([hidden]) + #keys:enabled", down).await;
    }

    async fn clicks(&self, css: &str, down: f64) {
        let element = self.sees(css).await;
        let y = (element.rectangle().await.unwrap().3 * (down - 0.5)).round();
        let mouse = MouseActions::new("mouse".into())
            .then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y })
            .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
            .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        self.0.perform_actions(mouse).await.unwrap();
    }
}

fn shortcut(letter: char) -> String {
    format!("{}{letter}{}", Key::Control, Key::Null)
}

const SECOND_FACTOR: &str = r#"<title>&lt;img src=x&gt; title</title>
<style>body { margin: 0 } input, button { display: block; box-sizing: border-box; width: 100%; height: 33vh }</style>
<input id=code oninput="console.log(this.value); fetch('/_echo?typed=' + this.value)">
<input id=proof type=file>
<button onclick="send(prompt('Name this device'))">Verify</button>
<script>
  const send = async device =>
    fetch('/_echo?second-factor', {method: 'POST', body: [code.value, await proof.files[0].text(), device].join()})
</script>"#;

#[test]
fn dashboard_carries_a_whole_hand_off() {
    let home = Home::private();
    let page = server().page(SECOND_FACTOR);
    let agent = home.start(
        "run",
        format!(
            "await useOrCreateTaskSpace('<b>bank</b>'); await gotoAndWait('{page}')
             cliLog((await handOffTaskSpace({{message: 'Enter <i>the code</i>'}})).next)
             await waitForAgentControl(); await cdp('Console.enable')
             cliLog(JSON.stringify([await drainEvents(), await consoleMessages(), await networkRequests()]))
             while (true) await hover('button', {{label: 'Looking'}}), await wait(0.2)"
        ),
    );
    assert!(agent.line().contains("ego-browser dashboard"));
    let (chromedriver, proof) = (Listening::chromedriver(&home.work), home.work.join("proof.txt"));
    fs::write(&proof, "a scan").unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let person = Person::open(&chromedriver, &link(&home)).await;
        let text = async |css| person.sees(css).await.text().await.unwrap();
        assert_eq!(text("#request:not([hidden]) #message").await, "Enter <i>the code</i>");
        assert_eq!(text("#name").await, "<b>bank</b>");

        person.clicks_page(0.15).await;
        let keys = person.sees("#keys").await;
        keys.send_keys(&format!("Kq-77x{}", Key::Backspace)).await.unwrap();
        let field = person.sees("#address").await;
        field.send_keys(&format!("{0}a{1}_pasted{0}ac", Key::Control, Key::Null)).await.unwrap();
        keys.send_keys(&format!("{}v", Key::Control)).await.unwrap();
        person.clicks_page(0.5).await;
        person.sees("#chooser:not([hidden]) #chosen-files").await.send_keys(proof.to_str().unwrap()).await.unwrap();
        person.sees("#chooser[hidden]").await;
        person.clicks_page(0.85).await;
        let answer = person.sees("#dialog:not([hidden]) #dialog-text").await;
        answer.send_keys(&format!("laptop{}", Key::Enter)).await.unwrap();
        eventually("the form is sent", || !server().received("second-factor").is_empty());
        assert_eq!(server().received("second-factor")[0].body, "Kq-77_pasted,a scan,laptop");
        assert_eq!(text("#tabs button").await, "<img src=x> title");

        person.presses("#give").await;
        let readable = agent.line() + home.ego(&["spaces", "log", "1", "--json"]).ok();
        assert!(!readable.contains("Kq-") && !readable.contains("laptop"), "{readable}");
        person.sees("#pointer:not([hidden])").await;
        assert_eq!(text("#caption").await, "Looking");

        person.presses("#stop-all").await;
        agent.finish().fails(3, "user is controlling");
        person.presses("#close").await;
        person.presses("#really-close").await;
        person.sees("[data-view=closed]").await;
        home.script("run", "await newTaskSpace('more')").fails(3, "stopped all agents");
        assert!(home.ego(&["status"]).ok().contains("All agents are stopped"));
        person.presses("#resume-all").await;
        person.sees("#resume-all[hidden]").await;
        home.script("run", "await newTaskSpace('more')").ok();
        person.0.close().await.unwrap();
    });
}

const WIDGETS: &str = r#"<title>Form</title>
<style>body { margin: 0 } input, select, button, a { display: block; box-sizing: border-box; width: 100%; height: 20vh }</style>
<input oninput="document.title = 'Typed ' + value">
<select onchange="document.title = 'Chose ' + value"><option>Small<optgroup label=Rare><option>Huge</select>
<button onclick="document.title = 'Named ' + prompt('Name', 'laptop')">Name</button>
<a href="/_download?name=statement.txt&body=mine">Statement</a>
<form method=post action="/_echo?order-by-hand"><button>Order</button></form>"#;

#[test]
fn dashboard_does_what_a_browser_would() {
    let home = Home::private();
    let page = server().page(WIDGETS);
    home.script(
        "run",
        format!("await useOrCreateTaskSpace('shop'); await gotoAndWait('{page}'); await handOffTaskSpace()"),
    )
    .ok();
    let chromedriver = Listening::chromedriver(&home.work);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let person = Person::open(&chromedriver, &link(&home)).await;
        let title_is = async |words| person.reads(".tab[aria-current=true]", words).await;

        person.clicks_page(0.1).await;
        person.types(&format!("moved{}{}1{}", shortcut('a'), shortcut('x'), shortcut('v'))).await;
        title_is("Typed 1moved").await;
        person.presses("#address").await;
        person.types(&(shortcut('a') + &shortcut('v'))).await;
        person.reads("#address", "moved").await;

        person.clicks_page(0.3).await;
        person.clicks("#dropdown:not([hidden]) optgroup[label=Rare] option", 0.5).await;
        title_is("Chose Huge").await;
        person.clicks_page(0.5).await;
        person.presses("#dialog-accept").await;
        title_is("Named laptop").await;

        person.clicks_page(0.7).await;
        let file = person.sees("#files a[download='statement.txt']").await.prop("href").await.unwrap().unwrap();
        assert!(get(&file).contains("mine"));
        let other = format!(
            "{}/{}",
            file.rsplit_once('/').unwrap().0,
            home.path.join("spaces.json").to_str().unwrap().replace('/', "%2F")
        );
        assert!(
            get(&other).starts_with("HTTP/1.0 404")
                && get(&file.replace("/file/", "/file/0")).starts_with("HTTP/1.0 404")
        );

        let orders = || server().received("order-by-hand").iter().filter(|request| request.method == "POST").count();
        person.clicks_page(0.9).await;
        person.reads("#address", "order-by-hand").await;
        person.presses("#reload").await;
        person.sees("#resend:not([hidden])").await;
        assert_eq!(orders(), 1);
        person.presses("#resend-accept").await;
        eventually("the form is sent again", || orders() == 2);

        person.presses("#new-tab").await;
        title_is("New tab").await;
        let first = server().page("<title>First</title>");
        person.opens(&first).await;
        title_is("First").await;
        let protected = Url::parse(&page).unwrap().join("/_basic?length=8&by-hand").unwrap();
        person.opens(protected.as_str()).await;
        person.sees("#sign-in:not([hidden]) #username:focus").await;
        person.types(&format!("ada{}qzx-pass{}", Key::Tab, Key::Enter)).await;
        let is_signed_in = || {
            server()
                .received("length=8&by-hand")
                .iter()
                .any(|it| format!("{:?}", it.headers).contains("YWRhOnF6eC1wYXNz"))
        };
        eventually("the server has the password", is_signed_in);
        person.sees("#sign-in[hidden]").await;
        person.presses("#back").await;
        title_is("First").await;
        person.presses("#forward").await;
        person.reads("#address", "_basic").await;
        person.presses(".tab[aria-current=true] .icon").await;
        person.reads("#address", "order-by-hand").await;

        let history = home.ego(&["spaces", "log", "shop", "--json", "--full"]).json();
        assert_eq!(
            (&history["files"], &history["requests"]),
            (&json!([]), &json!([])),
            "the person's doings are theirs"
        );
        person.0.close().await.unwrap();
    });
}

/// A page takes no input until it has been drawn.
const SAYS_WHEN_DRAWN: &str = "<script>onload = () => requestAnimationFrame(() => requestAnimationFrame(() => fetch('/_echo?page-is-drawn')))</script>";

const PICKERS: &str = r#"<title>Pickers</title>
<style>body { margin: 0 } input, button { display: block; box-sizing: border-box; width: 100%; height: 20vh }</style>
<button onclick="day.showPicker()">Day</button>
<input type=color onchange="document.title = 'Colour ' + value">
<button onclick="fetch('/_echo').then(() => navigator.clipboard.writeText('recovery code'))">Copy</button>
<button onclick="document.execCommand('copy')">Copy</button>
<input id=day type=date value=2031-03-07 onchange="document.title = 'Day ' + value">
<script>
  document.oncopy = event => (event.clipboardData.setData('text/plain', 'the old way'), event.preventDefault())
</script>"#;

const TROUBLE: &str = r#"<title>Trouble</title>
<style>body { margin: 0 } button { display: block; width: 100%; height: 33vh }</style>
<button onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}}).catch(() => document.title = 'Declined')">Passkey</button>
<button onclick="while (true);">Spin</button>
<button onclick="const popup = window.open(); setTimeout(() => popup.alert('Are you there?'))">Ask</button>"#;

#[test]
fn dashboard_shows_what_the_picture_cannot() {
    let home = Home::private();
    let page = server().page(&format!("{PICKERS}{SAYS_WHEN_DRAWN}"));
    home.script("run", format!("await useOrCreateTaskSpace('form'); await gotoAndWait('{page}')")).ok();
    home.ego(&["stop"]).ok();
    let drawn = || server().received("page-is-drawn").len();
    let chromedriver = Listening::chromedriver(&home.work);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let person = Person::open(&chromedriver, &link(&home)).await;
        let title_is = async |words| person.reads(".tab[aria-current=true]", words).await;
        let run = async |script: &str| person.0.execute(script, Vec::new()).await.unwrap();
        title_is("Pickers").await;
        person.reads("#blank", "These tabs are saved").await;

        // No driver can see a notification, or leave the tab, so both are stood in for.
        run("document.hasFocus = () => false
             window.Notification = class extends EventTarget {
               static permission = 'granted'
               constructor(title, {body}) { super(); document.body.dataset.notified = `${title}: ${body}` }
               close() {}
             }")
        .await;
        let drawn_before = drawn();
        home.script("run", "await useOrCreateTaskSpace('form'); await handOffTaskSpace({message: 'Pick'})").ok();
        person.sees("[data-notified='An agent needs you: form: Pick']").await;
        eventually("the saved tab has loaded", || drawn() > drawn_before);

        for (down, before, value, title) in [(0.1, "2031-03-07", "2031-04-01", "Day"), (0.3, "#000000", "#336699", "Colour")] {
            person.clicks_page(down).await;
            person.reads("#picked", before).await;
            run(&format!("picked.value = '{value}'")).await;
            person.presses("#picker-accept").await;
            person.reads(".tab[aria-current=true]", &format!("{title} {value}")).await;
        }

        run("const write = navigator.clipboard.writeText.bind(navigator.clipboard)
             navigator.clipboard.writeText = text => write(text).then(() => document.body.dataset.copied = text)")
        .await;
        for (down, text) in [(0.5, "recovery code"), (0.7, "the old way")] {
            person.clicks_page(down).await;
            person.sees(&format!("[data-copied='{text}']")).await;
        }

        person.opens(&server().page(&format!("{TROUBLE}{SAYS_WHEN_DRAWN}")).replace("127.0.0.1", "localhost")).await;
        eventually("the next page has loaded", || drawn() > drawn_before + 1);
        let follows_sign = async |words| {
            person.reads("#sign", words).await;
            person.presses("#sign-action").await;
            person.sees("#sign[hidden]").await;
        };
        person.clicks_page(0.2).await;
        follows_sign("asks for a passkey").await;
        title_is("Declined").await;
        person.clicks_page(0.5).await;
        follows_sign("not responding").await;
        person.clicks_page(0.8).await;
        person.reads("#dialog", "Are you there?").await;
        person.presses(".tab:first-child > :first-child").await;
        follows_sign("in another tab").await;
        person.presses("#dialog-accept").await;
        person.sees("#dialog[hidden]").await;
        person.opens("chrome://crash").await;
        follows_sign("crashed").await;

        person.presses("#give").await;
        let script = "await useOrCreateTaskSpace('form'); await waitForAgentControl(); cliLog(JSON.stringify(await readClipboard()))";
        assert!(!home.script("run", script).ok().contains("old way"), "what the person copied is theirs");
        person.0.close().await.unwrap();
    });
}

/// The whole answer to a GET on loopback.
fn get(url: &str) -> String {
    let url = Url::parse(url).unwrap();
    let mut stream = TcpStream::connect(("127.0.0.1", url.port().unwrap())).unwrap();
    write!(stream, "GET {} HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n", url.path()).unwrap();
    std::io::read_to_string(stream).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Open,
    Stalled,
    Cut,
}

/// Gives the link through a tunnel, like SSH's, whose line the test can stall or cut.
async fn tunnel(mut link: Url) -> (Url, Arc<watch::Sender<Line>>) {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), link.port().unwrap());
    link.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let line = Arc::new(watch::Sender::new(Line::Open));
    let changes = line.subscribe();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut line = changes.clone();
            tokio::spawn(async move {
                let mut far = tokio::net::TcpStream::connect(("127.0.0.1", port)).await.unwrap();
                tokio::select! {
                    biased;
                    _ = line.wait_for(|line| *line != Line::Open) => {}
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => return,
                }
                let _ = line.wait_for(|line| *line != Line::Stalled).await;
            });
        }
    });
    (link, line)
}

#[test]
fn dashboard_tells_the_truth_when_spaces_close_and_the_line_fails() {
    let home = Home::private();
    let page = server().page("<input style='width: 100%; height: 100vh' autofocus oninput=\"fetch('/_echo?key-in-' + location.hash.slice(1) + '-' + value)\">");
    let script = format!(
        "await useOrCreateTaskSpace('busy')
         for (const name of ['bank', 'forum']) {{
           await useOrCreateTaskSpace(name); await gotoAndWait('{page}#' + name)
           await browserFetch('/_echo?sign-up', {{method: 'POST', body: '{{\"email\": 1}}'}}); await handOffTaskSpace({{message: 'Sign in'}})
         }}"
    );
    home.script("run", script).ok();
    let fetch = |space: &str| home.script("run", format!("{space}; await serverFetch('{page}')"));
    let chromedriver = Listening::chromedriver(&home.work);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (link, line) = tunnel(link(&home)).await;
        let person = Person::open(&chromedriver, &link).await;
        person.reads("#open .name", "bank,forum,busy").await;
        assert!(person.0.title().await.unwrap().starts_with("(2) Needs you"));

        person.clicks_page(0.5).await;
        person.types("p").await;
        eventually("the key arrives", || !server().received("key-in-bank-p").is_empty());
        home.script("run", "await closeTaskSpace('bank')").ok();
        person.reads("#request", "This space has closed").await;
        person.types(&format!("assword{}", Key::Enter)).await;
        person.reads("#closed .card[aria-current=true]", "Finished").await;
        person.reads("#requests", "Fields: email").await;
        person.presses("#waiting").await;
        person.reads("#name", "forum").await;
        person.clicks_page(0.5).await;
        person.types("!").await;
        eventually("the other page has only its own key", || !server().received("key-in-forum-!").is_empty());
        assert_eq!(server().received("key-in-forum").len(), 1);

        line.send_replace(Line::Stalled);
        person.presses("#stop-all").await;
        person.reads("#offline-stop", "not stopped yet").await;
        line.send_replace(Line::Cut);
        person.sees("#give:disabled").await;
        line.send_replace(Line::Open);
        person.reads("#summary", "All agents are stopped").await;
        fetch("").fails(3, "stopped all agents");

        person.presses(".card[title=busy]").await;
        person.presses("#give").await;
        person.reads("#summary", "except in 1 space").await;
        person.sees("#stop-all:not([hidden])").await;
        fetch("await useOrCreateTaskSpace('busy')").ok();
        person.presses("#resume-all").await;
        person.reads(".card[title=forum]", "Needs you").await;
        person.0.close().await.unwrap();
    });
}

#[test]
fn dashboard_puts_a_held_write_first_and_carries_each_answer() {
    let (home, page) = (Home::private(), approvals::shop("dashboard"));
    let answer = || home.script("run", "await useOrCreateTaskSpace('shop'); await waitForApproval({timeout: 100})");
    home.ego(&["writes", "mode", "ask"]).ok();
    home.script("run", "await useOrCreateTaskSpace('older')").ok();
    approvals::hold(&home, &page, "Place order");
    let chromedriver = Listening::chromedriver(&home.work);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let person = Person::open(&chromedriver, &link(&home)).await;
        for words in ["Send this form to", "profile default", "Place order", "item<b>Tea</b>"] {
            person.reads("#write", words).await;
        }
        person.reads("#open .card:first-child", "shop").await;
        person.sees("#write img[src^='data:image/jpeg']:not([hidden])").await;
        assert!(person.0.title().await.unwrap().contains("Needs you"));
        assert!(!person.0.source().await.unwrap().contains("hunter2"));
        assert!(person.0.find(Locator::Css("#write [value=always]")).await.is_err());
        person.presses("#write [value=refuse]:enabled").await;
        answer().fails(1, "refused");
        person.reads("#unsent", "you refused it").await;

        approvals::hold(&home, &page, "Place order");
        person.presses("#write [value=approve]:enabled").await;
        answer().ok();
        person.reads("#requests", "You approved this").await;
        assert_eq!(server().received("dashboard-order").len(), 1);

        approvals::hold(&home, &page, "Seen");
        person.presses("#write [value=always]:enabled").await;
        eventually("the rule is saved", || home.ego(&["writes"]).ok().contains("POST /_echo"));
        person.sees("#write[hidden]").await;
        person.0.close().await.unwrap();
    });
}
