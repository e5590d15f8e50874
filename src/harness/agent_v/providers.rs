//! Model providers: how a model on one is written, and which of them Agent V can use.

use std::fmt;
use std::net::IpAddr;

use super::data::DATA;
use crate::format::Node;
use crate::text::js_trim;

const MAX_SLUG_BYTES: usize = 40;

/// A model on a provider. It prints as `provider:id`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Model {
    pub provider: String,
    pub id: String,
}

impl Model {
    pub(super) fn new(provider: &str, id: &str) -> Self {
        Self {
            provider: provider.to_owned(),
            id: id.to_owned(),
        }
    }

    /// Reads `provider:id` or `custom:slug:id`.
    ///
    /// An id may hold colons itself. `ollama:gpt-oss:120b` is `gpt-oss:120b` on `ollama`, while
    /// `gpt-oss:120b` alone gives `None`, because `gpt-oss` is no provider.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (provider, rest) = text.split_once(':')?;
        if provider == "custom"
            && let Some((slug, id)) = rest.split_once(':')
            && is_slug(slug)
            && !js_trim(id).is_empty()
        {
            return Some(Self::new(&format!("custom:{slug}"), js_trim(id)));
        }
        Self::on_known_provider(provider, js_trim(rest))
    }

    /// Reads the `{"provider": ..., "model": ...}` of a setting.
    pub(super) fn from_setting(node: &Node) -> Option<Self> {
        let provider = node.at(&["provider"]).text()?;
        let id = node.at(&["model"]).text()?;
        Self::on_known_provider(provider, id)
    }

    fn on_known_provider(provider: &str, id: &str) -> Option<Self> {
        if !is_provider(provider) || id.is_empty() {
            return None;
        }
        Some(Self::new(provider, id))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.provider, self.id)
    }
}

/// Whether Agent V accepts `name` as a provider.
pub(super) fn is_provider(name: &str) -> bool {
    DATA.models.contains_key(name) || is_custom_provider(name)
}

/// Whether `name` is of the form `custom:slug`.
pub(super) fn is_custom_provider(name: &str) -> bool {
    name.strip_prefix("custom:").is_some_and(is_slug)
}

fn is_slug(slug: &str) -> bool {
    let has_only_slug_bytes = slug
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    has_only_slug_bytes && (1..=MAX_SLUG_BYTES).contains(&slug.len())
}

/// `custom` for `custom:slug`. Any other provider is its own kind.
fn kind_of(provider: &str) -> &str {
    provider.split_once(':').map_or(provider, |(kind, _)| kind)
}

/// The ids that Agent V's source lists for a provider, in order.
pub(super) fn listed_models(provider: &str) -> &'static [&'static str] {
    match DATA.models.get(kind_of(provider)) {
        Some(ids) => ids,
        None => &[],
    }
}

/// What decides whether a provider is usable: a saved key, or an address that needs none.
pub(super) struct Providers {
    /// The providers that the user says have a key. muster never opens Agent V's secrets file.
    pub with_saved_key: Vec<String>,
    endpoints: Vec<Endpoint>,
}

/// A provider whose address is a setting.
struct Endpoint {
    provider: String,
    needs_key: bool,
}

impl Providers {
    /// Reads the addresses from the root of the settings.
    pub(super) fn new(settings: &Node, with_saved_key: Vec<String>) -> Self {
        let mut endpoints = vec![
            Endpoint {
                provider: "ollama".to_owned(),
                needs_key: is_ollama_cloud(&host_or_default(settings.at(&["ollamaBaseUrl"]))),
            },
            custom_endpoint("custom", settings.at(&["customOpenAiBaseUrl"])),
        ];
        for custom in settings.at(&["customProviders"]).items() {
            if let Some(id) = custom.at(&["id"]).text() {
                endpoints.push(custom_endpoint(id, custom.at(&["baseUrl"])));
            }
        }
        Self {
            with_saved_key,
            endpoints,
        }
    }

    /// Whether Agent V can run a model on this provider.
    pub(super) fn is_usable(&self, provider: &str) -> bool {
        if self.with_saved_key.iter().any(|saved| saved == provider) {
            return true;
        }
        // A `custom:slug` that the settings do not list uses the address of plain `custom`.
        let endpoint = self.endpoint(provider).or(self.endpoint(kind_of(provider)));
        endpoint.is_some_and(|endpoint| !endpoint.needs_key)
    }

    fn endpoint(&self, provider: &str) -> Option<&Endpoint> {
        let mut endpoints = self.endpoints.iter();
        endpoints.find(|endpoint| endpoint.provider == provider)
    }
}

fn custom_endpoint(provider: &str, url: &Node) -> Endpoint {
    Endpoint {
        provider: provider.to_owned(),
        needs_key: !is_private(&host_or_default(url)),
    }
}

/// The host of a URL, in lower case and without the brackets of an IPv6 address.
pub(super) fn host_of(url: &Node) -> Option<String> {
    let uri: http::Uri = js_trim(url.text()?).parse().ok()?;
    Some(uri.host()?.trim_matches(['[', ']']).to_lowercase())
}

/// Every default address is on the local machine.
fn host_or_default(url: &Node) -> String {
    host_of(url).unwrap_or_else(|| "localhost".to_owned())
}

fn is_ollama_cloud(host: &str) -> bool {
    host == "ollama.com" || host.ends_with(".ollama.com")
}

/// Whether a host is on the local machine or network, by its spelling alone.
fn is_private(host: &str) -> bool {
    match host.parse() {
        Ok(IpAddr::V4(ip)) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Ok(IpAddr::V6(ip)) => ip.is_loopback(),
        Err(_) => host == "localhost" || host.ends_with(".localhost") || host.ends_with(".local"),
    }
}

#[cfg(test)]
mod tests {
    use super::Model;

    #[test]
    fn a_model_is_split_after_its_provider() {
        for (text, expected) in [
            (
                "ollama:gpt-oss:120b",
                Some(Model::new("ollama", "gpt-oss:120b")),
            ),
            ("custom:lab: big", Some(Model::new("custom:lab", "big"))),
            ("custom:Lab:big", Some(Model::new("custom", "Lab:big"))),
            ("gpt-oss:120b", None),
            ("OpenAI:gpt-5.6", None),
            ("openai: ", None),
        ] {
            assert_eq!(Model::parse(text), expected, "{text}");
        }
    }
}
