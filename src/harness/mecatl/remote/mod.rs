//! The remote source: a gRPC service that supplies definitions in place of all folders.

mod address;
mod client;
mod codec;
mod definition;
mod errors;
mod messages;
mod reply;
mod service;
mod watch;

use service::Service;

use crate::agent::{Candidate, Discovered, Scope, Source, Tier};
use crate::base::error::{Error, Result};
use crate::workspace::Workspace;

/// The remote source with its definitions, if the flags name one.
pub(super) fn discover(workspace: &Workspace) -> Result<Option<Discovered>> {
    let Some(service) = Service::from_flags(workspace)? else {
        return Ok(None);
    };
    // Mecatl asks once, at start-up, so muster does not ask again when a local file changes.
    let bytes = workspace.remote.get_or_fetch(|| client::fetch(&service))?;
    let entries =
        reply::read(bytes).map_err(Error::during(format!("agent source {}", service.address)))?;
    Ok(Some(Discovered {
        source: Source::new(service.address, Tier::Driver, Scope::Remote),
        candidates: entries.into_iter().map(Candidate::Given).collect(),
    }))
}
