//! `secret-literal`: a credential is written into a file.

use super::shared::{Spotted, report_spotted};
use crate::agent::Transport;
use crate::base::hash;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::{Subject, Text};
use crate::text::Untrusted;

/// The rule `secret-literal`.
pub(super) static RULE: Rule = Rule {
    id: "secret-literal",
    severity: Severity::High,
    reported_by: ReportedBy::Both(Section::LinksAndSecrets),
    is_shown_in_place: false,
    summary: "A credential is written into a file.",
    explanation: "It is in the repository's history, and may be sent to a model. muster reports the \
        token formats of common issuers, private keys, and random-looking values under names \
        such as `password`. A reference such as `${TOKEN}` is not a credential.",
    advice: "Revoke it, and refer to a variable instead.",
    checks: &[Check::File(in_text), Check::Entry(without_a_file)],
};

fn message(credential: &str) -> String {
    format!("a credential is written here: {credential}")
}

fn in_text(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    let Some(file) = text.file else { return };
    let credentials = file.secrets().iter().filter_map(|hit| {
        Some(Spotted {
            offset: hit.range.start,
            message: message(hit.credential.as_ref()?),
        })
    });
    report_spotted(file, credentials, drafts);
}

/// A definition from a server or the command line has only its values.
fn without_a_file(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, _)) = subject.callable() else {
        return;
    };
    if subject.entry.file.is_some() {
        return;
    }
    let body = Untrusted::prose(definition.body.raw());
    let mut values = vec![&definition.description, &body];
    values.extend(definition.hooks.iter().map(|hook| &hook.action));
    for server in &definition.servers {
        let Transport::Address { url, headers, .. } = &server.transport else {
            continue;
        };
        values.push(url);
        for (name, _) in headers.iter().filter(|(_, value)| value.is_credential) {
            let draft = Draft::new("in-header", message(&format!("the value of {name}")));
            drafts.push(draft.about(name.clone()));
        }
    }
    for value in values {
        for credential in value.credentials() {
            drafts.push(
                Draft::new("in-value", message(&credential)).about(hash::sha256(value.raw())),
            );
        }
    }
}
