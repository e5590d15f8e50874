//! Mecatl's own flags, spelt as Mecatl spells them.

use std::time::Duration;

use super::grpc::{Service, Tls, allows_plaintext};
use crate::base::error::{Error, Result};
use crate::harness::kit::HAS_KEY;
use crate::harness::{Flag, Takes};
use crate::workspace::Workspace;

pub const FLAGS: &[Flag] = &[
    Flag::source(
        "agents-dir",
        Takes::Path("DIR"),
        "A folder of definitions, ahead of all others; repeatable",
    ),
    Flag::source(
        "agents-conventional",
        Takes::Boolean,
        "Whether the project and user folders are read [default: true]",
    ),
    Flag::source(
        "skills-dir",
        Takes::Path("DIR"),
        "A folder of skills; repeatable",
    ),
    Flag::source(
        "skills-conventional",
        Takes::Boolean,
        "Whether the usual skill folders are read [default: true]",
    ),
    Flag::strict("no-skills", Takes::Nothing, "Read no skills"),
    Flag::strict(
        "deployment",
        Takes::OneOf(&["mecated", "mecak8s", "mecatui", "mecatequi"]),
        "Apply one deployment's differences",
    ),
    Flag::strict(
        "enable-teams",
        Takes::Boolean,
        "Whether teams are on [default: true, but false in mecak8s]",
    ),
    Flag::strict(
        "trust-project",
        Takes::Nothing,
        "Trust the workspace for this run",
    ),
    Flag::strict(
        "posture",
        Takes::Text("POSTURE"),
        "The posture; trusted, auto and yolo grant trust unless headless",
    ),
    Flag::strict("yolo", Takes::Nothing, "The same as --posture yolo"),
    Flag::strict("headless", Takes::Nothing, "No posture grants trust"),
    Flag::strict(
        "model-alias",
        Takes::Text("NAME=MODEL"),
        "Bind a model alias; repeatable",
    ),
    Flag::strict(
        "subagent-model",
        Takes::Text("MODEL"),
        "The model of children whose definition names none",
    ),
    Flag::strict(
        "subagent-model-router",
        Takes::Boolean,
        "False turns a configured router off",
    ),
    Flag::strict(
        "default-provider",
        Takes::Text("PROVIDER"),
        "The parent's provider",
    ),
    Flag::strict(
        "mcp-server",
        Takes::Text("NAME=URL"),
        "A configured MCP server, which muster never contacts; repeatable",
    ),
    Flag::strict("no-shell", Takes::Nothing, "Remove Shell everywhere"),
    Flag::strict(
        "shell",
        Takes::Text("PROGRAM"),
        "The shell; an empty one removes Shell",
    ),
    HAS_KEY,
    Flag::strict(
        "agent-source-url",
        Takes::Text("HOST:PORT"),
        "Read definitions from this gRPC service instead of folders",
    ),
    Flag::strict(
        "agent-source-timeout",
        Takes::Text("SECONDS"),
        "How long the service may take [default: 10]",
    ),
    Flag::strict(
        "driver-tls",
        Takes::Nothing,
        "Use TLS, which anything but loopback and Unix sockets needs",
    ),
    Flag::strict(
        "driver-tls-ca",
        Takes::Path("FILE"),
        "Trust these PEM roots instead of the system's",
    ),
    Flag::strict(
        "driver-tls-cert",
        Takes::Path("FILE"),
        "A PEM client certificate, for mutual TLS",
    ),
    Flag::strict("driver-tls-key", Takes::Path("FILE"), "Its PEM key"),
    Flag::strict(
        "driver-auth-token",
        Takes::Text("TOKEN"),
        "A bearer token; MECATL_DRIVER_AUTH_TOKEN keeps it out of the process list",
    ),
];

/// The remote source that the flags ask for. Whatever is unsafe or inconsistent is refused here, before dialling.
pub fn service(workspace: &Workspace) -> Result<Option<Service>> {
    let flags = &workspace.flags;
    let Some(address) = flags.text("agent-source-url") else {
        return Ok(None);
    };
    if flags.has("agents-dir") {
        return Err(Error::new(
            "--agent-source-url replaces local folders, so it cannot be used with --agents-dir",
        ));
    }
    let path = |name| workspace.flag_paths(name).pop();
    let identity = match (path("driver-tls-cert"), path("driver-tls-key")) {
        (Some(certificate), Some(key)) => Some((certificate, key)),
        (None, None) => None,
        _ => {
            return Err(Error::new(
                "--driver-tls-cert and --driver-tls-key go together",
            ));
        }
    };
    let authority = path("driver-tls-ca");
    let tls = match flags.has("driver-tls") {
        true => Some(Tls {
            authority,
            identity,
        }),
        false if authority.is_some() || identity.is_some() => {
            return Err(Error::new("certificates need --driver-tls"));
        }
        false if allows_plaintext(address) => None,
        false => {
            let cause = format!(
                "refusing plaintext to {address}, which is not a loopback HOST:PORT or a Unix socket"
            );
            return Err(Error::new(format!("{cause}; add --driver-tls")));
        }
    };
    let seconds = flags
        .text("agent-source-timeout")
        .map_or(Some(10.0), |text| text.trim_end_matches('s').parse().ok());
    let timeout = seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero());
    let token = flags
        .text("driver-auth-token")
        .or(workspace.environment.text("MECATL_DRIVER_AUTH_TOKEN"));
    Ok(Some(Service {
        address: address.to_owned(),
        method: "/mecatl.driver.v1.AgentSourceService/ListAgentDefs",
        tls,
        token: token.filter(|token| !token.is_empty()).map(str::to_owned),
        timeout: timeout.ok_or_else(|| {
            Error::new("--agent-source-timeout takes a positive number of seconds")
        })?,
        max_bytes: 64 << 20,
    }))
}
