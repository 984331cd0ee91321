//! A held write as text, for `spaces` and `writes`.

use ego_daemon::PicturedWrite;

/// A page's text can move no cursor, and cannot pass for a line of ours.
fn line(indent: usize, label: &str, text: &str) -> String {
    let plain = |text: &str| text.replace(char::is_control, " ");
    let lines: Vec<_> = text.lines().map(plain).collect();
    format!("{:indent$}{}: {}", "", plain(label), lines.join(&format!("\n{:indent$}  | ", "")))
}

pub fn describe(PicturedWrite { write, picture }: &PicturedWrite) -> String {
    let prompt = write.prompt();
    let mut lines = vec![line(0, &format!("Write {} of {:?}", write.id, write.space), &prompt.title)];
    lines.extend(prompt.facts.iter().map(|(label, text)| line(2, label, text)));
    lines.extend(picture.iter().map(|path| line(2, "Picture", &path.to_string_lossy())));
    lines.extend(prompt.warning.iter().map(|warning| line(2, "Warning", warning)));
    for request in &prompt.requests {
        lines.push(line(2, "Request", &request.line));
        lines.extend(request.fields.iter().map(|field| line(4, &field.name, &field.value)));
        lines.extend((!request.empty.is_empty()).then(|| line(4, "(empty)", &request.empty.join(", "))));
    }
    lines.join("\n")
}

pub fn with_commands(held: &PicturedWrite) -> String {
    let (id, always) = (held.write.id, if held.write.prompt().always.is_some() { " [--always]" } else { "" });
    let commands = format!("`ego-browser writes approve {id}{always}` or `ego-browser writes refuse {id}`");
    format!("{}\n{}", describe(held), line(2, "The person answers with", &commands))
}
