//! A display of a test's own: Xvfb and openbox, with xdotool as the person's hands.

use std::{fs, path::Path};

use super::{
    Home, Running,
    browsers::{Listening, supervised},
    eventually, is_alive,
};

/// A display with another program's window, which has the keyboard.
pub struct Desktop {
    editor: String,
    // In the order in which they must end.
    pub home: Home,
    _programs: Vec<Running>,
    _server: Listening,
}

impl Desktop {
    pub fn start() -> Self {
        let mut home = Home::private();
        let announcement = home.work.join("display");
        let mut xvfb = supervised(Path::new("Xvfb"));
        xvfb.args(["-displayfd", "1", "-terminate", "-screen", "0", "1400x1000x24"]);
        xvfb.stdout(fs::File::create(&announcement).unwrap());
        let server =
            Listening::start(xvfb, || fs::read_to_string(&announcement).ok()?.strip_suffix('\n')?.parse().ok());
        home.set("DISPLAY", format!(":{}", server.port));
        home.set("EGO_BROWSER_HEADLESS", 0);
        let start = |program: &str, args: &[&str]| Running::start(&mut home.command_of(Path::new(program), args), "");
        let manager = start("openbox", &["--startup", "echo ready"]);
        while manager.line() != "ready" {}
        let editor = start("sh", &["-c", "exec xev -name editor -event keyboard > keys"]);
        let mut desktop = Self { editor: String::new(), home, _programs: vec![editor, manager], _server: server };
        eventually("the editor has the focus", || desktop.front() == "editor");
        desktop.editor = desktop.xdotool(&["getactivewindow"]);
        desktop
    }

    pub fn xdotool(&self, args: &[&str]) -> String {
        let mut command = self.home.command_of(Path::new("xdotool"), args);
        String::from_utf8_lossy(&command.output().unwrap().stdout).trim().to_owned()
    }

    pub fn front(&self) -> String {
        self.xdotool(&["getactivewindow", "getwindowname"])
    }

    fn keys_in_editor(&self) -> usize {
        fs::read_to_string(self.home.work.join("keys")).unwrap().matches("KeyPress event").count()
    }

    /// Types until the job has ended, and checks that the editor got every key.
    pub fn type_during(&self, job: Running) {
        let mut typed = self.keys_in_editor();
        eventually("the job ends", || {
            self.xdotool(&["type", "--delay", "5", "abcdefghij"]);
            typed += 10;
            assert_eq!(self.xdotool(&["getactivewindow"]), self.editor, "{} took the focus", self.front());
            !is_alive(job.pid())
        });
        job.finish().ok();
        eventually("the editor has every key", || self.keys_in_editor() == typed);
    }
}
