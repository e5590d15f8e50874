//! Remote agents, which run on another host and are known by their card.

use std::sync::Arc;

use super::data::DATA;
use super::schema;
use crate::agent::{Body, Definition, Fault, Remark, RemarkKind};
use crate::base::hash;
use crate::format::{Format, Node};
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Position, Untrusted};

const AUTH_TYPES: &[&str] = &["apiKey", "http", "oauth", "google-credentials"];

/// What only a remote agent has.
#[derive(Debug, PartialEq)]
pub(super) struct Remote {
    pub card: Card,
    pub card_line: usize,
    pub credentials: Vec<Credential>,
}

/// How the file gives the agent's card.
#[derive(Debug, PartialEq)]
pub(super) enum Card {
    /// It is fetched from this address.
    At(Untrusted),
    /// It is written out, and names the address that calls go to.
    Inline {
        sha256: String,
        address: Option<Untrusted>,
    },
}

/// A secret under `auth` that is not simply written out.
#[derive(Debug, PartialEq)]
pub(super) enum Credential {
    /// `$NAME`, which is read from the environment.
    Variable(String),
    /// `!command`, which runs in a shell at start-up.
    Command { command: Untrusted, line: usize },
}

impl Remote {
    /// What an acknowledgment records. It covers the card alone, so `auth` can change unasked.
    pub(super) fn fingerprint(&self) -> String {
        match &self.card {
            Card::At(address) => address.raw().to_owned(),
            Card::Inline { sha256, .. } => sha256.clone(),
        }
    }

    /// The address that is contacted.
    pub(super) fn address(&self) -> Option<&Untrusted> {
        match &self.card {
            Card::At(address) => Some(address),
            Card::Inline { address, .. } => address.as_ref(),
        }
    }
}

/// Whether a mapping can only be meant as a remote agent.
pub(super) fn is_meant(mapping: &Node) -> bool {
    mapping.at(&["kind"]).text() == Some("remote")
        || mapping.get("agent_card_url").is_some()
        || mapping.get("agent_card_json").is_some()
}

/// The remote agent in a mapping. `body` is an empty stretch of its file, since its host has the instructions.
pub(super) fn definition(fields: Fields<'_>, body: Body) -> Checked<Definition> {
    let name = schema::name(fields)?;
    schema::check_no_other_keys(fields, &DATA.schema.remote, "a remote agent")?;
    schema::check_types(fields, &DATA.schema.remote)?;
    let (card, card_line) = card(fields)?;
    let credentials = match fields.mapping.get("auth") {
        Some(auth) => credentials(fields.within(auth))?,
        None => Vec::new(),
    };
    Ok(Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(fields.node("description").text().unwrap_or_default()),
        body,
        keys: DATA.table.keys_of(fields.mapping).into(),
        remarks: credentials.iter().filter_map(remark_on_command).collect(),
        extras: Some(Arc::new(Remote {
            card,
            card_line,
            credentials,
        })),
        ..Definition::default()
    })
}

fn card(fields: Fields<'_>) -> Checked<(Card, usize)> {
    let url = fields.node("agent_card_url");
    let json = fields.node("agent_card_json");
    match (url.text(), json.text()) {
        (Some(address), None) => Ok((Card::At(Untrusted::command(address)), url.line)),
        (None, Some(text)) => {
            let root = Format::Json.parse(text).unwrap_or_default();
            let card = Card::Inline {
                sha256: hash::sha256(text),
                address: root.at(&["url"]).text().map(Untrusted::command),
            };
            Ok((card, json.line))
        }
        _ => Err(Fault::at(
            Position::line(fields.mapping.line),
            "a remote agent needs exactly one of `agent_card_url` and `agent_card_json`",
            "give it the address of its card",
        )),
    }
}

fn credentials(auth: Fields<'_>) -> Checked<Vec<Credential>> {
    schema::check_auth(auth, AUTH_TYPES)?;
    let mut found = Vec::new();
    for key in secret_keys(auth)? {
        let line = auth.node(key).line;
        let Some(value) = auth.node(key).text() else {
            return Err(lacks(auth, key));
        };
        // A doubled sign stands for itself.
        if value.starts_with("$$") || value.starts_with("!!") {
            continue;
        }
        if let Some(name) = value.strip_prefix('$') {
            found.push(Credential::Variable(name.to_owned()));
        } else if let Some(command) = value.strip_prefix('!') {
            let command = Untrusted::command(command.trim());
            found.push(Credential::Command { command, line });
        }
    }
    Ok(found)
}

/// The keys that hold the secrets of this type and scheme. Each is required.
fn secret_keys(auth: Fields<'_>) -> Checked<&'static [&'static str]> {
    match (auth.node("type").text(), auth.node("scheme").text()) {
        (Some("apiKey"), _) => Ok(&["key"]),
        (Some("http"), None) => Err(lacks(auth, "scheme")),
        (Some("http"), _) if auth.mapping.get("value").is_some() => Ok(&["value"]),
        (Some("http"), Some("Bearer")) => Ok(&["token"]),
        (Some("http"), Some("Basic")) => Ok(&["username", "password"]),
        (Some("http"), Some(_)) => Ok(&["value"]),
        _ => Ok(&[]),
    }
}

fn lacks(auth: Fields<'_>, key: &str) -> Box<Fault> {
    Fault::at(
        Position::line(auth.mapping.line),
        format!("this type of `auth` needs `{key}`"),
        format!("add `{key}` under `auth`"),
    )
}

fn remark_on_command(credential: &Credential) -> Option<Remark> {
    let Credential::Command { command, line } = credential else {
        return None;
    };
    let cause = format!("the credential is the output of `{command}`");
    let remark = RemarkKind::Note.at(*line, "", cause).consequence(
        "runs it in a shell when it starts, and does not ask again if the command changes",
    );
    Some(remark)
}
