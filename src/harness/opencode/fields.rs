//! Makes a definition of an agent's fields, wherever they were written.

use std::sync::Arc;

use super::data::DATA;
use super::extras::OwnFields;
use super::permissions::{Permissions, key_of_switch};
use super::rules::{Action, Origin};
use super::visibility::{Mode, Visibility};
use crate::agent::{Body, Definition, Effect, Key, Remark, RemarkKind, Role};
use crate::format::Node;
use crate::text::{Untrusted, loose_key};

/// One agent as it is written. Its fields have passed the check of their types.
pub(super) struct Written<'a> {
    pub name: &'a str,
    pub fields: &'a Node,
    pub keys: Vec<Key>,
    /// Its prompt, if it gives one.
    pub prompt: Option<Body>,
    /// The mode that its place gives it, whatever its fields say.
    pub forced_mode: Option<Mode>,
    /// Whether JavaScript makes its fields.
    pub is_computed: bool,
}

/// The definition of one agent, before it is merged with any other of its name.
pub(super) fn definition(written: Written<'_>) -> Definition {
    let fields = written.fields;
    let description = fields.at(&["description"]).text();
    let steps = fields.get("steps").or(fields.get("maxSteps"));
    let mode = fields.at(&["mode"]).text();
    let own = OwnFields {
        permissions: Permissions::of_owner(fields),
        visibility: Visibility {
            mode: written
                .forced_mode
                .or(mode.and_then(|mode| mode.parse().ok())),
            is_hidden: fields.get("hidden").map(Node::is_true),
            is_disabled: fields.get("disable").map(Node::is_true),
        },
        sets_description: description.is_some(),
        sets_prompt: written.prompt.is_some(),
        is_computed: written.is_computed,
    };

    let mut definition = Definition {
        name: Untrusted::prose(written.name),
        description: Untrusted::prose(description.unwrap_or_default()),
        body: written
            .prompt
            .unwrap_or_else(|| Body::decoded(String::new(), None)),
        keys: written.keys.into(),
        model: fields.at(&["model"]).text().map(str::to_owned),
        max_turns: steps.and_then(Node::number).map(|steps| steps as u64),
        ..Definition::default()
    };
    mark_keys(&mut definition, fields);
    mark_misspelt_denials(&mut definition, fields);
    if written.forced_mode.is_some() {
        let why = "every agent in this place is a main agent";
        definition.mark_named("mode", Effect::Ignored(why.into()));
    }
    let tools = fields.at(&["tools"]);
    definition.remarks.extend(plural_permissions(fields));
    definition.remarks.extend(undone_switch(tools));
    definition
        .remarks
        .extend(list_of_wishes(tools, &own.permissions));
    definition.extras = Some(Arc::new(own));
    definition
}

fn mark_keys(definition: &mut Definition, fields: &Node) {
    for key in definition.keys.iter_mut() {
        let name = &*key.name;
        if name == "maxSteps" && fields.get("steps").is_some() {
            key.role = None;
            key.effect = Effect::Ignored("`steps` is used instead".into());
        } else if name == "permissions" || DATA.provider_options.contains(&name) {
            let why = "OpenCode passes it on to the provider's library, which may use or refuse it";
            key.effect = Effect::Unknown(why.into());
        }
    }
}

/// Gives the role of denied tools to a key that denies `Bash` for `bash`, so that a finding and a repair can point at it.
fn mark_misspelt_denials(definition: &mut Definition, fields: &Node) {
    for key in definition
        .keys
        .iter_mut()
        .filter(|key| key.role == Some(Role::Permissions))
    {
        let mut denied = fields.at(&[&key.name]).entries();
        denied.retain(|(_, value)| value.is_false() || value.text() == Some("deny"));
        if denied.iter().any(|(name, _)| is_misspelt(name)) {
            key.role = Some(Role::DeniedTools);
            definition.denied_tools = denied.iter().map(|(name, _)| (*name).to_owned()).collect();
            return;
        }
    }
}

fn is_misspelt(name: &str) -> bool {
    DATA.tools.get(name).is_none() && DATA.tools.get(&loose_key(name)).is_some()
}

fn plural_permissions(fields: &Node) -> Option<Remark> {
    let line = fields.get("permissions")?.line;
    let remark = RemarkKind::Widens
        .at(line, "permissions", "`permissions` looks like a limit")
        .consequence("reads only `permission`, so none of these rules applies")
        .fix("write `permission`");
    Some(remark)
}

/// For `edit: false` with a later `write: true`, which is the same switch.
fn undone_switch(tools: &Node) -> Option<Remark> {
    let mut switches = tools.entries();
    switches.retain(|(name, _)| key_of_switch(name) == "edit");
    let (last, _) = switches.last().filter(|(_, switch)| switch.is_true())?;
    let (name, denial) = switches.iter().find(|(_, switch)| switch.is_false())?;
    let cause = format!("`{name}: false` is undone by the later `{last}: true`");
    let remark = RemarkKind::Widens
        .at(denial.line, (*name).to_owned(), cause)
        .consequence("has one switch for `write`, `edit` and `patch`, and the last of them sets it")
        .fix("give them the same value");
    Some(remark)
}

/// For a `tools` that only switches tools on, and so reads as the list of all that the child gets.
fn list_of_wishes(tools: &Node, permissions: &Permissions) -> Option<Remark> {
    let denies_the_rest = permissions
        .rules(Origin::Agent)
        .any(|rule| rule.key == "*" && rule.action != Action::Allow);
    let only_switches_on = tools.children().all(Node::is_true) && tools.get("*").is_none();
    if tools.pairs().is_empty() || !only_switches_on || denies_the_rest {
        return None;
    }
    let cause = "`tools` looks like a list of the only tools allowed";
    let remark = RemarkKind::Widens
        .at(tools.line, "tools", cause)
        .consequence("also gives the child every default tool that is not listed")
        .fix("make `\"*\": false` the first entry");
    Some(remark)
}
