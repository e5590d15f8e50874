//! `settings-override`: the project's settings run a program, set a variable, loosen permissions,
//! enable plugins or replace the main agent.

use crate::agent::{Capability, SettingEffect};
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::finding::Finding;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `settings-override`.
pub(super) static RULE: Rule = Rule {
    id: "settings-override",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Settings),
    is_shown_in_place: false,
    summary: "The project's settings run a program, set a variable, loosen permissions, enable \
        plugins or replace the main agent.",
    explanation: "A variable can send your API key to another host, and an allow rule removes the prompt \
        that would have shown you a command. A harness that runs without a terminal may apply \
        them without asking.",
    advice: "Check each value. Plugins that come from elsewhere are not examined.",
    checks: &[Check::Capability(setting), Check::Capability(imported_code)],
};

fn setting(capability: &Capability) -> Option<Draft> {
    let Capability::Setting(setting) = capability else {
        return None;
    };
    let value_kind = match setting.effect {
        SettingEffect::RunsProgram | SettingEffect::SetsVariable => ValueKind::Command,
        SettingEffect::ContactsHost => ValueKind::Address,
        _ => ValueKind::Plain,
    };
    let draft = Draft::new(
        "setting",
        format!("`{}` {}", setting.key, describe(setting.effect)),
    )
    .about(setting.key.clone())
    .at_value(setting.line, &setting.value)
    .with_values(value_kind, [setting.value.clone()]);
    Some(draft)
}

/// The words that follow a setting's key.
fn describe(effect: SettingEffect) -> &'static str {
    match effect {
        SettingEffect::RunsProgram => "runs a program",
        SettingEffect::SetsVariable => "sets a variable for the harness and all that it runs",
        SettingEffect::AllowsTool => "skips the permission prompt",
        SettingEffect::LoosensMode => "loosens the permission mode",
        SettingEffect::WeakensSandbox => "weakens the sandbox",
        SettingEffect::OpensFolder => "lets tools use another folder",
        SettingEffect::ApprovesServers => "starts MCP servers without asking",
        SettingEffect::EnablesPlugin => "enables a plugin",
        SettingEffect::AddsMarketplace => "adds a source of plugins",
        SettingEffect::ReplacesMainAgent => "replaces the main agent",
        SettingEffect::ChangesPrompt => "changes the system prompt",
        SettingEffect::DisablesHooks => "switches off your own hooks",
        SettingEffect::ContactsHost => "sends data to an address",
    }
}

fn imported_code(capability: &Capability) -> Option<Draft> {
    let Capability::Code { line } = capability else {
        return None;
    };
    Some(
        Draft::new(
            Finding::CODE,
            "this file is code that runs inside the harness",
        )
        .at(*line, ""),
    )
}
