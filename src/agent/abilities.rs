//! What tools let a child do.

use std::fmt;

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// A set of things that a child can do. In JSON it is a list of names.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(try_from = "Vec<String>", into = "Vec<&str>")]
    pub struct Abilities: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
        const RUN = 1 << 2;
        const NETWORK = 1 << 3;
        const DELEGATE = 1 << 4;
        /// It can call the tools of an MCP server.
        const MCP = 1 << 5;
    }
}

/// Each ability with its name in JSON, and the words that follow "can".
const WORDS: [(Abilities, &str, &str); 6] = [
    (Abilities::READ, "read", "read"),
    (Abilities::WRITE, "write", "write"),
    (Abilities::RUN, "run", "run commands"),
    (Abilities::NETWORK, "network", "reach the network"),
    (Abilities::DELEGATE, "delegate", "delegate"),
    (Abilities::MCP, "mcp", "use MCP tools"),
];

impl Abilities {
    /// Their names, as JSON and the tables spell them.
    pub fn names(self) -> Vec<&'static str> {
        let present = WORDS.iter().filter(|(ability, ..)| self.contains(*ability));
        present.map(|(_, name, _)| *name).collect()
    }
}

impl From<Abilities> for Vec<&'static str> {
    fn from(abilities: Abilities) -> Self {
        abilities.names()
    }
}

impl TryFrom<Vec<String>> for Abilities {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let mut abilities = Self::empty();
        for name in names {
            match WORDS.iter().find(|(_, known, _)| *known == name) {
                Some((ability, ..)) => abilities |= *ability,
                None => return Err(format!("no ability is named {name}")),
            }
        }
        Ok(abilities)
    }
}

/// The words that follow "can": `read, run commands`.
impl fmt::Display for Abilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("only answer");
        }
        let present = WORDS.iter().filter(|(ability, ..)| self.contains(*ability));
        let phrases: Vec<&str> = present.map(|(.., phrase)| *phrase).collect();
        f.write_str(&phrases.join(", "))
    }
}
