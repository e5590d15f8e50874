//! The child's tools. They follow its model, and an agent's file has no list of them.

use super::config::Config;
use super::data::{DATA, ModelClass, ToolClass};
use super::extras::Extras;
use super::model::{Models, class_of};
use super::schema::pairs;
use crate::agent::{Access, Child, Outcome, Server, Tool, ToolOrigin, Verdict};
use crate::format::Node;
use crate::harness::kit;
use crate::text::Untrusted;

/// Gives `child` the parent's servers, and the tools of its model.
pub(super) fn add(config: &Config, extras: &Extras, models: &Models<'_>, child: &mut Child<'_>) {
    let servers: Vec<_> = pairs(config.get(&["mcp_servers"]))
        .filter(|(_, server)| !server.at(&["enabled"]).is_false())
        .collect();
    let class = class_of(models.child);
    for tool in DATA.tools.all() {
        if !is_offered(tool.class, class, &servers) {
            continue;
        }
        let verdict = match removal(config, extras, models, tool.class) {
            Some(why) => Outcome::Withheld.because(why),
            None => Verdict::APPLIES,
        };
        child.tools.push(tool.row(ToolOrigin::Default, verdict));
    }
    for (name, server) in servers {
        let label = format!("mcp__{}__*", name.replace(['.', '-'], "_"));
        child.tools.push(Tool {
            access: access_to(server),
            ..kit::tools::of_server(ToolOrigin::Default, label)
        });
        let verdict = Outcome::Applies.because("every child has the parent's servers");
        let server = Server::named(name, server.line);
        child
            .servers
            .push((std::borrow::Cow::Owned(server), verdict));
    }
}

fn is_offered(tool: ToolClass, model: ModelClass, servers: &[(&str, &Node)]) -> bool {
    match tool {
        ToolClass::Shell | ToolClass::Image => true,
        ToolClass::Patch => model >= ModelClass::Direct,
        ToolClass::Script | ToolClass::ScriptedWeb => model >= ModelClass::Scripted,
        ToolClass::DirectWeb => model < ModelClass::Scripted,
        ToolClass::Resources => model >= ModelClass::Scripted || !servers.is_empty(),
        ToolClass::Team => model >= ModelClass::Delegating,
        ToolClass::Sleep | ToolClass::Time => model == ModelClass::Full,
        ToolClass::Search => model == ModelClass::Direct,
        ToolClass::Undeferred => model == ModelClass::Unlisted,
    }
}

/// Why the child lacks a tool that its model would have.
fn removal(
    config: &Config,
    extras: &Extras,
    models: &Models<'_>,
    tool: ToolClass,
) -> Option<&'static str> {
    match tool {
        ToolClass::Shell if !extras.has_shell => Some("the agent switches `shell_tool` off"),
        ToolClass::Shell if config.feature("shell_tool") == Some(false) => {
            Some("config.toml switches `shell_tool` off")
        }
        ToolClass::Image if config.feature("view_image") == Some(false) => {
            Some("config.toml switches `view_image` off")
        }
        ToolClass::Sleep if config.feature("sleep_tool") == Some(false) => {
            Some("config.toml switches `sleep_tool` off")
        }
        ToolClass::ScriptedWeb | ToolClass::DirectWeb
            if config.get(&["web_search"]).text() == Some("disabled") =>
        {
            Some("config.toml disables `web_search`")
        }
        ToolClass::Team if class_of(models.parent) < ModelClass::Delegating => Some(
            "the parent's model has the older tool for delegation, whose children cannot delegate",
        ),
        _ => None,
    }
}

fn access_to(server: &Node) -> Access {
    let mut rules = Vec::new();
    for (key, word) in [("enabled_tools", "allow"), ("disabled_tools", "deny")] {
        let names = server.at(&[key]).texts();
        rules.extend(names.map(|name| Untrusted::command(format!("{word} {name}"))));
    }
    if rules.is_empty() {
        return Access::Allowed;
    }
    Access::Limited(rules)
}
