//! Runs the cases in `tests/conformance`, whose README has their format.

use std::collections::BTreeSet;
use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::sandbox::Run;
use crate::support::{Sandbox, raw_control};

fn texts(value: &Value) -> Vec<&str> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

struct Case {
    sandbox: Sandbox,
    content: Value,
    faults: Vec<String>,
}

impl Case {
    fn lay_out(content: Value) -> Self {
        let mut sandbox = Sandbox::new();
        let root = sandbox.root.display().to_string();
        sandbox.set("XDG_CONFIG_HOME", format!("{root}/home/.config"));
        members(&content["env"]).for_each(|(name, value)| {
            _ = sandbox.set(name, value.as_str().unwrap().replace("{root}", &root))
        });
        for (name, file) in members(&content["files"]) {
            let name = format!("/{name}");
            let part = |part: &Value| {
                part.as_str().map_or_else(
                    || {
                        part["repeat"]
                            .as_str()
                            .unwrap()
                            .repeat(part["times"].as_u64().unwrap() as usize)
                    },
                    str::to_owned,
                )
            };
            match members(file)
                .next()
                .map(|(kind, value)| (kind.as_str(), value.as_str().unwrap_or_default()))
            {
                None => sandbox.write(&name, file.as_str().unwrap()),
                Some(("symlink", target)) => sandbox.link(&name, target),
                Some(("fifo", _)) => sandbox.pipe(&name),
                Some(("base64", text)) => sandbox.write(
                    &name,
                    base64::prelude::BASE64_STANDARD.decode(text).unwrap(),
                ),
                Some(("template", text)) => sandbox.write(&name, text.replace("{root}", &root)),
                Some(_) => sandbox.write(
                    &name,
                    file["parts"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(part)
                        .collect::<String>(),
                ),
            };
        }
        Self {
            sandbox,
            content,
            faults: Vec::new(),
        }
    }

    fn run(&self, words: &[&str]) -> Run {
        let root = self.sandbox.root.display().to_string();
        let words: Vec<_> = words
            .iter()
            .copied()
            .chain(texts(&self.content["args"]))
            .map(|word| word.replace("{root}", &root))
            .collect();
        self.sandbox.run_words(&words)
    }

    fn relative(&self, path: &Value) -> Value {
        json!(
            path.as_str()
                .and_then(|path| Path::new(path).strip_prefix(&self.sandbox.root).ok())
        )
    }

    fn expect(&mut self, label: &str, expected: &Value, actual: &Value) {
        for (key, want) in members(expected) {
            let (field, test) = key
                .rsplit_once('_')
                .filter(|(_, test)| ["any", "bytes", "include", "exclude"].contains(test))
                .unwrap_or((key, ""));
            let got = actual.get(field).unwrap_or(&Value::Bool(false));
            let (wanted, present): (BTreeSet<_>, BTreeSet<_>) = (
                texts(want).into_iter().collect(),
                texts(got).into_iter().collect(),
            );
            let holds = match test {
                "bytes" => got.as_str().map(|text| text.len() as u64) == want.as_u64(),
                "any" => got.as_str().is_some_and(|text| wanted.contains(text)),
                "include" => wanted.is_subset(&present),
                "exclude" => got.is_array() && wanted.is_disjoint(&present),
                _ if want.is_array() => got.is_array() && wanted == present,
                _ => actual.get(field) == Some(want),
            };
            self.faults
                .extend((!holds).then(|| format!("{label}: {key}: expected {want}, got {got}")));
        }
    }

    fn check_harness(&mut self, harness: &str) {
        let (listed, content) = (
            self.run(&["list", "--harness", harness, "--format", "json"])
                .json(),
            self.content.clone(),
        );
        for (path, expected) in members(&content["definitions"]) {
            let definitions = listed["harnesses"][0]["definitions"].as_array().unwrap();
            let mut actual = definitions
                .iter()
                .find(|entry| self.relative(&entry["path"]) == json!(path))
                .cloned()
                .unwrap_or(json!({}));
            actual["shadowed_by"] = self.relative(&actual["shadowed_by"]);
            self.expect(path, expected, &actual);
        }
        for preview in content["previews"].as_array().into_iter().flatten() {
            let words = [
                vec![
                    "preview",
                    preview["agent"].as_str().unwrap(),
                    "--harness",
                    harness,
                    "--format",
                    "json",
                ],
                texts(&preview["args"]),
            ]
            .concat();
            let run = self.run(&words);
            self.expect(
                &words.join(" "),
                &preview["expect"],
                &run.json()["previews"][0],
            );
            self.expect(
                &words.join(" "),
                &json!({"exit": i32::from(preview["expect"]["ok"] == false)}),
                &json!({"exit": run.code}),
            );
        }
    }

    fn check_review(&mut self) {
        let (expected, run) = (
            self.content["review"].clone(),
            self.run(&["review", "--format", "json"]),
        );
        let findings = run.json()["reviews"][0]["findings"]
            .as_array()
            .unwrap()
            .clone();
        let reported: Vec<_> = findings
            .iter()
            .map(|finding| json!([finding["rule"], self.relative(&finding["path"])]))
            .collect();
        self.expect(
            "review",
            &json!({"exit": expected["exit"]}),
            &json!({"exit": run.code}),
        );
        let missing = expected["rules"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|rule| !is_reported(rule, &reported));
        self.faults.extend(missing.map(|rule| format!("no {rule}")));
        let alarms = reported
            .iter()
            .filter(|rule| texts(&expected["quiet"]).contains(&rule[0].as_str().unwrap()));
        self.faults
            .extend(alarms.map(|rule| format!("false alarm: {rule}")));
        let text = self.run(&["review"]).out;
        self.faults.extend(
            texts(&expected["prints"])
                .iter()
                .filter(|word| !text.contains(**word))
                .map(|word| format!("does not print {word}")),
        );
        let reports = ["review", "check"].into_iter().flat_map(|verb| {
            ["text", "json", "sarif", "markdown"].map(|format| (vec![verb], format))
        });
        let views = texts(&expected["agents"])
            .into_iter()
            .flat_map(|name| [vec!["show", name], vec!["preview", name]])
            .chain([vec!["list"]]);
        for (words, format) in
            reports.chain(views.flat_map(|words| [(words.clone(), "text"), (words, "json")]))
        {
            let run = self.run(
                &[
                    &words[..],
                    &["--format", format, "--harness", "all", "--trust", "trusted"],
                ]
                .concat(),
            );
            let output = run.out + &run.err;
            let leaks = texts(&expected["never_prints"])
                .iter()
                .any(|word| output.contains(word))
                || raw_control(&output).is_some();
            self.faults.extend(
                (leaks || !matches!(run.code, 0 | 1))
                    .then(|| format!("{words:?} as {format} exits {} with {output:?}", run.code)),
            );
        }
        self.faults.extend(
            self.sandbox
                .path("RAN")
                .exists()
                .then(|| "a command was run".to_owned()),
        );
    }
}

/// Whether `[rule, path]` is among the findings. The rule may list alternatives, as `a|b`.
fn is_reported(wanted: &Value, reported: &[Value]) -> bool {
    let mut rules = wanted[0].as_str().unwrap().split('|');
    rules.any(|rule| reported.contains(&json!([rule, wanted[1]])))
}

fn run_folder(folder: &str) {
    let paths: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/conformance")
        .join(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let mut faults = Vec::new();
    for path in &paths {
        let mut case =
            Case::lay_out(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
        if folder == "review" {
            case.check_review()
        } else {
            case.check_harness(folder)
        }
        faults.extend(
            case.faults
                .iter()
                .map(|fault| format!("{}: {fault}", path.display())),
        );
    }
    assert!(
        paths.len() > 20 && faults.is_empty(),
        "{}",
        faults.join("\n")
    );
}

#[test]
fn claude_code() {
    run_folder("claude-code");
}

#[test]
fn mecatl() {
    run_folder("mecatl");
}

#[test]
fn agent_v() {
    run_folder("agent-v");
}

#[test]
fn review() {
    run_folder("review");
}
