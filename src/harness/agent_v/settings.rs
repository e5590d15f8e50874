//! The few keys of Agent V's settings that shape an instance. Its secrets file is never opened.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use super::TABLE;
use crate::agent::{ConfigEffect, ConfigProblem};
use crate::format::{Format, Node, Value};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, js_trim};
use crate::workspace::Workspace;

const DEFAULTS_USED: &str = "Agent V ignores the whole file and uses its default settings";

#[derive(Clone, PartialEq, Eq)]
pub struct Model {
    pub provider: String,
    pub id: String,
}

impl Model {
    pub fn new(provider: &str, id: &str) -> Self {
        Self {
            provider: provider.to_owned(),
            id: id.to_owned(),
        }
    }

    /// `provider:id` or `custom:slug:id`.
    pub fn parse(text: &str) -> Option<Self> {
        let (provider, rest) = text.split_once(':')?;
        if provider == "custom"
            && let Some((slug, id)) = rest.split_once(':')
            && is_slug(slug)
            && !js_trim(id).is_empty()
        {
            return Some(Self::new(&format!("custom:{slug}"), js_trim(id)));
        }
        let id = js_trim(rest);
        (is_provider(provider) && !id.is_empty()).then(|| Self::new(provider, id))
    }
}

fn is_slug(slug: &str) -> bool {
    (1..=40).contains(&slug.len())
        && slug
            .bytes()
            .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-')
}

fn is_custom_provider(name: &str) -> bool {
    name.strip_prefix("custom:").is_some_and(is_slug)
}

fn is_provider(name: &str) -> bool {
    TABLE.map("models").contains_key(name) || is_custom_provider(name)
}

impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.provider, self.id)
    }
}

pub struct Settings {
    pub task: Model,
    pub helper: Option<Model>,
    pub utility: Option<Model>,
    pub servers: Vec<String>,
    /// The entries of `servers` as settings have them.
    server_entries: Vec<Node>,
    pub switches_mode: bool,
    pub has_index: bool,
    /// Each provider that may run without a key, and whether its address lets it.
    keyless: Vec<(String, bool)>,
}

pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.environment.app_data()?.join("vyotiq"))
}

/// A field that muster uses, and what Agent V accepts in it.
struct Field {
    key: &'static str,
    shape: &'static str,
    is_valid: fn(&Node) -> bool,
}

const MODEL_SHAPE: &str = "null, or an object with a known `provider` and a `model`";
const FIELDS: &[Field] = &[
    Field {
        key: "provider",
        shape: "the id of a provider that Agent V knows",
        is_valid: |node| node.text().is_some_and(is_provider),
    },
    Field {
        key: "model",
        shape: "a model id",
        is_valid: is_filled,
    },
    Field {
        key: "helperModel",
        shape: MODEL_SHAPE,
        is_valid: is_model_or_null,
    },
    Field {
        key: "utilityModel",
        shape: MODEL_SHAPE,
        is_valid: is_model_or_null,
    },
    Field {
        key: "ollamaBaseUrl",
        shape: "a URL",
        is_valid: is_url,
    },
    Field {
        key: "customOpenAiBaseUrl",
        shape: "a URL",
        is_valid: is_url,
    },
    Field {
        key: "customProviders",
        shape: "a list of objects, each with an `id` such as `custom:lab` and a `baseUrl`",
        is_valid: |node| node.is_list() && node.items().iter().all(is_custom_entry),
    },
    Field {
        key: "mcpServers",
        shape: "a list of objects, each with an `id` free of `__`, and with `enabled` as true or false and tool names in lists",
        is_valid: |node| node.is_list() && node.items().iter().all(is_server_entry),
    },
    Field {
        key: "autoModeSwitch",
        shape: "true or false",
        is_valid: is_boolean,
    },
    Field {
        key: "settingsVersion",
        shape: "a number",
        is_valid: |node| node.number().is_some(),
    },
    Field {
        key: "codeIndex",
        shape: "an object whose `enabled` is true or false",
        is_valid: |node| node.is_map() && node.get("enabled").is_none_or(is_boolean),
    },
];

fn is_filled(node: &Node) -> bool {
    node.text().is_some_and(|text| !text.is_empty())
}

fn is_boolean(node: &Node) -> bool {
    node.is_true() || node.is_false()
}

fn is_url(node: &Node) -> bool {
    url_host(node).is_some()
}

fn is_model_or_null(node: &Node) -> bool {
    node.is_null() || model_of(node).is_some()
}

fn is_custom_entry(node: &Node) -> bool {
    node.at(&["id"]).text().is_some_and(is_custom_provider) && is_url(node.at(&["baseUrl"]))
}

fn is_server_entry(node: &Node) -> bool {
    let id = node.at(&["id"]).text().unwrap_or_default();
    !id.is_empty()
        && !id.contains("__")
        && node.get("enabled").is_none_or(is_boolean)
        && node.get("allowedTools").is_none_or(Node::is_list)
        && node.get("deniedTools").is_none_or(Node::is_list)
}

fn model_of(node: &Node) -> Option<Model> {
    let provider = node.at(&["provider"]).text()?;
    let id = node.at(&["model"]).text()?;
    (is_provider(provider) && !id.is_empty()).then(|| Model::new(provider, id))
}

/// The settings at `path` without their invalid fields, each of which is recorded as a problem.
fn read_valid(path: &Path, reader: &mut ConfigReader) -> Option<Node> {
    let mut root = reader.read(path, Format::Json, &OnError::drops_file(DEFAULTS_USED))?;
    if !root.is_map() {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(root.line)),
            effect: ConfigEffect::DropsFile,
            cause: format!("the file holds {} in place of an object", root.shape()).into(),
            consequence: DEFAULTS_USED.into(),
            fix: "write the settings as one JSON object".into(),
        });
        return None;
    }
    for Field {
        key,
        shape,
        is_valid,
    } in FIELDS
    {
        let Some(node) = root.get(key).filter(|node| !is_valid(node)) else {
            continue;
        };
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(node.line)),
            effect: ConfigEffect::DropsValue,
            cause: format!("`{key}` is not {shape}").into(),
            consequence: format!("Agent V uses the default for `{key}`").into(),
            fix: "correct it or remove it".into(),
        });
        if let Value::Map(pairs) = &mut root.value {
            pairs.retain(|(name, _)| name.text() != Some(key));
        }
    }
    Some(root)
}

/// Each provider that may run without a key, and whether its address lets it.
fn keyless(root: &Node) -> Vec<(String, bool)> {
    let mut providers = Vec::new();
    for custom in root.at(&["customProviders"]).items() {
        if let Some(id) = custom.at(&["id"]).scalar() {
            providers.push((id, is_private(&host(custom.at(&["baseUrl"])))));
        }
    }
    let ollama = host(root.at(&["ollamaBaseUrl"]));
    let is_cloud = ollama == "ollama.com" || ollama.ends_with(".ollama.com");
    providers.push(("ollama".to_owned(), !is_cloud));
    let custom = host(root.at(&["customOpenAiBaseUrl"]));
    providers.push(("custom".to_owned(), is_private(&custom)));
    providers
}

impl Settings {
    /// The user's settings, with the default for whatever is missing or invalid.
    pub fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Self {
        let root = folder(workspace)
            .and_then(|folder| read_valid(&folder.join("settings.json"), reader))
            .unwrap_or_default();
        let mut server_entries = root.at(&["mcpServers"]).items().to_vec();
        server_entries.retain(|server| !server.at(&["enabled"]).is_false());
        Self {
            task: Model::new(
                root.at(&["provider"]).text().unwrap_or("ollama"),
                root.at(&["model"]).text().unwrap_or("qwen2.5"),
            ),
            helper: model_of(root.at(&["helperModel"])),
            utility: model_of(root.at(&["utilityModel"])),
            servers: server_entries
                .iter()
                .filter_map(|server| server.at(&["id"]).scalar())
                .collect(),
            server_entries,
            switches_mode: !(root.at(&["autoModeSwitch"]).is_false()
                && root.at(&["settingsVersion"]).number() >= Some(5.0)),
            has_index: !root.at(&["codeIndex", "enabled"]).is_false(),
            keyless: keyless(&root),
        }
    }

    /// Whether a server's own lists rule out one of its tools. An empty `allowedTools` sets no limit.
    pub fn bars(&self, server: &str, tool: &str) -> bool {
        let mut entries = self.server_entries.iter();
        let Some(entry) = entries.find(|entry| entry.at(&["id"]).text() == Some(server)) else {
            return false;
        };
        let allowed = entry.at(&["allowedTools"]);
        entry.at(&["deniedTools"]).texts().any(|name| name == tool)
            || (!allowed.items().is_empty() && !allowed.texts().any(|name| name == tool))
    }

    pub fn needs_no_key(&self, provider: &str) -> bool {
        let lookup = |name: &str| {
            self.keyless
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, keyless)| *keyless)
        };
        lookup(provider)
            .or_else(|| lookup(provider.split(':').next()?))
            .unwrap_or(false)
    }
}

fn url_host(url: &Node) -> Option<String> {
    let uri: http::Uri = js_trim(url.text()?).parse().ok()?;
    Some(uri.host()?.trim_matches(['[', ']']).to_lowercase())
}

/// The host of an address. A missing one means the default, which is on loopback.
fn host(url: &Node) -> String {
    url_host(url).unwrap_or_else(|| "localhost".to_owned())
}

fn is_private(host: &str) -> bool {
    match host.parse() {
        Ok(IpAddr::V4(ip)) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Ok(IpAddr::V6(ip)) => ip.is_loopback(),
        Err(_) => host == "localhost" || host.ends_with(".localhost") || host.ends_with(".local"),
    }
}
