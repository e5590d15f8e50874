//! Reads the rules in policy files.

use std::path::Path;
use std::sync::Arc;

use crate::format::{Format, Node, ParseError, Value};
use crate::fs::{DirEntry, Kind};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// What a rule does with a call.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Decision {
    Allow,
    AskUser,
    Deny,
}

/// The calls of its tool that a rule is about.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Calls {
    All,
    /// The commands that start with this text.
    StartingWith(String),
    /// The calls that match this regular expression, or these annotations.
    Matching(String),
}

/// One rule for one tool.
#[derive(Clone)]
pub(super) struct Rule {
    /// A tool, an agent, `*`, or a pattern such as `mcp_db_*`.
    pub tool: String,
    pub calls: Calls,
    pub decision: Decision,
    /// The rank of its source, in thousands, plus its own priority. The highest wins.
    pub priority: u32,
    /// The one agent whose calls it is about.
    pub subagent: Option<String>,
    /// The approval modes in which it applies. None means all.
    pub modes: Vec<String>,
    pub is_for_headless_only: bool,
    /// Where it is written, in words.
    pub source: String,
    pub line: usize,
}

impl Rule {
    /// A rule about every call of a tool, in every mode.
    pub(super) fn new(tool: &str, decision: Decision, priority: u32, source: &str) -> Self {
        Self {
            tool: tool.to_owned(),
            calls: Calls::All,
            decision,
            priority,
            subagent: None,
            modes: Vec::new(),
            is_for_headless_only: false,
            source: source.to_owned(),
            line: 1,
        }
    }

    /// Such as `deny run_shell_command(rm)`.
    pub(super) fn summary(&self) -> String {
        match &self.calls {
            Calls::All => format!("{} {}", self.decision, self.tool),
            Calls::StartingWith(text) | Calls::Matching(text) => {
                format!("{} {}({text})", self.decision, self.tool)
            }
        }
    }
}

/// The policy files at `path`, which is a folder or one such file. Links in a folder are not read.
pub(super) fn files_at(
    workspace: &Workspace,
    reader: &mut ConfigReader<'_>,
    path: &Path,
) -> Vec<Arc<DirEntry>> {
    let mut entries = match workspace.files.find(path) {
        Some(folder) if folder.kind == Kind::Folder => {
            let entries = reader.entries(path).into_iter();
            entries.filter(|entry| !entry.is_link).collect()
        }
        other => Vec::from_iter(other),
    };
    entries.retain(|entry| entry.is_file() && entry.name().as_encoded_bytes().ends_with(b".toml"));
    entries
}

/// The rules of the policy files at `path`, each with `rank` added to its priority.
pub(super) fn read(
    workspace: &Workspace,
    reader: &mut ConfigReader<'_>,
    path: &Path,
    rank: u32,
) -> Vec<Rule> {
    let mut rules = Vec::new();
    let on_error = OnError::drops_file("Gemini CLI applies none of the file's rules");
    for entry in files_at(workspace, reader, path) {
        let Some(root) = reader.read(&entry.path, Format::Toml, &on_error) else {
            continue;
        };
        if let Some(plural) = root.get("rules") {
            let error = ParseError::syntax(
                Position::line(plural.line),
                "the tables are named `rules`, as in Gemini CLI's documentation, and not `rule`",
                "write `[[rule]]`",
            );
            let on_error = OnError::drops_value("Gemini CLI does not apply these rules");
            reader.reject(&entry.path, error, &on_error);
        }
        match rules_in(&root, rank, &workspace.short(&entry.path)) {
            Ok(found) => rules.extend(found),
            Err(error) => reader.reject(&entry.path, error, &on_error),
        }
    }
    rules
}

/// The rules in one file. One that does not fit the schema takes all the others with it.
pub(super) fn rules_in(root: &Node, rank: u32, source: &str) -> Result<Vec<Rule>, ParseError> {
    let tables = root.at(&["rule"]);
    if !tables.is_list() && !tables.is_null() {
        return Err(misshapen(tables, "`rule` is not a list of tables"));
    }
    let mut rules = Vec::new();
    for table in tables.items() {
        let common = common_part(table, rank, source)?;
        let Some(tools) = one_or_more(table.at(&["toolName"])) else {
            return Err(misshapen(table, "a rule has no `toolName`"));
        };
        for tool in tools {
            for calls in calls_of(table) {
                rules.push(Rule {
                    tool: qualified(table, tool),
                    calls,
                    ..common.clone()
                });
            }
        }
    }
    Ok(rules)
}

/// All of a rule but its tool and its calls, of which one table may name several.
fn common_part(table: &Node, rank: u32, source: &str) -> Result<Rule, ParseError> {
    let decision = table.at(&["decision"]).text();
    let Some(decision) = decision.and_then(|word| word.parse().ok()) else {
        let cause = "a rule's `decision` is not `allow`, `ask_user` or `deny`";
        return Err(misshapen(table, cause));
    };
    let priority = match table.at(&["priority"]).value {
        Value::Integer(number @ 0..=999) => number as u32,
        Value::Float(number @ 0.0..=999.0) if number.fract() == 0.0 => number as u32,
        _ => return Err(misshapen(table, "a rule has no `priority` from 0 to 999")),
    };
    let mut modes = Vec::new();
    for mode in table.at(&["modes"]).texts() {
        modes.push(match mode {
            "autoEdit" => "auto_edit".to_owned(),
            "default" | "yolo" | "plan" => mode.to_owned(),
            _ => {
                let cause = "a rule has a mode other than `default`, `autoEdit`, `yolo` and `plan`";
                return Err(misshapen(table, cause));
            }
        });
    }
    Ok(Rule {
        subagent: table.at(&["subagent"]).text().map(str::to_owned),
        modes,
        is_for_headless_only: table.at(&["interactive"]).is_false(),
        line: table.at(&["toolName"]).line,
        ..Rule::new("*", decision, rank + priority, source)
    })
}

fn misshapen(node: &Node, cause: &'static str) -> ParseError {
    let fix = "give each `[[rule]]` a valid `toolName`, `decision` and `priority`";
    ParseError::syntax(Position::line(node.line), cause, fix)
}

fn one_or_more(node: &Node) -> Option<Vec<&str>> {
    match node.text() {
        Some(text) => Some(vec![text]),
        None => node.is_list().then(|| node.texts().collect()),
    }
}

/// With `mcpName = "db"`, the tool `get` is `mcp_db_get`.
fn qualified(table: &Node, tool: &str) -> String {
    match (table.at(&["mcpName"]).text(), tool) {
        (Some("*"), "*") => "mcp_*".to_owned(),
        (Some(server), _) => format!("mcp_{server}_{tool}"),
        (None, _) => tool.to_owned(),
    }
}

fn calls_of(table: &Node) -> Vec<Calls> {
    if let Some(prefixes) = one_or_more(table.at(&["commandPrefix"])) {
        let prefixes = prefixes.into_iter().map(str::to_owned);
        return prefixes.map(Calls::StartingWith).collect();
    }
    let pattern = table.get("commandRegex").or(table.get("argsPattern"));
    match pattern.and_then(Node::text) {
        Some(pattern) => vec![Calls::Matching(pattern.to_owned())],
        None if table.get("toolAnnotations").is_some() => {
            vec![Calls::Matching("certain annotations".to_owned())]
        }
        None => vec![Calls::All],
    }
}
