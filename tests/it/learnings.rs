//! Learnings as scripts and commands meet them: workspaces, tools, and the line on a first visit.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{HOSTS, Home, Running, process::Ran, server};

/// A folder for `EGO_BROWSER_AGENT_WORKSPACE`, used with the shared home.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the site `shop`, on the test server's `localhost` name, and a site that is broken.
    fn with_shop() -> Self {
        let workspace = Self::empty();
        let domain = server().cross_url("").replace("http://", "").replace('/', "");
        let words = json!({ "words": { "type": "string", "required": true } });
        let manifest = json!({
            "id": "shop", "name": "Shop", "domains": [domain], "markers": ["#shop"], "notes": ["notes/overview.md"],
            "nodeTools": { "search": { "description": "Search.", "path": "tools/search.js", "callable": "search", "args": words } },
            "browserTools": { "echo": { "description": "Echo.", "path": "browser-tools/echo.js", "args": words } },
        });
        workspace.write("package.json", r#"{"type": "commonjs"}"#);
        workspace.write("learnings/shop/manifest.json", &manifest.to_string());
        workspace.write("learnings/shop/notes/overview.md", "Search first.");
        workspace.write("learnings/shop/tools/field.js", "export const FIELD = 'input'");
        workspace.write(
            "learnings/shop/tools/search.js",
            "import { FIELD } from './field.js'\nexport async function search(ctx, { words }) {\n\
             await ctx.fillInput(FIELD, words, { timeout: 1 })\nreturn ctx.runSiteBrowserTool('shop', 'echo', { words }) }",
        );
        workspace.write(
            "learnings/shop/browser-tools/echo.js",
            "async function (args) { return [args.words, document.querySelector('input').value] };\n",
        );
        workspace.write("learnings/broken/manifest.json", "{");
        workspace
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn ego(&self, args: &[&str], input: &str) -> Ran {
        Running::start(Home::shared().command(args).env("EGO_BROWSER_AGENT_WORKSPACE", self.path()), input).finish()
    }

    /// Runs a script in a space that belongs to this workspace.
    pub fn script(&self, host: &str, source: &str) -> Ran {
        self.ego(
            &[host],
            &format!("await useOrCreateTaskSpace({}); {source}", json!(self.path().file_name().unwrap().to_str())),
        )
    }
}

fn on_localhost(html: &str) -> String {
    server().page(html).replace("127.0.0.1", "localhost")
}

fn announcements(ran: &Ran) -> Vec<&str> {
    ran.ok();
    ran.stderr.lines().filter(|line| line.starts_with("Learnings for")).collect()
}

#[test]
fn learnings_tools_run_in_both_hosts() {
    for host in HOSTS {
        let (shop, page) = (Workspace::with_shop(), on_localhost("<input>"));
        let words = json!("'\"`${1}\\ </script>");
        let source = format!("await gotoAndWait('{page}'); return runSiteTool('shop', 'search', {{ words: {words} }})");
        let ran = shop.script(host, &source);
        assert_eq!(ran.json(), json!([words, words]));
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");

        let context = shop.script(host, "return learnContext()").json();
        assert_eq!(
            (&context["siteId"], &context["knowledge"][0]["content"]),
            (&json!("shop"), &json!("Search first."))
        );
        assert!(context["problems"][0].as_str().unwrap().contains("broken"));

        shop.script(host, "await runSiteTool('shop', 'search', { word: 1 })").fails(1, r#"did you mean "words""#);
        shop.script(host, "await runSiteTool('shop', 'echo', {})").fails(1, "call runSiteBrowserTool");
        let emptied = "await js('document.body.remove()'); await runSiteTool('shop', 'search', { words: '' })";
        shop.script(host, emptied).fails(1, "tools/search.js:3");
    }
}

#[test]
fn learnings_are_found_by_single_calls() {
    let (shop, page) = (Workspace::with_shop(), on_localhost("<input value=typed>"));
    let call = |args: &[&str]| shop.ego(&[&["call"], args].concat(), "");
    assert_eq!(call(&["siteSkills"]).json()[0]["id"], "shop");
    assert_eq!(call(&["siteSkillsForUrl", &page]).json()[0]["notes"], json!(["notes/overview.md"]));
    assert_eq!(call(&["siteSkillsForUrl", "example.com"]).json(), json!([]));
    call(&["siteSkillsForUrl", "/issues"]).fails(2, "not an address");
    assert_eq!(announcements(&call(&["gotoAndWait", &page, "--space", "learned calls"])).len(), 1);
    let echoed = call(&["runSiteBrowserTool", "shop", "echo", r#"{"words": "hi"}"#, "--space", "learned calls"]);
    assert_eq!(echoed.json(), json!(["hi", "typed"]));
}

#[test]
fn learnings_are_announced_once_a_space_however_it_gets_there() {
    let target = on_localhost("<h1>Shop</h1>");
    let link = server().page(&format!("<a href='{target}'>Here</a> <a href='{target}' target=_blank>Popup</a>"));
    for way in [
        format!("await gotoAndWait('{}')", server().url(&format!("_redirect?to={target}"))),
        "await click('text=Here')".to_owned(),
        "await click('text=Popup'); await waitForLoad({ tab: (await listTabs())[1] })".to_owned(),
        format!("await gotoAndWait('{}')", server().cross_url("_status?code=200")),
    ] {
        let shop = Workspace::with_shop();
        assert!(announcements(&shop.script("run", &format!("await gotoAndWait('{link}')"))).is_empty());
        let ran = shop.script("run", &way);
        let lines = announcements(&ran);
        assert!(lines.len() == 1 && lines[0].contains("overview.md") && lines[0].contains("search{words"), "{ran:?}");
        let again = format!("await gotoAndWait('{}')", server().cross_url("skill/terms.html"));
        assert!(announcements(&shop.script("run", &again)).is_empty());
    }
}

#[test]
fn learnings_know_their_site_by_a_marker_on_any_host() {
    let (shop, page) = (Workspace::with_shop(), server().page("<main id=shop></main>"));
    let front = format!("await gotoAndWait('{}'); return siteSkills()", server().url("skill/terms.html"));
    assert_eq!(shop.script("run", &front).json(), json!([]));
    let ran = shop.script("run", &format!("await gotoAndWait('{page}'); return (await learnContext()).siteId"));
    assert_eq!((ran.ok(), announcements(&ran).len()), ("shop", 1));
}

#[test]
fn learnings_agent_helpers_become_globals() {
    let shop = Workspace::with_shop();
    shop.write("agent_helpers.js", "export const title = () => js('document.title')\nexport const _own = 1");
    let page = server().page("<title>Tea</title>");
    for host in HOSTS {
        let source =
            format!("await gotoAndWait('{page}'); return [await title(), typeof _own, help().endsWith(' title')]");
        assert_eq!(shop.script(host, &source).json(), json!(["Tea", "undefined", true]));
    }
    shop.write("agent_helpers.js", "\nthrow new Error('mistake')");
    for host in HOSTS {
        shop.script(host, "cliLog(1)").fails(1, "agent_helpers.js:2");
    }
}

#[test]
fn learnings_validate_gives_its_verdict_as_the_status() {
    let shop = Workspace::with_shop();
    let ran = shop.ego(&["learnings", "validate"], "");
    assert!(ran.status == Some(1) && ran.stdout.contains("broken/manifest.json:1:1"), "{ran:?}");
    let site = shop.path().join("learnings/shop");
    assert_eq!(shop.ego(&["learnings", "validate", site.to_str().unwrap()], "").ok(), "1 site checked, 0 faults");
    shop.ego(&["learnings", "validate", "absent"], "").fails(2, "Give a learnings folder");
}

#[test]
fn learnings_that_ship_are_sound_and_take_new_domains() {
    let home = Home::private();
    let tools = || home.ego(&["call", "learnContext", "https://intra.example:8443/admin/"]).json()["tools"].take();
    assert_eq!(home.ego(&["learnings", "validate"]).ok(), "8 sites checked, 0 faults");
    assert_eq!(tools(), json!([]));
    home.ego(&["learnings", "add-domain", "django", "intra.example:8443"]).fails(1, "django-admin");
    home.ego(&["learnings", "add-domain", "django-admin", "intra.example:8443"]).ok();
    assert_eq!(tools()[0]["toolName"], "list_rows");
    assert_eq!(home.ego(&["learnings", "validate"]).ok(), "9 sites checked, 0 faults");
    assert_eq!(home.status()["daemonPid"], Value::Null);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&home.path).unwrap().permissions()) & 0o077, 0);
}
