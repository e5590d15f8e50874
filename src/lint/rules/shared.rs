//! What several rules need.

use crate::base::{hash, limits};
use crate::fs::File;
use crate::lint::draft::Draft;
use crate::text::secret;
use crate::text::{Position, Secret, Untrusted, joined};

/// What a request carries besides its body.
pub(super) struct Sent<'a> {
    variables: Vec<&'a str>,
    /// The headers whose values are written out.
    headers: Vec<&'a str>,
}

impl<'a> Sent<'a> {
    /// `expanded_address` is the address, if the harness replaces variables in it.
    pub(super) fn new(
        expanded_address: Option<&'a Untrusted>,
        headers: &'a [(String, Secret)],
    ) -> Self {
        let mut sent = Self {
            variables: Vec::new(),
            headers: Vec::new(),
        };
        if let Some(address) = expanded_address {
            sent.variables.extend(secret::variables(address.raw()));
        }
        for (name, value) in headers {
            if value.variables.is_empty() {
                sent.headers.push(name);
            }
            sent.variables
                .extend(value.variables.iter().map(String::as_str));
        }
        sent
    }

    /// `, sending $TOKEN, the header X-Team` to follow a sentence, or nothing.
    pub(super) fn clause(&self) -> String {
        if self.variables.is_empty() && self.headers.is_empty() {
            return String::new();
        }
        let variables = self.variables.iter().map(|name| format!("${name}"));
        let headers = self.headers.iter().map(|name| format!("the header {name}"));
        format!(", sending {}", joined(variables.chain(headers)))
    }

    /// The subject of a finding about a request that `sender` makes.
    pub(super) fn subject(&self, sender: &str) -> String {
        [sender, &self.variables.join(","), &self.headers.join(",")].join("\n")
    }
}

/// Something at an offset in a file's text.
pub(super) struct Spotted {
    pub offset: usize,
    pub message: String,
}

/// Reports the first few things that were spotted in a file, and then one more with a count of the rest.
///
/// Each is identified by the hash of its line, since its message does not tell it from others.
pub(super) fn report_spotted(
    file: &File,
    mut spotted: impl Iterator<Item = Spotted>,
    drafts: &mut Vec<Draft>,
) {
    for Spotted { offset, message } in spotted.by_ref().take(limits::TEXT_FINDINGS) {
        let position = Position::of(file.raw(), offset);
        let line = file.raw()[file.line_start(position.line)..]
            .lines()
            .next()
            .unwrap_or_default();
        drafts.push(
            Draft::new("in-line", message)
                .about(hash::sha256(line))
                .exactly_at(Some(position)),
        );
    }
    if let Some(Spotted { offset, message }) = spotted.next() {
        let message = format!("{message}, and {} more from here on", spotted.count());
        let draft = Draft::new("in-rest", message)
            .about(hash::sha256(&file.raw()[offset..]))
            .exactly_at(Some(Position::of(file.raw(), offset)));
        drafts.push(draft);
    }
}
