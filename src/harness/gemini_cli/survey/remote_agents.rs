//! What a project's remote agents run and contact. That happens at start-up, and not when they are called.

use std::path::Path;

use crate::agent::{Capability, Definition, Hook, Server, Transport, Verdict};
use crate::fs::File;
use crate::harness::gemini_cli::remote::{Card, Credential, Remote};
use crate::harness::gemini_cli::{discover, folders, header, parse};
use crate::harness::kit::servers::headers;
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

/// The event, among those that a review knows, on which a credential's command runs.
const START_EVENT: &str = "SessionStart";

/// Records the address and the commands of each remote agent in `.gemini/agents`.
pub(super) fn survey(workspace: &Workspace, surveyor: &mut Surveyor<'_>) {
    // What cannot be listed or read here is reported with the definitions.
    for entry in workspace
        .files
        .entries(&folders::project(workspace, "agents"))
    {
        if discover::skip(&entry).is_none()
            && let Ok(file) = workspace.files.read(&entry)
            && could_be_remote(&file)
        {
            for definition in parse::definitions(&file, None).iter().flatten() {
                add(surveyor, &entry.path, definition);
            }
        }
    }
}

/// Spares most files a second parse. An escape in a quoted key could spell any name.
fn could_be_remote(file: &File) -> bool {
    header::split(file)
        .is_ok_and(|split| split.header.contains("agent_card") || split.header.contains('\\'))
}

fn add(surveyor: &mut Surveyor<'_>, path: &Path, definition: &Definition) {
    let Some(remote) = definition.extras::<Remote>() else {
        return;
    };
    let name = definition.name.raw();
    let mut sent = Vec::new();
    for credential in &remote.credentials {
        match credential {
            Credential::Variable(variable) => {
                sent.push(("Authorization", format!("${{{variable}}}")))
            }
            Credential::Command { command, line } => {
                let hook = Hook::command(START_EVENT, command.raw(), *line, Verdict::APPLIES);
                let when = format!(
                    "runs it for the credential of the remote agent `{name}`, and does not ask again if it changes"
                );
                surveyor.add(path, Capability::Hook(hook), when);
            }
        }
    }

    let Some(address) = remote.address() else {
        return;
    };
    let server = Server {
        name: name.to_owned(),
        line: remote.card_line,
        transport: Transport::Address {
            url: address.clone(),
            headers: headers(sent),
            helper: None,
            expands_variables: false,
        },
    };
    let when = match remote.card {
        Card::At(_) => "fetches this remote agent's card when it starts, and sends it tasks",
        Card::Inline { .. } => "sends this remote agent's tasks there",
    };
    surveyor.add(path, Capability::Server(server), when);
}
