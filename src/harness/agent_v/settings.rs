//! The few keys of Agent V's settings that shape an instance. Its secrets file is never opened.

use std::net::IpAddr;
use std::path::PathBuf;

use super::TABLE;
use crate::format::{self, Node};
use crate::workspace::Workspace;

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
        let is_slug = |slug: &str| {
            (1..=40).contains(&slug.len())
                && slug
                    .bytes()
                    .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-')
        };
        let (provider, id) = text.split_once(':').filter(|(provider, id)| {
            TABLE.map("models").contains_key(provider) && !id.is_empty()
        })?;
        Some(
            match id
                .split_once(':')
                .filter(|(slug, id)| provider == "custom" && is_slug(slug) && !id.is_empty())
            {
                Some((slug, id)) => Self::new(&format!("custom:{slug}"), id),
                None => Self::new(provider, id),
            },
        )
    }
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
    pub switches_mode: bool,
    pub has_index: bool,
    /// Each provider that may run without a key, and whether its address lets it.
    keyless: Vec<(String, bool)>,
}

pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.environment.app_data()?.join("vyotiq"))
}

pub fn user_file(workspace: &Workspace, name: &str) -> Node {
    let file = folder(workspace).and_then(|folder| workspace.files.text(&folder.join(name)));
    file.and_then(|file| format::json::parse(file.raw()).ok())
        .unwrap_or_else(|| Node::null().clone())
}

impl Settings {
    pub fn load(workspace: &Workspace) -> Self {
        let root = user_file(workspace, "settings.json");
        let provider = |node: &Node| {
            let known =
                |name: &&str| TABLE.map("models").contains_key(name) || name.starts_with("custom:");
            node.at(&["provider"])
                .text()
                .filter(known)
                .map(str::to_owned)
        };
        let id = |node: &Node| {
            node.at(&["model"])
                .text()
                .filter(|id| !id.is_empty())
                .map(str::to_owned)
        };
        let model = |key| {
            Some(Model {
                provider: provider(root.at(&[key]))?,
                id: id(root.at(&[key]))?,
            })
        };
        let servers = root
            .at(&["mcpServers"])
            .items()
            .iter()
            .filter(|server| !server.at(&["enabled"]).is_false());
        let customs = root.at(&["customProviders"]).items().iter();
        let customs = customs.filter_map(|custom| {
            Some((
                custom.at(&["id"]).scalar()?,
                is_private(&host(custom.at(&["baseUrl"]))),
            ))
        });
        let ollama = host(root.at(&["ollamaBaseUrl"]));
        let built_in = [
            (
                "ollama".to_owned(),
                ollama != "ollama.com" && !ollama.ends_with(".ollama.com"),
            ),
            (
                "custom".to_owned(),
                is_private(&host(root.at(&["customOpenAiBaseUrl"]))),
            ),
        ];
        Self {
            task: Model {
                provider: provider(&root).unwrap_or("ollama".to_owned()),
                id: id(&root).unwrap_or("qwen2.5".to_owned()),
            },
            helper: model("helperModel"),
            utility: model("utilityModel"),
            servers: servers
                .filter_map(|server| server.at(&["id"]).scalar())
                .filter(|id| !id.contains("__"))
                .collect(),
            switches_mode: !(root.at(&["autoModeSwitch"]).is_false()
                && root.at(&["settingsVersion"]).number() >= Some(5.0)),
            has_index: !root.at(&["codeIndex", "enabled"]).is_false(),
            keyless: customs.chain(built_in).collect(),
        }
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

/// The host of an address. A missing or broken one means the default, which is on loopback.
fn host(url: &Node) -> String {
    let uri = url.text().and_then(|url| url.parse::<http::Uri>().ok());
    uri.as_ref()
        .and_then(http::Uri::host)
        .unwrap_or("localhost")
        .trim_matches(['[', ']'])
        .to_lowercase()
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
