//! `mcp-endpoint`: a harness would contact this MCP address.

use super::shared::Sent;
use crate::agent::{Capability, Server, Transport};
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `mcp-endpoint`.
pub(super) static RULE: Rule = Rule {
    id: "mcp-endpoint",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Hosts),
    is_shown_in_place: false,
    summary: "A harness would contact this MCP address.",
    explanation: "The host gets the headers, any variables that the address or the headers refer to, and \
        whatever the child passes to its tools. Its tool descriptions enter the child's \
        prompt.",
    advice: "Check the host, and that each variable that is sent is meant for it.",
    checks: &[Check::Capability(address)],
};

fn address(capability: &Capability) -> Option<Draft> {
    let Capability::Server(Server {
        name,
        line,
        transport,
    }) = capability
    else {
        return None;
    };
    let Transport::Address {
        url,
        headers,
        expands_variables,
        ..
    } = transport
    else {
        return None;
    };
    let sent = Sent::new(expands_variables.then_some(url), headers);
    let message = format!(
        "the server `{name}` is contacted at this address{}",
        sent.clause()
    );
    let draft = Draft::new("address", message)
        .about(sent.subject(name))
        .at_value(*line, url)
        .with_values(ValueKind::Plain, [url.clone()])
        .listed_as(Section::Hosts, format!("server `{name}`{}", sent.clause()));
    Some(draft)
}
