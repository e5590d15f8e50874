//! How to reach the service, as the flags say.

use std::path::PathBuf;
use std::time::Duration;

use super::address::allows_plaintext;
use crate::base::error::{Error, Result};
use crate::harness::mecatl::flags;
use crate::workspace::Workspace;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// All that is needed to call the service.
pub(super) struct Service {
    /// `HOST:PORT`, `unix:PATH` or `unix-abstract:NAME`.
    pub address: String,
    /// `None` for plaintext.
    pub tls: Option<Tls>,
    /// The bearer token.
    pub token: Option<String>,
    pub timeout: Duration,
}

/// The PEM files of a TLS connection.
pub(super) struct Tls {
    /// The authorities that are trusted in place of the system's.
    pub authority: Option<PathBuf>,
    pub client: Option<ClientIdentity>,
}

/// What muster presents for mutual TLS.
pub(super) struct ClientIdentity {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Service {
    /// The service that the flags name, if any. Unsafe or contradictory flags fail here, before any connection.
    pub(super) fn from_flags(workspace: &Workspace) -> Result<Option<Self>> {
        let Some(address) = flags::AGENT_SOURCE_URL.text(workspace) else {
            return Ok(None);
        };
        if flags::AGENTS_DIR.is_given(workspace) {
            return Err(Error::new(
                "--agent-source-url replaces local folders, so it cannot be used with --agents-dir",
            ));
        }
        let tls = tls(workspace)?;
        if tls.is_none() && !allows_plaintext(address) {
            return Err(Error::new(format!(
                "refusing plaintext to {address}, which is not a loopback HOST:PORT or a Unix socket; add --driver-tls"
            )));
        }
        Ok(Some(Self {
            address: address.to_owned(),
            tls,
            token: token(workspace),
            timeout: timeout(workspace)?,
        }))
    }
}

fn tls(workspace: &Workspace) -> Result<Option<Tls>> {
    let authority = flags::DRIVER_TLS_CA.paths(workspace).pop();
    let client = client_identity(workspace)?;
    if flags::DRIVER_TLS.is_given(workspace) {
        return Ok(Some(Tls { authority, client }));
    }
    if authority.is_some() || client.is_some() {
        return Err(Error::new(
            "certificates are used only with --driver-tls; add that flag",
        ));
    }
    Ok(None)
}

fn client_identity(workspace: &Workspace) -> Result<Option<ClientIdentity>> {
    let certificate = flags::DRIVER_TLS_CERT.paths(workspace).pop();
    let key = flags::DRIVER_TLS_KEY.paths(workspace).pop();
    match (certificate, key) {
        (Some(certificate), Some(key)) => Ok(Some(ClientIdentity { certificate, key })),
        (None, None) => Ok(None),
        _ => Err(Error::new(
            "--driver-tls-cert and --driver-tls-key go together; give both or neither",
        )),
    }
}

fn token(workspace: &Workspace) -> Option<String> {
    let in_environment = workspace.environment.text("MECATL_DRIVER_AUTH_TOKEN");
    let token = flags::DRIVER_AUTH_TOKEN
        .text(workspace)
        .or(in_environment)?;
    (!token.is_empty()).then(|| token.to_owned())
}

/// The timeout, which may be written as `2.5` or `2.5s`.
fn timeout(workspace: &Workspace) -> Result<Duration> {
    let Some(text) = flags::AGENT_SOURCE_TIMEOUT.text(workspace) else {
        return Ok(DEFAULT_TIMEOUT);
    };
    if let Ok(seconds) = text.trim_end_matches('s').parse()
        && let Ok(timeout) = Duration::try_from_secs_f64(seconds)
        && !timeout.is_zero()
    {
        return Ok(timeout);
    }
    Err(Error::new(
        "--agent-source-timeout takes a positive number of seconds",
    ))
}
