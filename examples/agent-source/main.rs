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

use muster::testing::{Agent, Catalog, Disk, Environment, Flags, HARNESSES, Transport, Workspace};
use service::{AgentDef, AgentMcpServer, AgentSource};
use tonic::transport::server::{Server, TcpIncoming};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn to_message(catalog: &Catalog, agent: Agent<'_>) -> AgentDef {
    let definition = agent.definition;
    let hooks = definition
        .hooks
        .iter()
        .map(|hook| (hook.event.clone(), hook.action.masked().into_owned()));
    AgentDef {
        name: definition.name.masked().into_owned(),
        description: definition.description.masked().into_owned(),
        tools: definition.listed_tools().to_vec(),
        disallowed_tools: definition.denied_tools.clone(),
        model: definition.model.clone().unwrap_or_default(),
        provider: definition.provider.clone().unwrap_or_default().into(),
        permission_mode: definition.permission_mode.clone().unwrap_or_default(),
        max_turns: to_limit(definition.max_turns),
        max_tool_calls: to_limit(definition.max_tool_calls),
        skills: definition.skills.clone(),
        mcp_servers: definition.servers.iter().filter_map(to_server).collect(),
        hooks: hooks.collect(),
        body: catalog.behaviour.instructions(agent).text,
    }
}

/// In the protocol, 0 means that there is no limit.
fn to_limit(limit: Option<u64>) -> i32 {
    i32::try_from(limit.unwrap_or(0)).unwrap_or(i32::MAX)
}

/// The protocol has no way to describe a server that is started as a process.
fn to_server(server: &muster::testing::Server) -> Option<AgentMcpServer> {
    let mut message = AgentMcpServer {
        name: server.name.clone(),
        ..AgentMcpServer::default()
    };
    match &server.transport {
        Transport::Named => {}
        Transport::Address { url, headers, .. } => {
            message.url = url.masked().into_owned();
            for (name, value) in headers {
                message.headers.insert(name.clone(), value.to_string());
            }
        }
        Transport::Process { .. } | Transport::Rejected(_) => return None,
    }
    Some(message)
}

/// The agents that Mecatl would load with `--agents-dir FOLDER --agents-conventional=false`.
fn read(folder: &OsString) -> Result<Vec<AgentDef>> {
    let mecatl = HARNESSES
        .iter()
        .find(|harness| harness.id == "mecatl")
        .ok_or("no such harness")?;
    let mut flags = Flags::default();
    for flag in mecatl.flags {
        match flag.name {
            "agents-dir" => flags.add(flag, folder),
            "agents-conventional" => flags.add(flag, "false"),
            _ => {}
        }
    }
    let mut workspace = Workspace::new(
        Environment::of_process()?,
        Arc::new(Disk),
        Path::new(folder),
    )?;
    workspace.flags = Arc::new(flags);

    let catalog = Catalog::load(&workspace, mecatl, None)?;
    Ok(catalog
        .roster()
        .into_iter()
        .map(|agent| to_message(&catalog, agent))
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
