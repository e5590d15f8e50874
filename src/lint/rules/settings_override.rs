//! `settings-override`: the project's settings run a program, set a variable, loosen permissions,
//! enable plugins or replace the main agent.

use crate::agent::{Capability, Setting, SettingEffect};
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::grades::{self, Grade};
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
        them without asking. Allow rules and variables are graded by what they allow: a rule \
                  for any program or any host is high, and one that only reads is low.",
    advice: "Check each value. Plugins that come from elsewhere are not examined.",
    checks: &[Check::Capability(setting), Check::Capability(local_program)],
};

fn setting(capability: &Capability) -> Option<Draft> {
    let Capability::Setting(setting) = capability else {
        return None;
    };
    let Setting {
        key,
        line,
        effect,
        value,
    } = setting;
    let (section, value_kind) = match effect {
        SettingEffect::RunsProgram => (Section::Opening, ValueKind::Command),
        SettingEffect::RunsProgramLater => (Section::Commands, ValueKind::Command),
        SettingEffect::ImportsModule => (Section::Opening, ValueKind::Module),
        SettingEffect::SetsVariable => (Section::Settings, ValueKind::Command),
        SettingEffect::ContactsHost => (Section::Hosts, ValueKind::Plain),
        SettingEffect::AllowsTool => (Section::Allowed, ValueKind::Plain),
        _ => (Section::Settings, ValueKind::Plain),
    };
    let grade = match effect {
        SettingEffect::AllowsTool => Some(grades::of_allow_rule(value.raw())),
        SettingEffect::SetsVariable => Some(grades::of_variable(value.raw())),
        _ => None,
    };
    let message = format!("`{key}` {}", describe(*effect));
    let draft = match grade {
        Some(Grade { severity, reason }) => Draft::new("setting", format!("{message} ({reason})"))
            .severity(severity)
            .listed_as(section, reason),
        None if section == Section::Settings => {
            Draft::new("setting", message).listed_as(section, describe(*effect))
        }
        None => Draft::new("setting", message).listed_as(section, key.clone()),
    };
    Some(
        draft
            .about(key.clone())
            .at_value(*line, value)
            .with_values(value_kind, [value.clone()]),
    )
}

/// The words that follow a setting's key.
fn describe(effect: SettingEffect) -> &'static str {
    match effect {
        SettingEffect::RunsProgram | SettingEffect::RunsProgramLater => "runs a program",
        SettingEffect::ImportsModule => "imports code that runs inside the harness",
        SettingEffect::FetchesPackage => "fetches a package of code",
        SettingEffect::DisclosesData => "sends a private variable or file to the model",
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

fn local_program(capability: &Capability) -> Option<Draft> {
    let Capability::LocalProgram(command) = capability else {
        return None;
    };
    let draft = Draft::new(
        "local-program",
        "this file runs in place of the installed program of that name",
    )
    .with_values(ValueKind::Command, [command.clone()])
    .listed_as(Section::Commands, "replaces an installed program");
    Some(draft)
}
