//! Times every command and every action of the inspector, at one size and at ten times that.
//!
//! `cargo bench`, or `cargo bench -- WORD` for the rows that hold a word.
//! `MUSTER_BENCH_FILES=DIR` builds the ordinary workspaces from the Markdown under a folder of real files.

#[allow(dead_code, reason = "shared with the tests, which use the rest")]
#[path = "../../tests/suite/support/mod.rs"]
mod support;

mod shapes;

use std::process::Stdio;
use std::time::Instant;

use crossterm::event::{Event, KeyCode};
use support::sandbox::BINARY;
use support::{Driver, Sandbox};

const ROUNDS: usize = 5;
const SIZES: [usize; 2] = [1_000, 10_000];

fn median(mut work: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..ROUNDS).map(|_| work()).collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = work();
    let elapsed = start.elapsed().as_secs_f64() * 1000.0;
    drop(result);
    elapsed
}

fn is_wanted(label: &str) -> bool {
    std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .all(|word| label.contains(&word))
}

fn report(label: &str, [small, large]: [f64; 2]) {
    println!(
        "| {label} | {small:.1} | {large:.1} | {:.1} |",
        large / small
    );
}

/// Writing new files back to the disk would disturb the timings.
fn settled<T>(sandboxes: T) -> T {
    assert!(
        std::process::Command::new("sync")
            .status()
            .unwrap()
            .success()
    );
    std::thread::sleep(std::time::Duration::from_secs(2));
    sandboxes
}

fn command(sandbox: &Sandbox, line: &str) -> f64 {
    let line = format!("exec \"$0\" {line}");
    median(|| {
        timed(|| {
            let status = sandbox
                .program("/bin/sh")
                .args(["-c", &line, BINARY])
                .stdout(Stdio::null())
                .status()
                .unwrap();
            assert!(matches!(status.code(), Some(0 | 1)), "{line}");
        })
    })
}

fn commands(shape: &str, build: impl Fn(usize) -> Sandbox, sizes: [usize; 2], lines: &[&str]) {
    let label = |line: &str| format!("{shape}: `{line}`");
    if lines.iter().any(|line| is_wanted(&label(line))) {
        let sandboxes = settled(sizes.map(build));
        for line in lines.iter().filter(|line| is_wanted(&label(line))) {
            report(
                &label(line),
                sandboxes.each_ref().map(|sandbox| command(sandbox, line)),
            );
        }
    }
}

/// For each action: keys that set it up, the key that is timed, and keys that undo it.
fn inspector(
    shape: &str,
    build: impl Fn(usize) -> Sandbox,
    sizes: [usize; 2],
    actions: &[(&str, &str, char, &str)],
) {
    if !is_wanted(&format!("inspector, {shape}")) {
        return;
    }
    let sandboxes = settled(sizes.map(build));
    let mut drivers = sandboxes
        .each_ref()
        .map(|sandbox| Driver::new(sandbox.workspace(), "claude-code", 150, 45));
    for (action, before, key, after) in actions {
        let has_job = ['t', 'R', 'x'].contains(key);
        let time = |driver: &mut Driver, until_done: bool| {
            median(|| {
                driver.keys(before);
                let elapsed = timed(|| {
                    driver.frame_for(Event::Key(KeyCode::Char(*key).into()));
                    until_done.then(|| _ = driver.settle())
                });
                driver.settle().keys(after);
                elapsed
            })
        };
        report(
            &format!("inspector, {shape}: {action}"),
            drivers.each_mut().map(|driver| time(driver, false)),
        );
        if has_job {
            report(
                &format!("inspector, {shape}: {action}, until all background work ends"),
                drivers.each_mut().map(|driver| time(driver, true)),
            );
        }
    }
}

fn main() {
    println!("| Milliseconds | Small | Ten times that | Ratio |\n|---|--:|--:|--:|");
    let reports = ["check", "review"].map(|verb| {
        ["text", "json", "sarif", "markdown"].map(|format| format!("{verb} --format {format}"))
    });
    let others = ["list", "show a7", "preview a7", "fix --harness all"]
        .map(|verb| ["text", "json"].map(|format| format!("{verb} --format {format}")));
    let lines: Vec<&str> = others
        .iter()
        .flatten()
        .chain(reports.iter().flatten())
        .map(String::as_str)
        .chain(["show a7 --harness all"])
        .collect();
    commands("1,000 files", shapes::ordinary, SIZES, &lines);
    commands(
        "1,000 files, committed",
        shapes::committed,
        SIZES,
        &["review --against HEAD"],
    );
    commands(
        "1,000 files, approved",
        shapes::approved,
        SIZES,
        &["review", "review --approve"],
    );
    commands(
        "1,000 files of one name",
        shapes::one_name,
        SIZES,
        &["list", "check", "show twin"],
    );
    commands(
        "1,000 files with hooks and faults",
        shapes::many_findings,
        SIZES,
        &["check", "check --all", "review", "review --format sarif"],
    );
    commands("20 plugins", shapes::plugins, [20, 200], &["list"]);
    commands("a 5 MB store", shapes::large_store, [5, 50], &["list"]);
    commands(
        "10,000 unrelated files",
        shapes::unrelated,
        [10_000, 100_000],
        &["list", "review"],
    );
    commands(
        "50 workspaces",
        shapes::workspaces,
        [50, 500],
        &["review *"],
    );
    let actions = [
        ("down", "", 'j', ""),
        ("filter keystroke", "/a", '7', "\nn"),
        ("harness switch", "", '2', "1"),
        ("trust flip", "", 't', "t"),
        ("preview", "", 'p', "d"),
        ("compare", "", 'c', "d"),
        ("review screen", "", 'r', "r"),
        ("reload", "", 'R', ""),
        ("fix", "", 'x', "n"),
    ];
    inspector("1,000 files", shapes::ordinary, SIZES, &actions);
    inspector(
        "a 100 KB body",
        shapes::long_body,
        [100_000, 1_000_000],
        &[
            ("open", "j", 'k', ""),
            ("scroll", "l", ' ', "h"),
            ("to the end", "l", 'G', "gh"),
        ],
    );
}
