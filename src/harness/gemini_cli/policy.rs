//! The permission rules of a session, from policy files and settings, and what they leave a child.

use std::cmp::Reverse;

use super::extensions::Extension;
use super::folders;
use super::policy_files::{self, Calls, Decision, Rule};
use super::settings::{MODES, PLAN_MODE, Settings};
use super::tool_names::{self, DELEGATION, SHELL};
use crate::agent::Access;
use crate::harness::kit::config::ConfigReader;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const EXTENSION_RANK: u32 = 2_000;
const USER_RANK: u32 = 4_000;
const ADMIN_RANK: u32 = 5_000;

/// All that limits tools, apart from Gemini CLI's own defaults.
#[derive(Default)]
pub(super) struct Policy {
    /// The strongest first.
    rules: Vec<Rule>,
    /// The tools that no rule can bring back, each with the setting that removes it.
    excluded: Vec<(String, String)>,
}

impl Policy {
    pub(super) fn read(
        workspace: &Workspace,
        reader: &mut ConfigReader<'_>,
        settings: &Settings,
        extensions: &[Extension],
    ) -> Self {
        let mut policy = Self {
            rules: rules_in_files(workspace, reader, settings),
            excluded: Vec::new(),
        };
        policy.add_settings(settings);
        for extension in extensions.iter().filter(|one| one.unused.is_none()) {
            let source = format!("the extension `{}`", extension.name);
            for tool in extension.manifest.at(&["excludeTools"]).texts() {
                policy.exclude(tool, &source);
            }
            let folder = extension.root.join("policies");
            let mut rules = policy_files::read(workspace, reader, &folder, EXTENSION_RANK);
            // An extension may only restrict, and never in the mode that asks nothing.
            rules.retain(|rule| {
                rule.decision != Decision::Allow && !rule.modes.iter().any(|mode| mode == "yolo")
            });
            policy.rules.extend(rules);
        }
        policy.rules.sort_by_key(|rule| Reverse(rule.priority));
        policy
    }

    fn exclude(&mut self, written: &str, source: &str) {
        let tool = tool_names::in_settings(written);
        self.excluded.push((tool.to_owned(), source.to_owned()));
    }

    /// Turns the lists under `tools` into rules, at the priorities that Gemini CLI gives them.
    fn add_settings(&mut self, settings: &Settings) {
        for tool in settings.union(&["tools", "exclude"]) {
            self.exclude(tool, "`tools.exclude`");
            let rule = Rule::new(tool, Decision::Deny, USER_RANK + 400, "`tools.exclude`");
            self.rules.push(rule);
        }
        for tool in settings.get(&["tools", "confirmationRequired"]).texts() {
            let source = "`tools.confirmationRequired`";
            let rule = Rule::new(tool, Decision::AskUser, USER_RANK + 350, source);
            self.rules.push(rule);
        }
        for entry in settings.get(&["tools", "allowed"]).texts() {
            let rule = allowing(entry, USER_RANK + 300, "`tools.allowed`");
            if rule.calls != Calls::All {
                // Allowing some commands denies the rest.
                let rest = Rule::new(SHELL, Decision::Deny, USER_RANK + 290, &rule.source);
                self.rules.push(rest);
            }
            self.rules.push(rule);
        }

        let core = settings.get(&["tools", "core"]);
        if core.is_list() {
            let source = "`tools.core`";
            let listed = core
                .texts()
                .map(|entry| allowing(entry, USER_RANK + 250, source));
            let rest = Rule::new("*", Decision::Deny, USER_RANK + 240, source);
            for mut rule in listed.chain([rest]) {
                let outside_plan = MODES.iter().filter(|mode| **mode != PLAN_MODE);
                rule.modes = outside_plan.map(ToString::to_string).collect();
                self.rules.push(rule);
            }
        }
    }

    fn rules_in_mode<'a>(&'a self, mode: &'a str) -> impl Iterator<Item = &'a Rule> {
        self.rules.iter().filter(move |rule| {
            !rule.is_for_headless_only
                && (rule.modes.is_empty() || rule.modes.iter().any(|known| known == mode))
        })
    }

    /// The setting or extension that takes `tool` out of the session whatever the rules say.
    pub(super) fn excluded_by(&self, tool: &str) -> Option<&str> {
        let found = self.excluded.iter().find(|(name, _)| name == tool);
        found.map(|(_, source)| source.as_str())
    }

    /// What takes `tool` away from every child, if anything does.
    ///
    /// The strongest rule decides, except that one which denies only some calls is passed over.
    pub(super) fn removed_by<'a>(&'a self, tool: &str, mode: &'a str) -> Option<&'a str> {
        if let Some(source) = self.excluded_by(tool) {
            return Some(source);
        }
        let strongest = self.rules_in_mode(mode).find(|rule| {
            covers(rule, tool)
                && rule.subagent.is_none()
                && (rule.calls == Calls::All || rule.decision != Decision::Deny)
        })?;
        (strongest.decision == Decision::Deny).then_some(&strongest.source)
    }

    /// How freely the agent `name` may use a tool that it has.
    pub(super) fn access(&self, tool: &str, name: &str, mode: &str) -> Access {
        let mut conditions = Vec::new();
        for rule in self.rules_in_mode(mode).filter(|rule| covers(rule, tool)) {
            if rule.subagent.as_deref().is_some_and(|only| only != name) {
                continue;
            }
            let is_last = rule.calls == Calls::All;
            match rule.decision {
                Decision::Allow if is_last => {}
                Decision::AskUser if is_last && conditions.is_empty() => return Access::Asks,
                _ => conditions.push(Untrusted::command(rule.summary())),
            }
            if is_last {
                break;
            }
        }
        if conditions.is_empty() {
            return Access::Allowed;
        }
        Access::Limited(conditions)
    }

    /// The rules that may decide the parent's call to the agent `name`, strongest first.
    pub(super) fn rules_for_call<'a>(
        &'a self,
        name: &'a str,
        mode: &'a str,
    ) -> impl Iterator<Item = &'a Rule> {
        self.rules_in_mode(mode).filter(move |rule| {
            rule.subagent.is_none() && (rule.tool == name || covers(rule, DELEGATION))
        })
    }
}

fn rules_in_files(
    workspace: &Workspace,
    reader: &mut ConfigReader<'_>,
    settings: &Settings,
) -> Vec<Rule> {
    let system = folders::managed(workspace).join("policies");
    let mut rules = policy_files::read(workspace, reader, &system, ADMIN_RANK);
    if rules.is_empty() {
        for path in settings.union(&["adminPolicyPaths"]) {
            let path = folders::from_settings(workspace, path);
            rules.extend(policy_files::read(workspace, reader, &path, ADMIN_RANK));
        }
    }
    let chosen = settings.union(&["policyPaths"]);
    let mut paths: Vec<_> = chosen
        .map(|path| folders::from_settings(workspace, path))
        .collect();
    if paths.is_empty() {
        paths.extend(folders::user(workspace, "policies"));
    }
    for path in paths {
        rules.extend(policy_files::read(workspace, reader, &path, USER_RANK));
    }
    rules
}

/// The rule for one entry of `tools.allowed` or `tools.core`. Only the shell's argument narrows it.
pub(super) fn allowing(entry: &str, priority: u32, source: &str) -> Rule {
    let (tool, argument) = tool_names::split_argument(entry);
    if tool_names::in_settings(tool) != SHELL {
        return Rule::new(tool, Decision::Allow, priority, source);
    }
    Rule {
        calls: argument.map_or(Calls::All, |prefix| Calls::StartingWith(prefix.to_owned())),
        ..Rule::new(SHELL, Decision::Allow, priority, source)
    }
}

/// Whether a rule is about `tool`. A star is special only in `*`, `mcp_*` and `mcp_SERVER_*`.
fn covers(rule: &Rule, tool: &str) -> bool {
    match rule.tool.strip_suffix('*') {
        Some("") => true,
        Some(prefix) if prefix.starts_with("mcp_") && prefix.ends_with('_') => {
            tool.starts_with(prefix)
        }
        _ => tool_names::without_alias(&rule.tool) == tool,
    }
}
