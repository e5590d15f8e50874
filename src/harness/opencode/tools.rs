//! Which tools a child gets, and how freely it may use each.

use super::config::Config;
use super::data::{DATA, ToolClass};
use super::extras::OwnFields;
use super::rules::{self, Action, Origin, Rule};
use super::servers;
use crate::agent::{Abilities, Access, Definition, Outcome, Tool, ToolOrigin, Verdict};
use crate::harness::kit::tools::KnownTool;
use crate::text::Untrusted;

/// The classes among which the tool that a wrong name was meant for is sought.
const GUESSABLE: &[ToolClass] = &[
    ToolClass::Ordinary,
    ToolClass::Editing,
    ToolClass::Search,
    ToolClass::Question,
    ToolClass::Delegation,
    ToolClass::List,
];

/// Code that runs inside OpenCode can do whatever the user can.
const ANYTHING: Abilities = Abilities::READ
    .union(Abilities::WRITE)
    .union(Abilities::RUN)
    .union(Abilities::NETWORK);

/// All that the tools of one child depend on.
pub(super) struct Toolbox<'a, 'r> {
    pub config: &'r Config,
    pub definition: &'a Definition,
    pub rules: &'r [Rule<'r>],
    /// `provider/model`, or anything else if that is not known.
    pub model: &'r str,
}

impl<'a> Toolbox<'a, '_> {
    /// A row for each tool that the child gets or is denied, and for each name that misses its tool.
    pub(super) fn rows(&self) -> Vec<Tool<'a>> {
        let mut rows = Vec::with_capacity(12);
        for tool in DATA.tools.all() {
            if !self.config.custom_tools.contains(tool.name) {
                rows.extend(self.built_in(tool));
            }
        }
        for name in &self.config.custom_tools {
            let why = "it is code of your own or of the project's, which muster does not run";
            let verdict = Outcome::Unverified.because(why);
            let row = Tool::new(self.origin(name), name.clone(), ANYTHING, verdict);
            rows.push(self.under_rules(row, name));
        }
        self.add_misses(&mut rows);
        rows
    }

    /// The row of one of OpenCode's tools. One that a child lacks by default has a row only if it is asked for.
    fn built_in(&self, tool: KnownTool<ToolClass>) -> Option<Tool<'a>> {
        let key = match tool.class {
            ToolClass::Editing | ToolClass::Patching => "edit",
            _ => tool.name,
        };
        let origin = self.origin(key);
        let is_asked_for = matches!(origin, ToolOrigin::Written(written) if written == tool.name);
        if let Some(why) = self.obstacle(tool) {
            return is_asked_for.then(|| tool.row(origin, Outcome::Withheld.because(why)));
        }
        let mut row = tool.row(origin, Verdict::APPLIES);
        if tool.class == ToolClass::Question {
            if rules::last_for(self.rules, key)?.origin == Origin::Defaults {
                return None;
            }
            row.verdict = Outcome::Applies.because("`opencode run` leaves it out");
        } else if tool.class == ToolClass::Delegation && self.config.subagent_depth() < 2.0 {
            let why = "every call is refused until the setting `subagent_depth` is raised";
            row.verdict = Outcome::Applies.because(why);
            row.abilities = Abilities::empty();
        }
        Some(self.under_rules(row, key))
    }

    /// Why the child lacks a tool whatever the actions of its rules are.
    fn obstacle(&self, tool: KnownTool<ToolClass>) -> Option<&'static str> {
        let (provider, model) = self.model.split_once('/').unwrap_or_default();
        let writes_patches =
            model.contains("gpt-") && !model.contains("gpt-4") && !model.contains("oss");
        match tool.class {
            ToolClass::Editing if writes_patches => Some("this model gets `apply_patch` instead"),
            ToolClass::Patching if !writes_patches => Some("only some GPT models get it"),
            ToolClass::Search
                if !self.config.has_search && !DATA.search_providers.contains(&provider) =>
            {
                Some("it needs a model from OpenCode's own provider, or OPENCODE_ENABLE_EXA=1")
            }
            ToolClass::LanguageServer if !self.config.has_language_server_tool => {
                Some("it needs OPENCODE_EXPERIMENTAL_LSP_TOOL=1")
            }
            ToolClass::Delegation | ToolClass::List
                if self.rules.iter().all(|rule| rule.key != tool.name) =>
            {
                Some("a child gets it only if a rule has exactly its name")
            }
            _ => None,
        }
    }

    fn own_rules(&self) -> impl Iterator<Item = Rule<'a>> + use<'a> {
        OwnFields::of(self.definition)
            .permissions
            .rules(Origin::Agent)
    }

    fn origin(&self, key: &str) -> ToolOrigin<'a> {
        let written = self
            .own_rules()
            .find(|rule| rule.key == key && !rule.removes_tool());
        written.map_or(ToolOrigin::Default, |rule| ToolOrigin::Written(rule.key))
    }

    /// The row, after the rules for `key` have removed or limited its tool.
    fn under_rules(&self, mut row: Tool<'a>, key: &str) -> Tool<'a> {
        let reserved = self.config.layers.get(&["experimental", "primary_tools"]);
        let last = rules::last_for(self.rules, key);
        if reserved.texts().any(|name| rules::matches(name, key)) {
            let why = "the setting `experimental.primary_tools` keeps it for the main agent";
            row.verdict = Outcome::Withheld.because(why);
        } else if let Some(denial) = last.filter(|rule| rule.removes_tool()) {
            row.verdict = removed_by(denial);
        } else {
            row.access = self.access(key);
        }
        row
    }

    /// Only the last rule for every call counts, and the narrower ones after it.
    fn access(&self, key: &str) -> Access {
        let mut limits = Vec::new();
        for rule in self.rules.iter().rev() {
            if !rules::matches(rule.key, key) {
                continue;
            }
            if rule.pattern == "*" && limits.is_empty() && rule.action == Action::Ask {
                return Access::Asks;
            }
            if rule.pattern != "*" || rule.action != Action::Allow {
                limits.push(rule);
            }
            if rule.pattern == "*" {
                break;
            }
        }
        if limits.iter().all(|rule| rule.action == Action::Allow) {
            return Access::Allowed;
        }
        let in_order = limits.iter().rev();
        let texts = in_order.map(|rule| format!("{} {}", rule.action, rule.pattern));
        Access::Limited(texts.map(Untrusted::command).collect())
    }

    /// Adds the agent's keys that match no tool, and were plainly meant for one.
    fn add_misses(&self, rows: &mut Vec<Tool<'a>>) {
        let mut keys: Vec<Rule<'a>> = self.own_rules().collect();
        keys.dedup_by_key(|rule| rule.key);
        for rule in keys {
            if self.could_match_a_tool(rule.key) {
                continue;
            }
            let Some(meant) = DATA.tools.guess(rule.key, GUESSABLE) else {
                continue;
            };
            let has_it = rows
                .iter()
                .any(|row| row.name == meant && row.verdict.takes_effect());
            if rule.action != Action::Allow {
                rows.push(DATA.tools.unknown_denial(rule.key, GUESSABLE));
            } else if !has_it {
                rows.push(DATA.tools.unknown(rule.key, GUESSABLE));
            }
        }
    }

    fn could_match_a_tool(&self, key: &str) -> bool {
        let mut built_in = DATA.tools.all();
        let mut custom = self.config.custom_tools.iter();
        let mut prefixes = self
            .config
            .servers
            .iter()
            .map(|name| servers::tool_prefix(name));
        DATA.other_keys.contains(&key)
            || built_in.any(|tool| rules::matches(key, tool.name))
            || custom.any(|name| rules::matches(key, name))
            || prefixes.any(|prefix| rules::could_match_after(key, &prefix))
    }
}

fn removed_by(denial: &Rule<'_>) -> Verdict {
    let key = denial.key;
    Outcome::Withheld.because(match (denial.origin, denial.line) {
        (Origin::Defaults | Origin::BuiltIn, _) => "this agent is built without it".to_owned(),
        (Origin::Settings, _) => format!("the settings deny `{key}`"),
        (Origin::Agent, Some(_)) => format!("the agent denies `{key}`"),
        (Origin::Agent, None) => format!("a weaker definition of this name denies `{key}`"),
    })
}
