//! Hooks and MCP servers: the parts of a definition that reach the host.

use super::Verdict;
use crate::text::{Message, Secret, Untrusted};

#[derive(Clone, Debug)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    /// What it does with its action, such as "runs" or "posts to".
    pub verb: &'static str,
    pub action: Untrusted,
    pub headers: Vec<(String, Secret)>,
    pub line: usize,
    /// Whether the harness ever fires it, before trust and settings are considered.
    pub verdict: Verdict,
}

impl Hook {
    pub const RUNS: &str = "runs";

    pub fn command(event: &str, command: &str, line: usize, verdict: Verdict) -> Self {
        let action = Untrusted::command(command);
        Self {
            event: event.to_owned(),
            matcher: None,
            verb: Self::RUNS,
            action,
            headers: Vec::new(),
            line,
            verdict,
        }
    }

    /// `PreToolUse (Bash)`.
    pub fn trigger(&self) -> String {
        self.matcher.as_ref().map_or_else(
            || self.event.clone(),
            |matcher| format!("{} ({matcher})", self.event),
        )
    }
}

#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub line: usize,
    pub transport: Transport,
}

#[derive(Clone, Debug)]
pub enum Transport {
    /// One of the parent's configured servers.
    Named,
    Process {
        command: Untrusted,
        environment: Vec<Untrusted>,
    },
    Address {
        url: Untrusted,
        headers: Vec<(String, Secret)>,
        helper: Option<Untrusted>,
    },
    Rejected(Message),
}

impl Transport {
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Process { .. } | Self::Address { .. })
    }

    /// Its command or address, then its environment or headers, masked.
    pub fn details(&self) -> Vec<String> {
        match self {
            Self::Process {
                command,
                environment,
            } => std::iter::once(command)
                .chain(environment)
                .map(|text| text.masked().into_owned())
                .collect(),
            Self::Address {
                url,
                headers,
                helper,
            } => {
                let headers = headers.iter().map(|(name, value)| header_line(name, value));
                std::iter::once(url)
                    .chain(helper)
                    .map(|text| text.masked().into_owned())
                    .chain(headers)
                    .collect()
            }
            Self::Named | Self::Rejected(_) => Vec::new(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Named => "referenced",
            Self::Process { .. } | Self::Address { .. } => "inline",
            Self::Rejected(_) => "rejected",
        }
    }
}

fn header_line(name: &str, value: &Secret) -> String {
    // A harness that expands no variables sends `${NAME}` as text, which is no credential.
    if !value.literal && value.variables.is_empty() {
        return format!("{name}: (sent as written)");
    }
    format!("{name}: {value}")
}
