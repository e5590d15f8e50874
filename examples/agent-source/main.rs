//! Serves a folder of definitions on loopback, as Mecatl's remote agent source.
//!
//! `cargo run --example agent-source -- DIR [PORT]`
//!
//! The folder is read again for each call, through muster's library, so secrets are served masked.

mod service;

use std::ffi::OsString;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use muster::agent::{Agent, Transport};
use muster::base::environment::Environment;
use muster::catalog::Catalog;
use muster::fs::Disk;
use muster::harness::Harness;
use muster::text::Untrusted;
use muster::workspace::{Flags, Workspace};
use service::{AgentDef, AgentMcpServer, AgentSource};
use tonic::transport::server::{Server, TcpIncoming};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn text(value: &Untrusted) -> String {
    serde_json::json!(value)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn message(catalog: &Catalog, agent: Agent) -> AgentDef {
    let definition = agent.definition;
    let limit =
        |limit: Option<u64>| limit.map_or(0, |limit| i32::try_from(limit).unwrap_or(i32::MAX));
    let servers = definition.servers.iter().filter_map(|server| {
        let (url, headers) = match &server.transport {
            Transport::Named => Default::default(),
            Transport::Address { url, headers, .. } => (
                text(url),
                headers
                    .iter()
                    .map(|(name, value)| (name.clone(), value.to_string()))
                    .collect(),
            ),
            _ => return None,
        };
        Some(AgentMcpServer {
            name: server.name.clone(),
            url,
            headers,
        })
    });
    AgentDef {
        name: text(&definition.name),
        description: text(&definition.description),
        tools: definition.tools.clone().unwrap_or_default(),
        disallowed_tools: definition.disallowed_tools.clone(),
        model: definition.model.clone().unwrap_or_default(),
        provider: definition.provider.clone().unwrap_or_default(),
        permission_mode: definition.permission_mode.clone().unwrap_or_default(),
        max_turns: limit(definition.max_turns),
        max_tool_calls: limit(definition.max_tool_calls),
        skills: definition.skills.clone(),
        mcp_servers: servers.collect(),
        hooks: definition
            .hooks
            .iter()
            .map(|hook| (hook.event.clone(), text(&hook.action)))
            .collect(),
        body: catalog.behaviour.instructions(agent).text,
    }
}

fn read(folder: &OsString) -> Result<Vec<AgentDef>> {
    let mut flags = Flags::default();
    flags.add("agents-dir", folder);
    flags.add("agents-conventional", "false");
    let workspace = Workspace::new(
        Environment::of_process()?,
        Arc::new(Disk),
        Path::new(folder),
    )?
    .with_flags(flags);
    let catalog = Catalog::load(
        &workspace,
        Harness::named("mecatl").ok_or("no such harness")?,
    )?;
    Ok(catalog
        .roster()
        .into_iter()
        .map(|agent| message(&catalog, agent))
        .collect())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: agent-source DIR [PORT]")?;
    let port = arguments
        .next()
        .map_or(Ok(0), |port| port.to_string_lossy().parse())?;
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!(
        "Serving {} definitions. Try: muster --agent-source-url {}",
        read(&folder)?.len(),
        listener.local_addr()?
    );
    let source = AgentSource(Arc::new(move |_| {
        read(&folder).map_err(|error| tonic::Status::internal(error.to_string()))
    }));
    Ok(Server::builder()
        .serve_with_incoming(source, TcpIncoming::from(listener))
        .await?)
}
