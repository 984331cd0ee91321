//! Files that are written for the caller: what a write keeps, whether it succeeds or fails.

use std::path::Path;

use crate::support::{Home, Running, home::binary};

/// Runs shell `steps` in a folder that is a 1 MB disk of its own. There, `write PATH TEXT` calls `writeFile`.
fn on_a_small_disk(steps: &str) -> String {
    let home = Home::private();
    let script = format!(
        r#"mkdir disk && mount -t tmpfs -o size=1m none disk && cd disk || exit
        write() {{ printf %s "await writeFile('$1', $2).catch(error => cliLog(error.code))" | "$0" run; }}
        {steps}"#
    );
    let program = binary();
    let args = ["--map-root-user", "--mount", "sh", "-c", &script, program.to_str().unwrap()];
    Running::start(&mut home.command_of(Path::new("unshare"), &args), "").finish().ok().replace('\n', " ")
}

#[test]
fn files_keep_their_old_content_on_a_full_disk() {
    let steps = r#"echo plain > plain; echo linked > linked; ln -s linked link; echo twin > twin; ln twin other
        for name in plain link twin new; do write $name "'x'.repeat(2e6)"; done
        head -c 20 -q plain linked other; ls -A"#;
    let failures = "file_error ".repeat(4);
    assert_eq!(on_a_small_disk(steps), format!("{failures}plain linked twin link linked other plain twin"));
}

#[test]
fn files_keep_their_links_and_permissions() {
    let steps = r#"umask 022; mkdir far; echo old > far/real; chmod 750 far/real; ln -s far/real link
        write link "'a\n'"; cat far/real; stat -c %a far/real; readlink link
        ln -s far/absent dangling; write dangling "'b\n'"; cat far/absent; stat -c %a far/absent
        echo 'longer than the new text' > twin; ln twin other; write twin "'c\n'"; cat other
        touch inner mounted; mount --bind inner mounted; write mounted "'d\n'"; cat inner; ls -A far"#;
    assert_eq!(on_a_small_disk(steps), "a 750 far/real b 644 c d absent real");
}

#[test]
fn files_may_be_devices_and_pipes() {
    let steps = r#"write /dev/stdout "'piped\n'" | cat
        { write /dev/stdout "'redirected\n'"; echo after; } >> log; cat log
        mkfifo fifo; exec 3<>fifo; write fifo "'queued\n'"; test -p fifo && head -n 1 <&3"#;
    assert_eq!(on_a_small_disk(steps), "piped redirected after queued");
}
