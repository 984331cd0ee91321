//! A profile whose pages are zoomed, as a person's may be.

use std::fs;

use ego_driver::{Config, Driver, Goto, Pace, PageOptions, SpaceOptions};

use crate::support::{Home, javascript, server};

fn at_150_percent() -> Home {
    let home = Home::private();
    let folder = home.path.join("profiles/default/Default");
    fs::create_dir_all(&folder).unwrap();
    let preferences = serde_json::json!({ "partition": { "default_zoom_level": { "x": 1.5f64.log(1.2) } } });
    fs::write(folder.join("Preferences"), preferences.to_string()).unwrap();
    home
}

#[test]
fn zoom_leaves_screenshots_in_css_pixels() {
    javascript::run_script_in(&at_150_percent(), "observe", "a screenshot");
}

#[test]
fn zoom_leaves_the_live_picture_in_css_pixels() {
    let home = at_150_percent();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let driver = Driver::open(Config { headless: Some(true), ..Config::new(&home.path) }).unwrap();
        let agent = driver.agent();
        agent.use_space(&"zoomed".into(), &SpaceOptions::default()).unwrap();
        let page = agent.page(PageOptions::default());
        page.goto(&server().page("Large"), Goto::default()).await.unwrap();
        let size = page.evaluate("[devicePixelRatio, innerWidth]", None).await.unwrap();
        let picture = driver.view(&"zoomed".into(), Pace::Live).unwrap().next().await.unwrap();
        driver.shutdown().await;
        assert_eq!(size, serde_json::json!([1.5, picture.width as u32]));
    });
}
