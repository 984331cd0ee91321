//! The caller's text files.

use std::path::PathBuf;

use ego_http::Encoding;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Caller, Failure, Helper};

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::caller("readFile", &["path", "encoding"], "Read a text file.", read)
            .details("A file that is not UTF-8 needs `encoding`, unless a byte order mark or an HTML or XML declaration names one.")
            .example("const rows = JSON.parse(await readFile('rows.json'))"),
        Helper::caller("writeFile", &["path", "text"], "Write a UTF-8 text file and give its absolute path.", write)
            .details("Missing folders are made, and an existing file is replaced. If the write fails, the old file is kept.")
            .example("await writeFile('out/rows.json', JSON.stringify(rows))"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ReadArgs {
    path: PathBuf,
    /// Such as `windows-1252` or `shift_jis`.
    encoding: Option<String>,
}

async fn read(caller: Caller, args: ReadArgs) -> Result<String, Failure> {
    let encoding = parse_encoding(args.encoding.as_deref())?;
    ego_http::decode(&caller.read(&args.path)?, encoding, None)
        .map_err(|error| Failure::permanent("file_error", format!("{} {error}.", args.path.display())))
}

pub(super) fn parse_encoding(label: Option<&str>) -> Result<Option<Encoding>, Failure> {
    label.map(str::parse::<Encoding>).transpose().map_err(|error| Failure::invalid_argument(error.to_string()))
}

#[derive(Deserialize, JsonSchema)]
struct WriteArgs {
    path: PathBuf,
    text: String,
}

async fn write(caller: Caller, args: WriteArgs) -> Result<PathBuf, Failure> {
    caller.write(args.path, args.text)
}
