//! A file's fields. Any known field of the wrong shape makes the whole file invalid.

use std::borrow::Cow;
use std::sync::Arc;

use super::yaml::scalar_text;
use super::yaml_doubts::undecided;
use super::{TABLE, header};
use crate::agent::{
    Body, Definition, Effect, Fault, Hook, Outcome, Parsed, RemarkKind, Server, Transport,
};
use crate::format::Style;
use crate::format::{Node, Value};
use crate::fs::File;
use crate::harness::kit::{faults, headers};
use crate::text::{Secret, Untrusted, nearest};

pub const DESCRIPTION_BYTES: usize = 2000;
pub const BODY_BYTES: usize = 32768;
/// The file says `Bash` where its list now says `Shell`.
pub const WROTE_BASH: &str = "wrote-bash";

type Checked<T> = Result<T, Box<Fault>>;

pub fn definition(file: &Arc<File>) -> Parsed {
    let (root, body) = header::split(file)?;
    let fields = Fields { file, root: &root };
    let as_shell = |names: Vec<String>| {
        names.into_iter().map(|name| {
            if name == "Bash" {
                "Shell".to_owned()
            } else {
                name
            }
        })
    };
    fields.text("color")?;
    let tools = fields.names("tools")?;
    let mut definition = Definition {
        body: Body::of(file, body),
        keys: TABLE.keys_of(&root),
        switches: if tools.iter().any(|name| name == "Bash") {
            vec![WROTE_BASH]
        } else {
            Vec::new()
        },
        tools: Some(as_shell(tools).collect()).filter(|tools: &Vec<_>| !tools.is_empty()),
        disallowed_tools: as_shell(fields.names("disallowedTools")?).collect(),
        skills: fields.names("skills")?,
        model: fields.text("model")?,
        provider: fields.text("provider")?,
        permission_mode: fields.text("permissionMode")?,
        max_turns: fields.limit("maxTurns")?,
        max_tool_calls: fields.limit("maxToolCalls")?,
        hooks: fields.hooks()?,
        servers: fields.servers()?,
        name: Untrusted::prose(fields.required("name")?),
        description: Untrusted::command(fields.required("description")?),
        ..Definition::default()
    };
    if let Some(written) = fields.text("memory")? {
        definition.memory = ["user", "project"]
            .into_iter()
            .find(|tier| written.eq_ignore_ascii_case(tier));
        if definition.memory.is_none() {
            definition.mark(
                "memory",
                Effect::Ignored("only `user` and `project` are memory tiers".into()),
            );
        }
    }
    for (key, limit) in [
        ("maxTurns", definition.max_turns),
        ("maxToolCalls", definition.max_tool_calls),
    ] {
        if limit.is_none() {
            definition.mark(
                key,
                Effect::Ignored("not a positive number, so the default applies".into()),
            );
        }
    }
    if definition.tools.is_none() && root.get("tools").is_some() {
        let remark = RemarkKind::Widens.at(
            definition.line_of("tools"),
            "tools",
            "`tools` is an empty list",
        );
        definition.remarks.push(
            remark
                .consequence("counts it as absent: the child gets the default tools")
                .fix("list the tools that it needs"),
        );
    }
    let body_bytes = if body.len() > BODY_BYTES {
        body.len() - body.matches("\r\n").count()
    } else {
        body.len()
    };
    apply_caps(&mut definition, body_bytes);
    definition.finish()
}

/// Text over `most` bytes keeps what fits before an ellipsis.
pub fn capped(text: &str, max: usize) -> Option<String> {
    (text.len() > max).then(|| {
        format!(
            "{}…",
            &text[..text.floor_char_boundary(max - '…'.len_utf8())]
        )
    })
}

pub fn apply_caps(definition: &mut Definition, body_bytes: usize) {
    // Cut from the masked text: half a secret would no longer be recognised as one.
    if definition.description.raw().len() > DESCRIPTION_BYTES
        && let Some(short) = capped(&definition.description.masked(), DESCRIPTION_BYTES)
    {
        definition.description = Untrusted::prose(short);
        let remark = RemarkKind::Cut.at(
            definition.line_of("description"),
            "description",
            "the description is too long",
        );
        definition.remarks.push(
            remark
                .consequence("cuts it to 2,000 bytes")
                .fix("shorten it; examples can go in the body"),
        );
    }
    if body_bytes > BODY_BYTES {
        let remark = RemarkKind::Cut.at(
            definition.body.position(BODY_BYTES).line,
            "",
            "the instructions are too long",
        );
        definition.remarks.push(
            remark
                .consequence("cuts them to 32,768 bytes")
                .fix("shorten them, or move detail into a skill"),
        );
    }
}

/// A phase and command, trimmed, unless either is blank.
pub fn hook(phase: &str, command: &str, line: usize) -> Option<Hook> {
    let (phase, command) = (phase.trim(), command.trim());
    let verdict = if TABLE.list("firing_phases").contains(&phase) {
        Outcome::Applies.because("on the harness host with its full environment and no prompt")
    } else if TABLE.list("silent_phases").contains(&phase) {
        Outcome::Dropped.because("accepted, but never fires from a definition")
    } else {
        Outcome::Dropped
            .because("not a hook event here; it never runs")
            .suggesting(nearest(phase, TABLE.list("firing_phases").iter().copied()))
    };
    (!phase.is_empty() && !command.is_empty()).then(|| Hook::command(phase, command, line, verdict))
}

/// Headers with their values masked. Mecatl sends `${NAME}` as written, so none names a variable.
pub fn unexpanded_headers<N: AsRef<str>, V: AsRef<str>>(
    pairs: impl IntoIterator<Item = (N, V)>,
) -> Vec<(String, Secret)> {
    let mut masked = headers(pairs);
    for (_, value) in &mut masked {
        value.variables.clear();
    }
    masked
}

fn header_text((name, value): &(Node, Node)) -> Option<(Cow<'_, str>, Cow<'_, str>)> {
    Some((scalar_text(name)?, scalar_text(value)?))
}

fn with_properties(node: &Node) -> Option<&Node> {
    (!node.properties.is_empty()).then_some(node)
}

fn tokens(text: &str) -> impl Iterator<Item = String> {
    text.split([',', ' ', '\t', '\n'])
        .map(str::trim)
        .filter(|token| !token.is_empty())
        .map(str::to_owned)
}

struct Fields<'a> {
    file: &'a File,
    root: &'a Node,
}

impl Fields<'_> {
    fn wrong(&self, key: &str, node: &Node, wanted: &str, fix: &'static str) -> Box<Fault> {
        faults::in_value(
            self.file,
            node.line,
            format!("`{key}` holds {} where Mecatl needs {wanted}", node.shape()),
            fix,
        )
    }

    fn text_in(&self, parent: &Node, key: &str) -> Checked<Option<String>> {
        let node = parent.at(&[key]);
        if node.is_list() || node.is_map() {
            return Err(faults::not_text(self.file, key, node));
        }
        Ok(scalar_text(node)
            .map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty()))
    }

    fn text(&self, key: &str) -> Checked<Option<String>> {
        self.text_in(self.root, key)
    }

    fn required(&self, key: &str) -> Checked<String> {
        self.text(key)?
            .ok_or_else(|| faults::missing_in(key, self.root))
    }

    /// Mecatl decodes its lists by hand, and knows no anchor, alias or tag in them.
    fn check_written_out(&self, key: &str, node: &Node) -> Checked<()> {
        match node.search(&with_properties) {
            Some(_) => Err(faults::in_value(
                self.file,
                node.line,
                format!("`{key}` has an anchor, alias or tag"),
                "write the list out",
            )),
            None => Ok(()),
        }
    }

    fn names(&self, key: &str) -> Checked<Vec<String>> {
        let Some(node) = self.root.get(key) else {
            return Ok(Vec::new());
        };
        self.check_written_out(key, node)?;
        let mut names = Vec::new();
        for item in if node.is_list() {
            node.items()
        } else {
            std::slice::from_ref(node)
        } {
            match scalar_text(item) {
                Some(text) => names.extend(tokens(&text)),
                // A null arrives as the word that spells it.
                None if item.is_null() => names.push(
                    item.spelling
                        .as_deref()
                        .filter(|word| *word == "~")
                        .unwrap_or("null")
                        .to_owned(),
                ),
                None => return Err(self.wrong(key, item, "names", "write a flat list of names")),
            }
        }
        Ok(names)
    }

    fn limit(&self, key: &str) -> Checked<Option<u64>> {
        let node = self.root.at(&[key]);
        let number = match &node.value {
            Value::Null => return Ok(None),
            Value::Integer(number) => i64::try_from(*number).ok(),
            _ => {
                let number = node.number().or_else(|| {
                    scalar_text(node)
                        .filter(|_| node.text().is_some())?
                        .parse()
                        .ok()
                });
                number
                    .filter(|number| number.abs() < i64::MAX as f64)
                    .map(|number| number as i64)
            }
        };
        let number = number
            .ok_or_else(|| self.wrong(key, node, "a whole number", "write a number such as 8"))?;
        Ok(u64::try_from(number).ok().filter(|&limit| limit > 0))
    }

    fn hooks(&self) -> Checked<Vec<Hook>> {
        const FLAT: &str = "Mecatl takes `hooks: {Phase: command}`; keep a file with nested hooks out of its folders";
        let node = self.root.at(&["hooks"]);
        if !node.is_map() && !node.is_null() {
            return Err(self.wrong("hooks", node, "a mapping of phase to command", FLAT));
        }
        let mut hooks = Vec::new();
        for (phase, command) in node.pairs() {
            if command.is_list() || command.is_map() {
                return Err(self.wrong("hooks", command, "one command for each phase", FLAT));
            }
            hooks.extend(
                scalar_text(phase)
                    .zip(scalar_text(command))
                    .and_then(|(phase, text)| hook(&phase, &text, command.line)),
            );
        }
        Ok(hooks)
    }

    /// An anchor, alias or tag is known to void the file only on an entry or on a field that is read.
    fn check_server_properties(&self, servers: &Node) -> Checked<()> {
        if servers.search(&with_properties).is_none() {
            return Ok(());
        }
        if servers.properties.is_empty() {
            for entry in servers.items() {
                if !entry.properties.is_empty() {
                    return self.check_written_out("mcpServers", entry);
                }
                for key in ["name", "url", "type", "transport", "command"] {
                    self.check_written_out("mcpServers", entry.at(&[key]))?;
                }
            }
        }
        Err(undecided("an anchor, alias or tag in `mcpServers`").into())
    }

    fn servers(&self) -> Checked<Vec<Server>> {
        const FIX: &str = "write a list of server names, or of entries with `name` and `url`";
        let node = self.root.at(&["mcpServers"]);
        self.check_server_properties(node)?;
        let mut servers = Vec::new();
        for item in if node.is_list() || node.is_null() {
            node.items()
        } else {
            std::slice::from_ref(node)
        } {
            match &item.value {
                Value::Text(text) if item.style != Style::Block => {
                    servers.extend(tokens(text).map(|name| Server {
                        name,
                        line: item.line,
                        transport: Transport::Named,
                    }));
                }
                Value::Map(_) if node.is_list() => servers.push(self.server(item)?),
                _ => {
                    return Err(self.wrong(
                        "mcpServers",
                        item,
                        "server names or a list of entries",
                        FIX,
                    ));
                }
            }
        }
        Ok(servers)
    }

    fn server(&self, entry: &Node) -> Checked<Server> {
        let text = |key| self.text_in(entry, key);
        let (name, url, command) = (text("name")?, text("url")?, text("command")?);
        let headers = entry.at(&["headers"]);
        if !headers.is_null()
            && (!headers.is_map()
                || headers
                    .pairs()
                    .iter()
                    .any(|(_, value)| value.is_list() || value.is_map()))
        {
            return Err(self.wrong(
                "headers",
                headers,
                "a mapping of name to text",
                "write each header as `Name: value`",
            ));
        }
        let is_http = |kind: &String| {
            TABLE
                .list("transports")
                .contains(&kind.to_lowercase().as_str())
        };
        let over_http = [text("type")?, text("transport")?]
            .iter()
            .flatten()
            .all(is_http);
        let transport = match (&name, url) {
            (None, _) => Transport::Rejected("the entry has no `name` key".into()),
            _ if command.is_some() => {
                Transport::Rejected("a definition cannot start a server as a process".into())
            }
            _ if !over_http => Transport::Rejected("only HTTP transports are accepted".into()),
            (_, Some(url)) => Transport::Address {
                url: Untrusted::command(url),
                headers: unexpanded_headers(headers.pairs().iter().filter_map(header_text)),
                helper: None,
            },
            (_, None) => Transport::Named,
        };
        let name = name
            .or_else(|| entry.pairs().first()?.0.scalar())
            .unwrap_or_default();
        Ok(Server {
            name,
            line: entry.get("url").unwrap_or(entry).line,
            transport,
        })
    }
}
