//! The dashboard, with a second browser playing the person.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Duration,
};

use fantoccini::{
    Client, ClientBuilder, Locator,
    actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction},
    elements::Element,
    key::Key,
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use url::Url;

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

    /// Clicks the live picture, this far down its middle.
    async fn clicks_page(&self, down: f64) {
        let element = self.sees("#picture:not([hidden]) + #keys:enabled").await;
        let y = (element.rectangle().await.unwrap().3 * (down - 0.5)).round();
        let mouse = MouseActions::new("mouse".into())
            .then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y })
            .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
            .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        self.0.perform_actions(mouse).await.unwrap();
    }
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
        person.sees("#chooser:not([hidden]) #files").await.send_keys(proof.to_str().unwrap()).await.unwrap();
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
        person.sees("#notice:not([hidden])").await;
        home.script("run", "await newTaskSpace('more')").fails(3, "stopped all agents");
        assert!(home.ego(&["status"]).ok().contains("All agents are stopped"));
        person.presses("#resume-all").await;
        person.sees("#resume-all[hidden]").await;
        home.script("run", "await newTaskSpace('more')").ok();
        person.0.close().await.unwrap();
    });
}
