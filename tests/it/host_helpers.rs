//! Helpers that a program adds with `Table::with`, on a real browser.

use std::sync::Arc;

use ego_driver::{Click, Config, Driver, Page};
use ego_script::{
    ArgumentKind, Caller, Effect, Failure, Helper, Limits, LocalBackend, Script, Session, Table, run_embedded,
};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::support::server;

#[derive(Deserialize, JsonSchema)]
struct Submit {
    #[schemars(transform = ArgumentKind::Target)]
    field: String,
    words: String,
    #[schemars(transform = ArgumentKind::Opaque)]
    #[serde(rename = "token")]
    _token: Option<String>,
}

async fn submit(page: Page, args: Submit) -> ego_driver::Result<()> {
    page.fill(args.field, &args.words).await?;
    page.click("button", Click::default()).await.map(drop)
}

#[derive(Deserialize, JsonSchema)]
struct Notify {
    message: String,
}

#[tokio::main]
async fn run_with(helpers: Vec<Helper>, source: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    let mut config = Config::from_env().unwrap();
    (config.home, config.headless) = (home.path().into(), Some(true));
    let driver = Driver::open(config).unwrap();
    let table = Arc::new(Table::standard().with("Ours", helpers));
    let backend = LocalBackend::new(table.clone(), driver.agent());
    let session = Session::new(table, Caller::new(home.path(), home.path()), backend);
    let ending = run_embedded(&session, Script::new(source).unwrap(), Limits::default()).await;
    let trail = driver.trail(&"job".into());
    driver.shutdown().await;
    assert_eq!(ending.unwrap(), 0);
    serde_json::to_string(&trail.unwrap()).unwrap()
}

#[test]
fn host_helpers_are_saved_in_a_tool_and_keep_their_secrets_out_of_the_trail() {
    let notified = Arc::new(Mutex::new(Vec::new()));
    let inbox = notified.clone();
    let notify = move |_, args: Notify| {
        inbox.lock().push(args.message);
        async { Ok::<_, Failure>(()) }
    };
    let helpers = vec![
        Helper::page("submit", &["field", "words"], "Fill a field and send its form.", submit),
        Helper::caller("notify", &["message"], "Tell the office.", notify).with_effect(Effect::Action),
    ];
    let page =
        server().page("<form action=/_echo><input name=host-helper aria-label=Title><button>Send</button></form>");
    let job = format!(
        "await useOrCreateTaskSpace('job'); await gotoAndWait('{page}')
         await submit('@' + (await snapshot()).refs[0].ref, 'Tea'); await notify('Ordered Tea')
         await saveSiteTool('order', {{ site: 'shop', args: {{ title: 'Tea' }} }})
         await runSiteTool('shop', 'order', {{ title: 'Coffee' }})
         await gotoAndWait('{page}'); await submit('input', 'Milk', {{ token: 'first-secret' }})
         await submit('input', 'Milk', {{ tokken: 'second-secret' }}).catch(() => {{}})"
    );
    let trail = run_with(helpers, &job);
    assert_eq!(server().received("host-helper=Coffee").len(), 1);
    assert_eq!(*notified.lock(), ["Ordered Tea", "Ordered Coffee"]);
    assert!(trail.contains("Milk") && trail.contains("tokken") && !trail.contains("-secret"), "{trail}");
}
