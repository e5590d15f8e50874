//! The packages that OpenCode installs into each of its folders when it starts.

use std::path::Path;

use super::record::Recorder;
use crate::agent::SettingEffect;
use crate::format::Format;
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

/// The package that OpenCode adds to the manifest itself.
const OWN_PACKAGE: &str = "@opencode-ai/plugin";

const DEPENDENCY_KEYS: [&str; 5] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
    "overrides",
];

/// Surveys the `package.json` and the `.npmrc` in one of OpenCode's folders.
pub(super) fn survey(workspace: &Workspace, folder: &Path, surveyor: &mut Surveyor<'_>) {
    manifest(&mut Recorder {
        workspace,
        path: &folder.join("package.json"),
        surveyor,
    });
    registries(&mut Recorder {
        workspace,
        path: &folder.join(".npmrc"),
        surveyor,
    });
}

fn manifest(recorder: &mut Recorder<'_, '_>) {
    let Some(root) = recorder.surveyor.settings(recorder.path, Format::Json) else {
        return;
    };
    for key in DEPENDENCY_KEYS {
        for (name, version) in root.at(&[key]).entries() {
            let written = version.text().unwrap_or("*");
            // Any other way of writing it may name another package or host.
            let is_plain_version = !written.contains([':', '/']);
            if name != OWN_PACKAGE || !is_plain_version {
                recorder.setting(
                    (key, version.line),
                    SettingEffect::FetchesPackage,
                    format!("{name}@{written}"),
                    "installs it without asking when it starts, and runs no install script",
                );
            }
        }
    }
}

fn registries(recorder: &mut Recorder<'_, '_>) {
    recorder.surveyor.prompt_text(recorder.path);
    let Some(file) = recorder.workspace.files.text(recorder.path) else {
        return;
    };
    for (line, text) in (1..).zip(file.raw().lines()) {
        let Some((key, value)) = text.split_once('=') else {
            continue;
        };
        let key = key.trim().trim_matches(['"', '\'']);
        if !key.starts_with(['#', ';']) && (key.ends_with("registry") || key.ends_with("proxy")) {
            let when = "fetches packages from there without asking when it starts";
            recorder.setting((key, line), SettingEffect::ContactsHost, value.trim(), when);
        }
    }
}
