//! Calls helpers from Rust, with no daemon: one `[name, [arguments]]` for each line of input. It answers each with
//! `{output, ms}` or `{failure}`. The benchmark times its Rust interface through this.

use std::{error::Error, sync::Arc, time::Instant};

use ego_driver::{Config, Driver};
use ego_script::{Caller, LocalBackend, Session, Table};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, stdin};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let config = Config::from_env()?;
    let (caller, table) = (Caller::from_env(&config.home)?, Arc::new(Table::standard()));
    let driver = Driver::open(config)?;
    let session = Session::new(table.clone(), caller, LocalBackend::new(table, driver.agent()));
    let mut lines = BufReader::new(stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let (helper, values): (String, Vec<Value>) = serde_json::from_str(&line)?;
        let began = Instant::now();
        let answer = match session.call(&helper, values).await {
            Ok(result) => json!({ "ms": began.elapsed().as_secs_f64() * 1000.0, "output": result.0 }),
            Err(failure) => json!({ "failure": failure.message }),
        };
        println!("{answer}");
    }
    driver.shutdown().await;
    Ok(())
}
