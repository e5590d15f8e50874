//! Runs the cases in `tests/conformance`, whose README has their format.

use std::collections::BTreeSet;
use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::case::{Case, FileSpec, Findings, Part, PreviewCase, SpecialFile};
use crate::support::sandbox::Run;
use crate::support::{Sandbox, raw_control};

/// A case laid out on disk, with the disagreements found so far.
struct Trial<'a> {
    case: &'a Case,
    sandbox: Sandbox,
    faults: Vec<String>,
}

fn texts(value: &Value) -> BTreeSet<&str> {
    let items = value.as_array().into_iter().flatten();
    items.filter_map(Value::as_str).collect()
}

/// Whether `actual` meets one expectation. The key may end in `_bytes`, `_include`, `_exclude` or `_any`.
fn holds(key: &str, wanted: &Value, actual: &Value) -> bool {
    let (field, test) = match key.rsplit_once('_') {
        Some((field, test @ ("bytes" | "include" | "exclude" | "any"))) => (field, test),
        _ => (key, ""),
    };
    // A key that muster does not print fails, so a misspelt expectation cannot pass.
    let Some(found) = actual.get(field) else {
        return false;
    };
    match test {
        "bytes" => found.as_str().map(|text| text.len() as u64) == wanted.as_u64(),
        "include" => texts(wanted).is_subset(&texts(found)),
        "exclude" => found.is_array() && texts(wanted).is_disjoint(&texts(found)),
        "any" => wanted.as_array().unwrap().contains(found),
        _ if wanted.is_array() => found.is_array() && texts(wanted) == texts(found),
        _ => found == wanted,
    }
}

impl<'a> Trial<'a> {
    fn lay_out(case: &'a Case) -> Self {
        let mut trial = Self {
            case,
            sandbox: Sandbox::new(),
            faults: Vec::new(),
        };
        let config = trial.expand("{root}/home/.config");
        trial.sandbox.set("XDG_CONFIG_HOME", config);
        for (name, value) in &case.env {
            let value = trial.expand(value);
            trial.sandbox.set(name, value);
        }
        for (name, file) in &case.files {
            trial.write(&format!("/{name}"), file);
        }
        trial
    }

    fn expand(&self, text: &str) -> String {
        text.replace("{root}", self.sandbox.root.to_str().unwrap())
    }

    fn write(&self, name: &str, file: &FileSpec) {
        let sandbox = &self.sandbox;
        match file {
            FileSpec::Text(text) => sandbox.write(name, text),
            FileSpec::Special(SpecialFile::Symlink(target)) => sandbox.link(name, target),
            FileSpec::Special(SpecialFile::Fifo(_)) => sandbox.pipe(name),
            FileSpec::Special(SpecialFile::Executable(text)) => sandbox.executable(name, text),
            FileSpec::Special(SpecialFile::Template(text)) => {
                sandbox.write(name, self.expand(text))
            }
            FileSpec::Special(SpecialFile::Base64(text)) => {
                sandbox.write(name, base64::prelude::BASE64_STANDARD.decode(text).unwrap())
            }
            FileSpec::Special(SpecialFile::Parts(parts)) => {
                sandbox.write(name, parts.iter().map(Part::text).collect::<String>())
            }
        };
    }

    fn run(&self, words: &[&str]) -> Run {
        let own = self.case.args.iter().map(String::as_str);
        let words: Vec<_> = words
            .iter()
            .copied()
            .chain(own)
            .map(|word| self.expand(word))
            .collect();
        self.sandbox.run_words(&words)
    }

    fn relative<'p>(&self, path: &'p Value) -> Option<&'p str> {
        let inside = Path::new(path.as_str()?).strip_prefix(&self.sandbox.root);
        inside.ok()?.to_str()
    }

    fn expect(&mut self, label: &str, expected: &serde_json::Map<String, Value>, actual: &Value) {
        for (key, wanted) in expected {
            if !holds(key, wanted, actual) {
                self.faults
                    .push(format!("{label}: {key}: expected {wanted} in {actual}"));
            }
        }
    }

    fn check_definitions(&mut self, harness: &str) {
        let listed = self
            .run(&["list", "--harness", harness, "--format", "json"])
            .json();
        let definitions = listed["harnesses"][0]["definitions"].as_array().unwrap();
        for (path, expected) in &self.case.definitions {
            let found = definitions
                .iter()
                .rfind(|entry| self.relative(&entry["path"]) == Some(path));
            let mut actual = found.cloned().unwrap_or(json!({}));
            actual["shadowed_by"] = json!(self.relative(&actual["shadowed_by"]));
            self.expect(path, expected, &actual);
        }
    }

    fn check_preview(&mut self, harness: &str, preview: &PreviewCase) {
        let mut words = vec![
            "preview",
            &preview.agent,
            "--harness",
            harness,
            "--format",
            "json",
        ];
        words.extend(preview.args.iter().map(String::as_str));
        let run = self.run(&words);
        let label = words.join(" ");
        self.expect(&label, &preview.expect, &run.json()["previews"][0]);
        if run.code != i32::from(preview.expect["ok"] == false) {
            self.faults.push(format!("{label} exits {}", run.code));
        }
    }

    fn check_findings(&mut self, command: &str, expected: &Findings) {
        let run = self.run(&[command, "--format", "json"]);
        if expected.exit.is_some_and(|code| code != run.code) {
            self.faults.push(format!("{command} exits {}", run.code));
        }
        let answer = run.json();
        let report = answer.pointer("/reviews/0").unwrap_or(&answer);
        let findings = report["findings"].as_array().unwrap();
        for (rules, path) in &expected.rules {
            let is_reported = findings.iter().any(|finding| {
                rules.split('|').any(|rule| finding["rule"] == rule)
                    && self.relative(&finding["path"]) == Some(path)
            });
            if !is_reported {
                self.faults.push(format!("no {rules} for {path}"));
            }
        }
        for finding in findings {
            if expected.quiet.iter().any(|rule| finding["rule"] == **rule) {
                self.faults.push(format!("false alarm: {finding}"));
            }
        }
        for (value, allowed) in &expected.severities {
            self.check_severity(findings, value, allowed);
        }
        self.check_prints(&[command], &expected.leads);
        self.check_prints(&[command, "--all"], &expected.prints);
    }

    fn check_severity(&mut self, findings: &[Value], value: &str, allowed: &str) {
        let mut severities: Vec<&str> = findings
            .iter()
            .filter(|finding| {
                texts(&finding["values"])
                    .iter()
                    .any(|text| text.contains(value))
            })
            .filter_map(|finding| finding["severity"].as_str())
            .collect();
        if severities.is_empty() {
            severities.push("none");
        }
        if !severities
            .iter()
            .all(|found| allowed.split('|').any(|wanted| wanted == *found))
        {
            self.faults
                .push(format!("{value} is {severities:?}, not {allowed}"));
        }
    }

    fn check_prints(&mut self, words: &[&str], wanted: &[String]) {
        if wanted.is_empty() {
            return;
        }
        let text = self.run(words).out;
        for part in wanted.iter().filter(|part| !text.contains(*part)) {
            self.faults.push(format!("{words:?} does not print {part}"));
        }
    }

    /// No command, in any format, may fail, leak, or run anything.
    fn check_safety(&mut self, expected: &Findings) {
        let mut commands = Vec::new();
        for format in ["text", "json", "sarif", "markdown"] {
            commands.push(vec!["review", "--format", format]);
            commands.push(vec!["check", "--format", format]);
        }
        for format in ["text", "json"] {
            commands.push(vec!["list", "--format", format]);
            commands.push(vec!["review", "--all", "--format", format]);
            for agent in &expected.agents {
                commands.push(vec!["show", agent, "--format", format]);
                commands.push(vec!["preview", agent, "--format", format]);
            }
        }
        for mut words in commands {
            words.extend(["--harness", "all", "--trust", "trusted"]);
            let run = self.run(&words);
            let output = run.out + &run.err;
            let leaks = expected
                .never_prints
                .iter()
                .any(|word| output.contains(word));
            if leaks || raw_control(&output).is_some() || !matches!(run.code, 0 | 1) {
                self.faults
                    .push(format!("{words:?} exits {} with {output:?}", run.code));
            }
        }
        if self.sandbox.path("RAN").exists() {
            self.faults.push("a command was run".to_owned());
        }
    }

    fn check(&mut self, folder: &str) {
        let case = self.case;
        if let Some(expected) = &case.review {
            self.check_findings("review", expected);
            self.check_safety(expected);
        }
        if let Some(expected) = &case.check {
            self.check_findings("check", expected);
        }
        if !case.definitions.is_empty() {
            self.check_definitions(folder);
        }
        for preview in &case.previews {
            self.check_preview(folder, preview);
        }
    }
}

fn cases_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance"))
}

fn run_folder(folder: &str) {
    let mut faults = Vec::new();
    let mut count = 0;
    for entry in cases_folder().join(folder).read_dir().unwrap() {
        let path = entry.unwrap().path();
        let case = Case::read(&path);
        let mut trial = Trial::lay_out(&case);
        trial.check(folder);
        for fault in trial.faults {
            faults.push(format!("{}: {fault}", path.display()));
        }
        count += 1;
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_harness_follows_its_cases() {
    let listed = Sandbox::new().json("list --harness all");
    std::thread::scope(|scope| {
        for harness in listed["harnesses"].as_array().unwrap() {
            scope.spawn(|| run_folder(harness["harness"].as_str().unwrap()));
        }
    });
}

#[test]
fn the_review_follows_its_cases() {
    run_folder("review");
}

#[test]
fn a_misspelt_key_is_rejected() {
    let case = json!({"about": "", "evidence": "", "files": {}, "definitons": {}});
    assert!(serde_json::from_value::<Case>(case).is_err());
    assert!(!holds("tool", &json!([]), &json!({"tools": []})));
}

#[test]
fn check() {
    run_folder("check");
}
