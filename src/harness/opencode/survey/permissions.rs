//! The rules at the top level of the project's settings, which beat the user's own.

use super::record::Recorder;
use crate::agent::SettingEffect;
use crate::format::Node;
use crate::harness::opencode::data::DATA;
use crate::harness::opencode::permissions::Permissions;
use crate::harness::opencode::rules::{self, Action, Origin, Rule};

/// Records each rule that allows as a setting, and each other as a guard.
pub(super) fn survey(root: &Node, recorder: &mut Recorder<'_, '_>) {
    for (key, written) in [
        ("tools", Permissions::of_tools(root.at(&["tools"]))),
        (
            "permission",
            Permissions::of_permission(root.at(&["permission"])),
        ),
    ] {
        let all: Vec<Rule<'_>> = written.rules(Origin::Settings).collect();
        for (at, rule) in all.iter().enumerate() {
            if rule.action == Action::Allow {
                allow(key, rule, recorder);
                continue;
            }
            // A rule that a later one undoes guards nothing, so that a change of order is seen.
            let later = rules::deciding(&all[at + 1..], rule.key, rule.pattern);
            if later.is_none_or(|later| later.action >= rule.action) {
                let guard = format!("{}({})", rule.key, rule.pattern);
                let kind = rule.action.to_string();
                recorder
                    .surveyor
                    .guards(recorder.path, &kind, [guard.as_str()]);
            }
        }
    }
}

fn allow(key: &str, rule: &Rule<'_>, recorder: &mut Recorder<'_, '_>) {
    let place = (key, rule.line.unwrap_or(1));
    let when = "applies it to every agent, above your own rules";
    if rules::matches(rule.key, "external_directory") && !rules::matches(rule.key, "bash") {
        recorder.setting(place, SettingEffect::OpensFolder, rule.pattern, when);
    } else {
        recorder.setting(place, SettingEffect::AllowsTool, as_graded(rule), when);
    }
}

/// The rule in the form that a review grades: `bash` with `git status *` gives `Shell(git status:*)`.
fn as_graded(rule: &Rule<'_>) -> String {
    // A key with wildcards counts as the strongest tool that it matches.
    let key = ["bash", "webfetch", "edit"]
        .into_iter()
        .find(|key| rules::matches(rule.key, key))
        .unwrap_or(rule.key);
    let tool = DATA.graded_as.get(key).copied().unwrap_or(key);
    let pattern = rule.pattern.replace('?', "*");
    match pattern.strip_suffix(" *") {
        Some(command) if key == "bash" => format!("{tool}({command}:*)"),
        _ if pattern == "*" => tool.to_owned(),
        _ => format!("{tool}({pattern})"),
    }
}
