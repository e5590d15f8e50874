//! The model router, which may pick a Subagent's model by reading its prompt.

use crate::agent::{Call, Definition};
use crate::format::Node;
use crate::harness::mecatl::call::Delegation;
use crate::harness::mecatl::flags;
use crate::harness::mecatl::setup::Mecatl;
use crate::text::joined;

/// Whether the router has a say in this call, in words. `None` if no router is switched on.
///
/// `new_provider` is the provider that the definition switches to, if any.
pub(super) fn describe(
    mecatl: &Mecatl,
    definition: &Definition,
    call: &Call,
    new_provider: Option<&str>,
) -> Option<String> {
    let router = mecatl.config.settings.at(&["models", "router"]);
    let categories = categories(router.at(&["categories"]));
    let is_switched_off = router.at(&["disabled"]).is_true()
        || flags::SUBAGENT_MODEL_ROUTER.boolean(&mecatl.workspace) == Some(false);
    if categories.is_empty() || is_switched_off {
        return None;
    }
    Some(match why_not_routed(definition, call, new_provider) {
        Some(why) => format!("it may not choose the model, because {why}"),
        None => format!(
            "it may choose among {}, depending on the prompt; if none fits, the model above is used",
            joined(&categories)
        ),
    })
}

/// Each category with its model, such as `small (gpt-5-mini)`. They may be a list or a mapping.
fn categories(node: &Node) -> Vec<String> {
    let mut labels = Vec::new();
    for category in node.items() {
        let name = category.at(&["name"]).text().unwrap_or_default();
        labels.push(label(name, category));
    }
    for (name, category) in node.entries() {
        labels.push(label(name, category));
    }
    labels
}

fn label(name: &str, category: &Node) -> String {
    let model = category.at(&["model"]).text().or(category.text());
    format!("{name} ({})", model.unwrap_or("unknown"))
}

fn why_not_routed(
    definition: &Definition,
    call: &Call,
    new_provider: Option<&str>,
) -> Option<&'static str> {
    if Delegation::of(call).is_member() {
        return Some("a team member that has a definition is never routed");
    }
    if call.model.is_some() {
        return Some("the call names a model");
    }
    // Even `model: inherit` keeps the router out.
    if definition.model.is_some() {
        return Some("the definition's `model` pins it");
    }
    if new_provider.is_some() {
        return Some("the definition switches to another provider");
    }
    if definition
        .servers
        .iter()
        .any(|server| server.transport.is_inline())
    {
        return Some("the definition has an inline MCP server");
    }
    None
}
