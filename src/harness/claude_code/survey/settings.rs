//! What a project's settings file switches on.

use std::path::Path;

use super::record;
use crate::agent::{Capability, Setting, SettingEffect, TrustRequirement};
use crate::format::Node;
use crate::harness::claude_code::asset::ASSET;
use crate::harness::claude_code::permission_mode;
use crate::harness::claude_code::session::ClaudeCode;
use crate::harness::kit::servers::environment;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;

const DEFAULT_MODE: &str = "permissions.defaultMode";
const SANDBOX_ENABLED: &str = "sandbox.enabled";
const SANDBOX_LIMITS: [&str; 3] = [
    "sandbox.filesystem.denyRead",
    "sandbox.filesystem.denyWrite",
    "sandbox.network.deniedDomains",
];

/// Surveys the settings file at `path`, and returns its tree if it has one.
pub(super) fn survey(claude: &ClaudeCode, surveyor: &mut Surveyor, path: &Path) -> Option<Node> {
    surveyor.requirement = TrustRequirement::None;
    let root = record::json(&claude.workspace, surveyor, path)?;
    let when = "runs it without asking in print mode";
    // Nothing in a dropped file guards, so a change that breaks the file removes its guards.
    let is_accepted = claude
        .config
        .settings
        .iter()
        .any(|layer| *layer.path == *path);
    surveyor.is_in_effect = is_accepted;
    record::hooks(surveyor, path, root.at(&["hooks"]), when);
    surveyor.is_in_effect = true;
    for setting in reviewed_settings(&root) {
        let (requirement, when) = requirement_of(&setting);
        surveyor.requirement = requirement;
        surveyor.add(path, Capability::Setting(setting), when);
    }

    if is_accepted {
        surveyor.requirement = TrustRequirement::None;
        if at_dotted(&root, SANDBOX_ENABLED).is_true() {
            surveyor.guards(path, "sandbox", ["enabled"]);
        }
        for key in SANDBOX_LIMITS {
            surveyor.guards(path, key, at_dotted(&root, key).texts());
        }
        for kind in ["deny", "ask"] {
            surveyor.guards(path, kind, root.at(&["permissions", kind]).texts());
        }
    }
    Some(root)
}

/// Every value in the file that matters to a reviewer.
fn reviewed_settings(root: &Node) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (line, variable) in environment(root.at(&["env"])) {
        settings.push(Setting {
            key: "env".to_owned(),
            line,
            effect: SettingEffect::SetsVariable,
            value: variable,
        });
    }
    for group in &ASSET.reviewed_settings {
        for key in &group.keys {
            for (line, value) in switched_on(at_dotted(root, key)) {
                settings.push(setting(key, line, group.effect, &value));
            }
        }
    }

    // These two matter for some of their values only.
    let mode = at_dotted(root, DEFAULT_MODE);
    if let Some(name) = mode.text()
        && !permission_mode::keeps_prompts(name)
    {
        settings.push(setting(
            DEFAULT_MODE,
            mode.line,
            SettingEffect::LoosensMode,
            name,
        ));
    }
    let sandbox = at_dotted(root, SANDBOX_ENABLED);
    if sandbox.is_false() {
        let effect = SettingEffect::WeakensSandbox;
        settings.push(setting(SANDBOX_ENABLED, sandbox.line, effect, "false"));
    }
    settings
}

fn setting(key: &str, line: usize, effect: SettingEffect, value: &str) -> Setting {
    Setting {
        key: key.to_owned(),
        line,
        effect,
        value: Untrusted::command(value),
    }
}

fn at_dotted<'a>(root: &'a Node, dotted: &str) -> &'a Node {
    let keys: Vec<&str> = dotted.split('.').collect();
    root.at(&keys)
}

/// What a setting switches on, each with its line: its own value, the items of its list, or the keys of
/// its object. `{"a@m": true, "b@m": false}` gives `a@m`.
fn switched_on(node: &Node) -> Vec<(usize, String)> {
    let mut values = Vec::new();
    for value in node.items().iter().chain([node]) {
        if !value.is_false()
            && let Some(text) = value.scalar()
        {
            values.push((value.line, text));
        }
    }
    for (name, entry) in node.entries() {
        if !entry.is_false() {
            values.push((entry.line, with_origin(name, entry)));
        }
    }
    values
}

/// A marketplace's name with where it comes from, so that a change of either shows.
fn with_origin(name: &str, entry: &Node) -> String {
    for key in ["repo", "url", "path", "package"] {
        if let Some(origin) = entry.at(&["source", key]).text() {
            return format!("{name} from {origin}");
        }
    }
    name.to_owned()
}

/// Whether a project's setting waits for trust, and that in words that follow the harness's name.
fn requirement_of(setting: &Setting) -> (TrustRequirement, &'static str) {
    const UNASKED: (TrustRequirement, &str) = (
        TrustRequirement::None,
        "applies it without asking in print mode",
    );
    match (setting.key.as_str(), setting.value.raw()) {
        (key, _) if ASSET.settings_seen_waiting.contains(&key) => (
            TrustRequirement::Folder,
            "applies it once the workspace is trusted",
        ),
        (DEFAULT_MODE, "acceptEdits") => UNASKED,
        (DEFAULT_MODE, "bypassPermissions" | "auto") => (
            TrustRequirement::Unknown,
            "ignored this mode in a project's settings, in the version that was observed",
        ),
        (key, _) if ASSET.settings_seen_untrusted.contains(&key) => UNASKED,
        _ => (
            TrustRequirement::Unknown,
            "applies it; whether it first waits for trust was not observed",
        ),
    }
}
