//! The few of the user's settings that shape an instance.

use super::providers::{Model, Providers};
use super::settings_schema;
use crate::format::Node;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::flags::HAS_KEY;
use crate::workspace::{Location, Workspace};

const FILE: Location = Location::AppData("vyotiq/settings.json");
const DEFAULT_PROVIDER: &str = "ollama";
const DEFAULT_MODEL: &str = "qwen2.5";
/// In a file with a lower `settingsVersion`, `autoModeSwitch: false` does not count.
const FIRST_VERSION_WITH_MODE_SWITCH: f64 = 5.0;

/// The user's settings, with the default for whatever is missing or invalid.
pub(super) struct Settings {
    /// The model that a new task starts on.
    pub default_model: Model,
    /// The model of an instance that names none.
    pub helper_model: Option<Model>,
    /// The model that `fast` stands for in a call.
    pub utility_model: Option<Model>,
    pub providers: Providers,
    /// The MCP servers that are enabled.
    pub servers: Vec<McpServer>,
    /// Whether an instance may change its own mode.
    pub auto_mode_switch: bool,
    pub has_code_index: bool,
}

/// An MCP server. How it is reached is left out, because that can hold secrets.
pub(super) struct McpServer {
    pub id: String,
    /// `None` sets no limit.
    allowed_tools: Option<Vec<String>>,
    denied_tools: Vec<String>,
}

impl Settings {
    /// Reads the settings file. Whatever is wrong with it is recorded in `reader`.
    pub(super) fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Self {
        let root = FILE
            .resolve(workspace)
            .and_then(|path| settings_schema::read_valid(&path, reader))
            .unwrap_or_default();
        let with_saved_key = HAS_KEY.texts(workspace).map(str::to_owned).collect();
        Self {
            default_model: Model::new(
                root.at(&["provider"]).text().unwrap_or(DEFAULT_PROVIDER),
                root.at(&["model"]).text().unwrap_or(DEFAULT_MODEL),
            ),
            helper_model: Model::from_setting(root.at(&["helperModel"])),
            utility_model: Model::from_setting(root.at(&["utilityModel"])),
            providers: Providers::new(&root, with_saved_key),
            servers: enabled_servers(&root),
            auto_mode_switch: !is_mode_switch_off(&root),
            has_code_index: !root.at(&["codeIndex", "enabled"]).is_false(),
        }
    }

    /// The enabled server with exactly this id.
    pub(super) fn server(&self, id: &str) -> Option<&McpServer> {
        self.servers.iter().find(|server| server.id == id)
    }

    /// The ids of the enabled servers.
    pub(super) fn server_ids(&self) -> Vec<String> {
        let servers = self.servers.iter();
        servers.map(|server| server.id.clone()).collect()
    }
}

impl McpServer {
    /// Whether the server's own `allowedTools` and `deniedTools` let one of its tools be called.
    pub(super) fn allows(&self, tool: &str) -> bool {
        if self.denied_tools.iter().any(|denied| denied == tool) {
            return false;
        }
        match &self.allowed_tools {
            Some(allowed_tools) => allowed_tools.iter().any(|allowed| allowed == tool),
            None => true,
        }
    }
}

fn is_mode_switch_off(root: &Node) -> bool {
    let version = root.at(&["settingsVersion"]).number().unwrap_or(0.0);
    root.at(&["autoModeSwitch"]).is_false() && version >= FIRST_VERSION_WITH_MODE_SWITCH
}

fn enabled_servers(root: &Node) -> Vec<McpServer> {
    let mut servers = Vec::new();
    for entry in root.at(&["mcpServers"]).items() {
        let Some(id) = entry.at(&["id"]).text() else {
            continue;
        };
        if entry.at(&["enabled"]).is_false() {
            continue;
        }
        let allowed = entry.at(&["allowedTools"]);
        // An empty list sets no limit, just as a missing one does.
        let allowed_tools = match allowed.items() {
            [] => None,
            _ => Some(owned_texts(allowed)),
        };
        servers.push(McpServer {
            id: id.to_owned(),
            allowed_tools,
            denied_tools: owned_texts(entry.at(&["deniedTools"])),
        });
    }
    servers
}

fn owned_texts(list: &Node) -> Vec<String> {
    list.texts().map(str::to_owned).collect()
}
