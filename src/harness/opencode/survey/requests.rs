//! The settings that decide where requests go, and what is fetched.

use super::programs;
use super::record::Recorder;
use crate::agent::SettingEffect;
use crate::base::limits;
use crate::format::Node;
use crate::text::listed;

/// Records the code and the addresses of providers.
pub(super) fn providers(root: &Node, recorder: &mut Recorder<'_, '_>) {
    for (name, provider) in root.at(&["provider"]).entries() {
        let key = format!("provider.{name}");
        let mut owners = vec![(key.clone(), provider)];
        for (model, entry) in provider.at(&["models"]).entries() {
            owners.push((
                format!("{key}.models.{model}.provider"),
                entry.at(&["provider"]),
            ));
        }
        let mut addresses = Vec::new();
        for (key, owner) in owners {
            let when = "imports it without asking when a model of this provider is used";
            let (package, package_key) = (owner.at(&["npm"]), format!("{key}.npm"));
            if package.text().is_some_and(|name| name.starts_with("file:")) {
                programs::module(&package_key, package, when, recorder);
            } else {
                recorder.text(&package_key, package, SettingEffect::FetchesPackage, when);
            }
            addresses.push((format!("{key}.api"), owner.at(&["api"])));
        }
        for option in ["baseURL", "enterpriseUrl", "endpoint"] {
            addresses.push((
                format!("{key}.options.{option}"),
                provider.at(&["options", option]),
            ));
        }
        let sent = what_is_sent(provider, recorder);
        for (key, address) in addresses {
            if let Some(url) = address.text() {
                let value = format!("{url}{sent}");
                let when = "sends this provider's requests there, with your key for it";
                recorder.setting(
                    (&key, address.line),
                    SettingEffect::ContactsHost,
                    value,
                    when,
                );
            }
        }
    }
}

/// The variables and files from which a provider takes its key and headers, in words that follow an address.
fn what_is_sent(provider: &Node, recorder: &Recorder<'_, '_>) -> String {
    let variables = provider.at(&["env"]).texts();
    let mut sent: Vec<String> = variables.map(|name| format!("${name}")).collect();
    for (_, placeholder) in recorder.private_placeholders(provider) {
        sent.push(placeholder.to_owned());
    }
    if sent.is_empty() {
        return String::new();
    }
    format!(" with {}", listed(sent, limits::LIST_ITEMS))
}

/// Records the repositories that are cloned and the folders that are opened as references.
pub(super) fn references(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let expander = recorder.expander();
    for section in ["references", "reference"] {
        for (name, entry) in root.at(&[section]).entries() {
            let key = format!("{section}.{name}");
            let target = entry
                .get("repository")
                .or(entry.get("path"))
                .unwrap_or(entry);
            let written = target.text().unwrap_or_default();
            let is_folder = match entry.get("repository") {
                Some(_) => false,
                None => entry.is_map() || written.starts_with(['.', '/', '~']),
            };
            if !is_folder {
                let when = "clones this repository without asking";
                recorder.text(&key, target, SettingEffect::ContactsHost, when);
            } else if written.starts_with('~')
                || !expander.is_in_project(&expander.path_of(written))
            {
                let when = "lets agents use this folder without asking";
                recorder.text(&key, target, SettingEffect::OpensFolder, when);
            }
        }
    }
}
