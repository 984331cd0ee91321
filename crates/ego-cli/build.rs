fn main() {
    // A clone on Windows has no links, so the link `skill` serves only in a package, where it has become a copy.
    let original = "../../skills/ego-browser";
    let skill = if std::path::Path::new(original).exists() { original } else { "skill" };
    println!("cargo::rustc-env=SKILL_FOLDER={skill}");
    // `include_dir!` notices a changed file, but not a new one.
    println!("cargo::rerun-if-changed={skill}");
    // Each round is a process, and relocating a movable program takes a third of its start.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
