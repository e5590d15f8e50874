//! The settings in an agent's file that Codex checks and then ignores, and those that read as limits.

use super::data::DATA;
use super::schema::pairs;
use crate::agent::{Definition, Effect, Remark, RemarkKind, Role};
use crate::format::Node;

const PARENTS_COUNTS: &str = "the value is checked, but the child keeps the parent's setting";
const UNOBSERVED: &str = "Codex's source passes it on to the child, but no effect was seen";

/// Gives each key its true effect, and adds a remark for each limit that does not hold.
pub(super) fn mark(definition: &mut Definition, root: &Node) {
    for key in definition.keys.iter_mut() {
        let value = root.at(&[&key.name]);
        key.effect = match &*key.name {
            "features" => effect_of_features(value),
            "skills" => effect_of_skills(value),
            name if DATA.table.knows(name) => continue,
            name if DATA.unobserved_keys.contains(&name) => Effect::Unknown(UNOBSERVED.into()),
            _ => Effect::Ignored(PARENTS_COUNTS.into()),
        };
        if key.name == "sandbox_mode" {
            key.role = Some(Role::Mode);
        }
    }
    for (key, value) in pairs(root) {
        add_limits(key, value, &mut definition.remarks);
    }
}

fn effect_of_features(features: &Node) -> Effect {
    if features.at(&["shell_tool"]).is_false() {
        return Effect::Applied;
    }
    let mut unobserved = DATA.unobserved_features.iter();
    if unobserved.any(|name| features.at(&[name]).is_false()) {
        return Effect::Unknown(UNOBSERVED.into());
    }
    Effect::Ignored("an agent can switch `shell_tool` off, and can switch nothing on".into())
}

fn effect_of_skills(skills: &Node) -> Effect {
    let mut entries = skills.at(&["config"]).items().iter();
    if entries.any(|entry| skill_hidden_by(entry).is_some())
        || skills.at(&["bundled", "enabled"]).is_false()
        || skills.at(&["include_instructions"]).is_false()
    {
        return Effect::Applied;
    }
    Effect::Ignored("an agent can only hide skills; Codex neither adds nor preloads one".into())
}

/// The name or path of the skill that one `[[skills.config]]` hides.
pub(super) fn skill_hidden_by(entry: &Node) -> Option<&str> {
    if !entry.at(&["enabled"]).is_false() {
        return None;
    }
    let path = entry.at(&["path"]).text();
    let name = entry.at(&["name"]).text();
    name.or(path.filter(|path| path.ends_with("SKILL.md")))
}

fn add_limits(key: &str, value: &Node, remarks: &mut Vec<Remark>) {
    match (key, value.text()) {
        ("sandbox_mode", Some("read-only")) | ("default_permissions", Some(":read-only")) => {
            remarks.push(
                limit(
                    key,
                    value,
                    "gives the child the parent's sandbox, so it can write whenever the parent can",
                )
                .fix("start Codex itself with `--sandbox read-only`"),
            );
        }
        ("default_permissions", Some(name)) if !name.starts_with(':') => {
            remarks.push(limit(
                key,
                value,
                "gives the child the parent's permissions",
            ));
        }
        ("approval_policy", Some("untrusted")) => {
            remarks.push(limit(
                key,
                value,
                "asks for approval only when it would for the parent",
            ));
        }
        ("web_search", Some("disabled")) => {
            remarks.push(limit(
                key,
                value,
                "lets the child search the web if the parent can",
            ));
        }
        ("sandbox_workspace_write", _) => {
            add_if_off(
                value,
                "network_access",
                "gives the child the parent's sandbox",
                remarks,
            );
        }
        ("agents", _) => {
            add_if_off(
                value,
                "enabled",
                "lets the child delegate if its model can",
                remarks,
            );
        }
        ("shell_environment_policy", _) if narrows_environment(value) => {
            remarks.push(limit(
                key,
                value,
                "gives the child's commands the parent's variables",
            ));
        }
        ("hooks", _) => {
            let consequence = "runs no hook from an agent's file, so this one guards nothing";
            let guards = value.get("PreToolUse");
            remarks.extend(guards.map(|groups| limit("PreToolUse", groups, consequence)));
        }
        ("features", _) => add_features(value, remarks),
        ("mcp_servers", _) => add_servers(value, remarks),
        ("skills", _) => add_skill_folders(value, remarks),
        _ => {}
    }
}

fn limit(key: &str, value: &Node, consequence: &'static str) -> Remark {
    let cause = format!("`{key}` looks like a limit, but is ignored in an agent's file");
    RemarkKind::Widens
        .at(value.line, key.to_owned(), cause)
        .consequence(consequence)
        .fix("set it in config.toml, where it holds for the parent and for every child")
}

fn add_if_off(table: &Node, key: &str, consequence: &'static str, remarks: &mut Vec<Remark>) {
    if let Some(value) = table.get(key).filter(|value| value.is_false()) {
        remarks.push(limit(key, value, consequence));
    }
}

fn narrows_environment(policy: &Node) -> bool {
    matches!(policy.at(&["inherit"]).text(), Some("core" | "none"))
        || policy.get("exclude").is_some()
        || policy.get("include_only").is_some()
}

fn add_features(features: &Node, remarks: &mut Vec<Remark>) {
    for (name, value) in pairs(features) {
        if value.is_false() && name != "shell_tool" && !DATA.unobserved_features.contains(&name) {
            remarks.push(limit(
                name,
                value,
                "leaves the feature as the parent has it",
            ));
        }
    }
}

fn add_servers(servers: &Node, remarks: &mut Vec<Remark>) {
    const CONSEQUENCE: &str = "gives the child all of the parent's servers, with all their tools";
    for server in servers.children() {
        add_if_off(server, "enabled", CONSEQUENCE, remarks);
        for key in ["enabled_tools", "disabled_tools"] {
            remarks.extend(server.get(key).map(|list| limit(key, list, CONSEQUENCE)));
        }
    }
}

fn add_skill_folders(skills: &Node, remarks: &mut Vec<Remark>) {
    for entry in skills.at(&["config"]).items() {
        if let Some(path) = entry.get("path")
            && entry.at(&["enabled"]).is_false()
            && skill_hidden_by(entry).is_none()
        {
            remarks.push(
                RemarkKind::Widens
                    .at(
                        path.line,
                        "path",
                        "this `path` does not lead to a SKILL.md file",
                    )
                    .consequence("hides no skill for it")
                    .fix("end the path in `/SKILL.md`, or give the skill's `name`"),
            );
        }
    }
}
