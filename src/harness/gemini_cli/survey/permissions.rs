//! The rules in a project's settings, and in the policy files that those name.

use std::path::Path;

use super::settings::setting;
use crate::agent::SettingEffect;
use crate::format::{Format, Node};
use crate::harness::gemini_cli::data::DATA;
use crate::harness::gemini_cli::policy_files::{self, Calls, Decision, Rule};
use crate::harness::gemini_cli::session::Gemini;
use crate::harness::gemini_cli::tool_names::{self, SHELL};
use crate::harness::gemini_cli::{folders, policy};
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;

/// Records what is allowed as capabilities, and what is denied as guards. Returns the rules that allow.
pub(super) fn survey(
    gemini: &Gemini,
    surveyor: &mut Surveyor<'_>,
    path: &Path,
    root: &Node,
) -> Vec<Rule> {
    let mut allowed = Vec::new();
    for key in ["allowed", "core"] {
        for item in root.at(&["tools", key]).items() {
            let Some(entry) = item.text() else { continue };
            let mut rule = policy::allowing(&gemini.variables.expand(entry), 0, "");
            rule.line = item.line;
            add_allowed(surveyor, path, &format!("tools.{key}"), &rule);
            allowed.push(rule);
        }
    }
    surveyor.guards(path, "exclude", root.at(&["tools", "exclude"]).texts());
    surveyor.guards(
        path,
        "ask",
        root.at(&["tools", "confirmationRequired"]).texts(),
    );
    surveyor.guards(
        path,
        "exclude server",
        root.at(&["mcp", "excluded"]).texts(),
    );
    if root.at(&["tools", "core"]).is_list() {
        surveyor.guards(path, "only", ["tools.core"]);
    }

    for key in ["policyPaths", "adminPolicyPaths"] {
        for written in root.at(&[key]).texts() {
            let place =
                folders::from_settings(&gemini.workspace, &gemini.variables.expand(written));
            // The setting is reported either way, and files elsewhere are not the workspace's.
            if place.starts_with(&gemini.workspace.root) {
                allowed.extend(add_policies(gemini, surveyor, &place));
            }
        }
    }
    allowed
}

fn add_policies(gemini: &Gemini, surveyor: &mut Surveyor<'_>, place: &Path) -> Vec<Rule> {
    let mut allowed = Vec::new();
    let mut reader = ConfigReader::new(&gemini.workspace);
    for entry in policy_files::files_at(&gemini.workspace, &mut reader, place) {
        let root = surveyor
            .settings(&entry.path, Format::Toml)
            .unwrap_or_default();
        // Gemini CLI applies nothing from a file that does not fit its schema.
        for rule in policy_files::rules_in(&root, 0, "").unwrap_or_default() {
            if rule.decision == Decision::Allow {
                add_allowed(surveyor, &entry.path, "rule", &rule);
                allowed.push(rule);
            } else {
                surveyor.guards(&entry.path, "rule", [rule.summary().as_str()]);
            }
        }
    }
    for problem in reader.problems {
        surveyor.unexamined(&problem.path, problem.cause);
    }
    allowed
}

fn add_allowed(surveyor: &mut Surveyor<'_>, path: &Path, key: &str, rule: &Rule) {
    let value = Untrusted::command(as_graded(rule));
    let found = setting(key, rule.line, SettingEffect::AllowsTool, value);
    surveyor.add(path, found, "makes such calls without asking");
}

/// A rule in the form that muster grades: `run_shell_command(git status)` is `Shell(git status:*)`.
fn as_graded(rule: &Rule) -> String {
    let tool = tool_names::in_settings(&rule.tool);
    let name = DATA.graded_as.get(tool).unwrap_or(&tool);
    match &rule.calls {
        Calls::All => (*name).to_owned(),
        Calls::StartingWith(prefix) => format!("{name}({prefix}:*)"),
        // A regular expression may match anything, and the leading star has it graded so.
        Calls::Matching(pattern) => format!("{name}(* matching {pattern})"),
    }
}

/// Whether one of the `allowed` rules may let a shell command run with no prompt.
pub(super) fn permits(allowed: &[Rule], command: &str) -> bool {
    let mut for_shell = allowed
        .iter()
        .filter(|rule| rule.tool == SHELL || rule.tool == "*");
    for_shell.any(|rule| match &rule.calls {
        Calls::StartingWith(prefix) => command.starts_with(prefix),
        Calls::All | Calls::Matching(_) => true,
    })
}
