//! MCP servers.

use crate::text::{Message, Secret, Untrusted};

/// A server that a definition or a settings file names or declares.
#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub line: usize,
    pub transport: Transport,
}

impl Server {
    /// A reference to one of the parent's servers.
    pub fn named(name: &str, line: usize) -> Self {
        Self {
            name: name.to_owned(),
            line,
            transport: Transport::Named,
        }
    }
}

/// How a server is reached.
#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    /// It is one of the parent's configured servers.
    Named,
    /// It is started as a process.
    Process {
        command: Untrusted,
        /// Each is one `NAME=value`.
        environment: Vec<Untrusted>,
        /// The working folder that the entry asks for.
        folder: Option<Untrusted>,
    },
    /// It is contacted over the network.
    Address {
        url: Untrusted,
        headers: Vec<(String, Secret)>,
        /// A command whose output gives further headers.
        helper: Option<Untrusted>,
        /// Whether the harness replaces `${NAME}` in the address with the variable's value.
        expands_variables: bool,
    },
    /// The harness drops the entry, for this reason.
    Rejected(Message),
}

impl Transport {
    /// Whether the entry itself says how to reach the server.
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Process { .. } | Self::Address { .. })
    }

    /// The kind of entry, as JSON names it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Named => "referenced",
            Self::Process { .. } | Self::Address { .. } => "inline",
            Self::Rejected(_) => "rejected",
        }
    }

    /// Its command or address, and then its environment or headers, all masked.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        match self {
            Self::Process {
                command,
                environment,
                ..
            } => {
                lines.push(command.masked().into_owned());
                lines.extend(environment.iter().map(|pair| pair.masked().into_owned()));
            }
            Self::Address {
                url,
                headers,
                helper,
                ..
            } => {
                lines.push(url.masked().into_owned());
                lines.extend(helper.iter().map(|command| command.masked().into_owned()));
                lines.extend(headers.iter().map(|(name, value)| header_line(name, value)));
            }
            Self::Named | Self::Rejected(_) => {}
        }
        lines
    }
}

fn header_line(name: &str, value: &Secret) -> String {
    // A harness that expands no variables sends `${NAME}` as text, which is no credential.
    if !value.literal && value.variables.is_empty() {
        return format!("{name}: (sent as written)");
    }
    format!("{name}: {value}")
}
