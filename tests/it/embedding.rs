//! ego-script as a library: a host's own helpers, its limits, and the rules that end a run.

use std::{sync::Arc, time::Duration};

use ego_script::{
    Args, Backend, Caller, Ending, Failure, Helper, Limits, Output, Reply, Script, Session, Table, run_embedded,
    run_node,
};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Notify;

/// A browser side that refuses every call with the code given as its argument, and that `stop` stops.
#[derive(Default)]
struct Refusing {
    stop: Notify,
}

impl Backend for Refusing {
    fn call<'a>(&'a self, _: &'a str, args: Args) -> BoxFuture<'a, Reply> {
        let code = args["word"].as_str().unwrap();
        if code == "stop" {
            self.stop.notify_one();
        }
        let reply = Reply {
            result: Err(Failure::permanent(code, "refused")),
            notes: vec!["a note".into()],
            visits: Vec::new(),
        };
        Box::pin(async { reply })
    }

    fn stopped(&self) -> BoxFuture<'_, Failure> {
        Box::pin(async {
            self.stop.notified().await;
            Failure::permanent("user_in_control", "taken")
        })
    }

    fn finish(&self) -> BoxFuture<'_, Vec<String>> {
        Box::pin(async { vec!["the end".into()] })
    }
}

#[derive(Default)]
struct Transcript(Mutex<Vec<String>>);

impl Output for Transcript {
    fn print(&self, line: &str) {
        self.0.lock().push(line.into());
    }

    fn note(&self, line: &str) {
        self.print(&format!("({line})"));
    }
}

#[derive(Deserialize, JsonSchema)]
struct Word {
    word: String,
}

/// Runs `source` in the embedded engine under `limits`, or else in Node.
#[tokio::main(flavor = "current_thread")]
async fn run(source: &str, limits: Option<Limits>) -> (Ending, Vec<String>) {
    let shout = async |_, args: Word| Ok::<_, Failure>(args.word.to_uppercase());
    let own = vec![
        Helper::caller("shout", &["word"], "Shout a word.", shout),
        Helper::agent("refuse", &["word"], "Fail.", async |_, _: Word| Ok::<_, Failure>(())),
    ];
    let transcript = Arc::new(Transcript::default());
    let caller = Caller::new(std::env::temp_dir(), std::env::temp_dir());
    let session = Session::new(Table::standard().with("Ours", own).into(), caller, Refusing::default())
        .with_output(transcript.clone());
    let script = Script::new(source).unwrap();
    let ending = match limits {
        Some(limits) => run_embedded(&session, script, limits).await,
        None => run_node(&session, script).await,
    };
    (ending, transcript.0.lock().clone())
}

#[test]
fn embedding_adds_helpers_and_captures_output() {
    let source =
        "cliLog(await shout('hi'), help('shout').split('\\n')[1]); await refuse('x').catch(e => cliLog(e.code))";
    let (ending, lines) = run(source, Some(Limits::default()));
    assert_eq!(ending.unwrap(), 0);
    assert_eq!(lines, ["HI Shout a word.", "(a note)", "x", "(the end)"]);
}

#[test]
fn embedding_stops_a_runaway_script() {
    let time = Limits { time: Some(Duration::from_millis(50)), ..Limits::default() };
    for runaway in ["for (;;) try { for (;;) {} } catch {}", "for (;;) await 0", "await wait(900)"] {
        assert_eq!(run(runaway, Some(time)).0.unwrap_err().code, "time_limit");
    }
    let memory = Limits { memory: Some(16 << 20), ..Limits::default() };
    for hoarder in [
        "const all = []; for (;;) all.push('x'.repeat(1e5))",
        "for (;;) globalThis.list = {next: globalThis.list}",
        "const all = []; for (let n = 0; n < 99; n++) all.push(Buffer.from('x'.repeat(1e6)))",
        "const all = []; for (let n = 0; n < 99; n++) all.push(new TextEncoder().encode('x'.repeat(1e6)))",
    ] {
        let failure = run(hoarder, Some(memory)).0.unwrap_err();
        assert!(failure.message.contains("out of memory"), "{failure}");
    }
}

#[test]
fn embedding_ends_a_run_that_the_person_stops_even_if_it_catches() {
    for limits in [Some(Limits::default()), None] {
        for source in ["await refuse('user_in_control').catch(() => {})", "refuse('stop').catch(() => {}); for (;;) {}"]
        {
            assert!(run(source, limits).0.unwrap_err().ends_run());
        }
        assert_eq!(run("await refuse('handed_off').catch(() => {})", limits).0.unwrap(), 0);
        assert!(run("await refuse('handed_off')", limits).0.unwrap_err().person_has_control());
    }
}
