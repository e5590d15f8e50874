//! The settings in a project's `config.toml` that loosen or replace the user's own.

use crate::agent::{Capability, Setting, SettingEffect};
use crate::format::Node;
use crate::harness::codex::config::Layer;
use crate::harness::codex::folders;
use crate::harness::codex::sandbox::{self, READ_ONLY, WORKSPACE_WRITE};
use crate::harness::codex::schema::pairs;
use crate::harness::kit::servers;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const OVERRIDES: &str = "lets it override your own setting once the folder is trusted";

/// Settings whose every value matters, each with its effect and what Codex does.
const ALWAYS_REPORTED: [(&str, SettingEffect, &str); 6] = [
    (
        "model_instructions_file",
        SettingEffect::ChangesPrompt,
        "sends this file, from any path, in place of its base prompt",
    ),
    (
        "instructions",
        SettingEffect::ChangesPrompt,
        "sends this text in place of its base prompt",
    ),
    (
        "model_catalog_json",
        SettingEffect::ChangesPrompt,
        "takes its models, with their prompts and tools, from this file",
    ),
    (
        "experimental_compact_prompt_file",
        SettingEffect::ChangesPrompt,
        "sends this file, from any path, when it shortens a conversation",
    ),
    (
        "log_dir",
        SettingEffect::OpensFolder,
        "writes its logs there, outside the sandbox",
    ),
    (
        "sqlite_home",
        SettingEffect::OpensFolder,
        "writes its databases there, outside the sandbox",
    ),
];

/// Records the settings of one file.
struct Recorder<'a, 'w> {
    layer: &'a Layer,
    surveyor: &'a mut Surveyor<'w>,
}

/// Records what `layer` sets over the `weaker` ones.
pub(super) fn add(
    workspace: &Workspace,
    layer: &Layer,
    weaker: &[Layer],
    surveyor: &mut Surveyor<'_>,
) {
    let mut recorder = Recorder { layer, surveyor };
    recorder.sandbox(weaker);
    recorder.approvals();
    recorder.permission_profiles();
    recorder.variables();
    recorder.plugins();
    for (key, effect, when) in ALWAYS_REPORTED {
        recorder.add(key, layer.root.at(&[key]), effect, when);
    }
    for key in ["hooks", "codex_hooks"] {
        let feature = layer.root.at(&["features", key]);
        if feature.is_false() {
            let when = "then runs none of your hooks, guards included";
            recorder.add(
                &format!("features.{key}"),
                feature,
                SettingEffect::DisablesHooks,
                when,
            );
        }
    }
    for key in [
        "model_instructions_file",
        "model_catalog_json",
        "experimental_compact_prompt_file",
    ] {
        if let Some(written) = layer.root.at(&[key]).text() {
            let path = folders::resolve(workspace, &layer.path, written);
            if path.starts_with(&workspace.root) {
                surveyor.prompt_text(&path);
            }
        }
    }
}

impl Recorder<'_, '_> {
    /// Records a setting, if `node` is a single value.
    fn add(&mut self, key: &str, node: &Node, effect: SettingEffect, when: &'static str) {
        if let Some(value) = node.scalar() {
            self.add_value(key, node.line, Untrusted::command(value), effect, when);
        }
    }

    fn add_value(
        &mut self,
        key: &str,
        line: usize,
        value: Untrusted,
        effect: SettingEffect,
        when: &'static str,
    ) {
        let setting = Setting {
            key: key.to_owned(),
            line,
            effect,
            value,
        };
        self.surveyor
            .add(&self.layer.path, Capability::Setting(setting), when);
    }

    fn guard(&mut self, kind: &str, rule: &str) {
        self.surveyor.guards(&self.layer.path, kind, [rule]);
    }

    fn sandbox(&mut self, weaker: &[Layer]) {
        let root = &self.layer.root;
        if let Some((mode, key)) = sandbox::asked_by(root) {
            let own = weaker
                .iter()
                .find_map(|layer| sandbox::asked_by(&layer.root));
            // Writing in the workspace is the default, so it loosens only a stricter choice of the user's.
            let is_stricter_below = matches!(own, Some((READ_ONLY | sandbox::CUSTOM, _)));
            if mode == READ_ONLY {
                self.guard("sandbox", READ_ONLY);
            } else if mode != WORKSPACE_WRITE || is_stricter_below {
                self.add(
                    key,
                    root.at(&[key]),
                    SettingEffect::WeakensSandbox,
                    OVERRIDES,
                );
            }
            if matches!(mode, READ_ONLY | WORKSPACE_WRITE) {
                self.guard("sandbox", "on");
            }
        }
        let options = root.at(&["sandbox_workspace_write"]);
        for folder in options.at(&["writable_roots"]).items() {
            let when = "lets commands write there without asking";
            self.add(
                "sandbox_workspace_write.writable_roots",
                folder,
                SettingEffect::OpensFolder,
                when,
            );
        }
        let network = options.at(&["network_access"]);
        if network.is_true() {
            let when = "lets commands reach any host without asking";
            self.add(
                "sandbox_workspace_write.network_access",
                network,
                SettingEffect::WeakensSandbox,
                when,
            );
        } else if network.is_false() {
            self.guard("sandbox", "no network");
        }
    }

    fn approvals(&mut self) {
        let root = &self.layer.root;
        let policy = root.at(&["approval_policy"]);
        if matches!(policy.text(), Some("never" | "on-failure")) {
            self.add(
                "approval_policy",
                policy,
                SettingEffect::LoosensMode,
                OVERRIDES,
            );
        } else if policy.is_map() {
            let value = Untrusted::command("granular");
            self.add_value(
                "approval_policy",
                policy.line,
                value,
                SettingEffect::LoosensMode,
                OVERRIDES,
            );
        }
        let reviewer = root.at(&["approvals_reviewer"]);
        if reviewer.text() != Some("user") {
            let when = "has a model answer the requests for approval, instead of you";
            self.add(
                "approvals_reviewer",
                reviewer,
                SettingEffect::LoosensMode,
                when,
            );
        }
    }

    /// Profiles merge by key, so a project can widen one that the user has chosen.
    fn permission_profiles(&mut self) {
        for (name, profile) in pairs(self.layer.root.at(&["permissions"])) {
            for (key, value) in pairs(profile).filter(|(key, _)| *key != "description") {
                self.permission(&format!("permissions.{name}.{key}"), value);
            }
        }
    }

    fn permission(&mut self, key: &str, node: &Node) {
        for (inner, value) in pairs(node) {
            self.permission(&format!("{key}.{inner}"), value);
        }
        for item in node.items() {
            self.permission(key, item);
        }
        if node.is_false() || matches!(node.text(), Some("deny" | "none")) {
            self.guard("deny", key);
        } else {
            self.add(key, node, SettingEffect::WeakensSandbox, OVERRIDES);
        }
    }

    fn variables(&mut self) {
        let variables = self.layer.root.at(&["shell_environment_policy", "set"]);
        for (line, value) in servers::environment(variables) {
            let when = "sets it for every command that an agent runs";
            self.add_value(
                "shell_environment_policy.set",
                line,
                value,
                SettingEffect::SetsVariable,
                when,
            );
        }
    }

    fn plugins(&mut self) {
        let root = &self.layer.root;
        for (name, plugin) in pairs(root.at(&["plugins"])) {
            if !plugin.at(&["enabled"]).is_false() {
                let when = "starts the plugin's servers, if it has a copy of the plugin";
                self.add_value(
                    "plugins",
                    plugin.line,
                    Untrusted::command(name),
                    SettingEffect::EnablesPlugin,
                    when,
                );
            }
        }
        for (name, marketplace) in pairs(root.at(&["marketplaces"])) {
            let source = Untrusted::command(marketplace.at(&["source"]).text().unwrap_or(name));
            let when = "reads plugins from there, and contacts a git source when it starts";
            let key = format!("marketplaces.{name}");
            self.add_value(
                &key,
                marketplace.line,
                source,
                SettingEffect::AddsMarketplace,
                when,
            );
        }
    }
}
