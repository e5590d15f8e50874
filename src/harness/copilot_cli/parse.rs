//! Turns a Markdown file into a definition. Copilot CLI repairs nothing, and one bad value voids the file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::data::{BuiltInClass, DATA};
use super::folders::CLAUDE_AGENTS;
use super::hooks::{self, Holder};
use super::options::Options;
use super::servers;
use super::types::{self, Mistake, Type};
use crate::agent::{Body, Definition, Effect, Fault, FaultKind, Parsed, Role, Source};
use crate::format::frontmatter::{Closing, FenceRules, Opening};
use crate::format::{Node, yaml};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Position, Untrusted};

const FENCES: FenceRules = FenceRules {
    opening: Opening::Padded,
    closing: Closing::PaddedLine,
};

const KEY_TYPES: &[(&str, Type)] = &[
    ("name", Type::Text),
    ("description", Type::Text),
    ("tools", Type::TextOrList),
    ("model", Type::TextOrList),
    ("model-policy", Type::Text),
    ("reasoning-effort", Type::Text),
    ("skills", Type::TextList),
    ("hooks", Type::Mapping),
    ("github", Type::Mapping),
    ("disable-model-invocation", Type::Boolean),
    ("infer", Type::Boolean),
    ("include-custom-instructions", Type::Boolean),
    ("user-invocable", Type::Boolean),
    ("deferred-tool-loading", Type::Boolean),
    ("strict-tools-list", Type::Boolean),
];

/// The id of the file at `path`: `qa--lint` for `qa/lint.agent.md`, and `kit:lint` in the plugin `kit`.
pub(super) fn id_of(source: &Source, path: &Path) -> String {
    let file_name = Path::new(path.file_name().unwrap_or_default());
    let relative = match (&source.package, &source.path) {
        (None, Some(folder)) => path.strip_prefix(folder).unwrap_or(file_name),
        _ => file_name,
    };
    let relative = relative.to_string_lossy();
    let stem = relative
        .strip_suffix(".agent.md")
        .or_else(|| relative.strip_suffix(".md"))
        .unwrap_or(&relative);
    match &source.package {
        Some(plugin) => format!("{}:{stem}", plugin.name),
        None => stem.replace(std::path::is_separator, "--"),
    }
}

/// The frontmatter of an agent or a skill, and the trimmed text below it.
pub(super) fn header_and_body(file: &File) -> Checked<(Node, &str)> {
    if let Some(offset) = file.first_bad_byte() {
        let position = Position::of(file.raw(), offset);
        let cause = "the file is not valid UTF-8";
        return Err(Fault::at(position, cause, "save it as UTF-8"));
    }
    let split = faults::split(file, FENCES)?;
    // Copilot CLI parses the text without its last line end, which a `|` block at the end then lacks.
    let header = split.header.strip_suffix('\n').unwrap_or(split.header);
    let header = header.strip_suffix('\r').unwrap_or(header);
    let root = yaml::parse_strictly(header, split.first_line, split.memo)?;
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    Ok((root, split.body.trim()))
}

/// The definition in a file, even if its name is reserved.
pub(super) fn definition(source: &Source, file: &Arc<File>) -> Parsed {
    let (root, body) = header_and_body(file).map_err(|fault| settled(source, fault))?;
    let Some(description) = root.get("description") else {
        let fields = Fields {
            file,
            mapping: &root,
            as_text: |node| node.text().map(Cow::Borrowed),
        };
        return Err(fields.missing("description"));
    };
    check_values(&root).map_err(|mistake| mistake.in_definition(file))?;

    let options = options(&root, id_of(source, &file.path));
    let name = match root.at(&["name"]).text() {
        Some(name) if !name.is_empty() && source.package.is_none() => name,
        _ => &options.id,
    };
    let entries = root.at(&["mcp-servers"]).entries().into_iter();
    let mut definition = Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(description.text().unwrap_or_default()),
        body: Body::of(file, body),
        keys: DATA.table.keys_of(&root).into(),
        tools: root.get("tools").map(|tools| tool_list(tools).into()),
        model: root.at(&["model"]).one_or_many().next().map(str::to_owned),
        skills: root.at(&["skills"]).texts().map(str::to_owned).collect(),
        hooks: hooks::as_written(root.at(&["hooks"])),
        servers: entries
            .map(|(name, entry)| servers::from_entry(name, entry))
            .collect(),
        extras: Some(Arc::new(options)),
        ..Definition::default()
    };
    if source.package.is_some() {
        // Not reported as ignored: other products that load the plugin need the key.
        definition.mark(Role::Name, Effect::Cosmetic);
    }
    definition.finish()
}

/// A review doubts a syntax error in a file that declares hooks or servers. Claude Code reads its own
/// folder and plugins with a more forgiving parser, so the review has that second opinion already.
fn settled(source: &Source, fault: Box<Fault>) -> Box<Fault> {
    let folder = source.path.as_deref();
    let is_shared =
        source.package.is_some() || folder.is_some_and(|folder| folder.ends_with(CLAUDE_AGENTS));
    match fault.kind {
        FaultKind::Syntax(_) if is_shared => fault.of_kind(FaultKind::Invalid),
        _ => fault,
    }
}

/// The fault of a definition whose name or id belongs to a built-in agent that no file may change.
pub(super) fn reserved_name(definition: &Definition) -> Option<Box<Fault>> {
    let names = [definition.name.raw(), &Options::of(definition).id];
    let reserved = names
        .into_iter()
        .filter_map(|name| DATA.built_ins.get(name))
        .find(|built_in| built_in.class == BuiltInClass::Reserved)?;
    Some(Fault::at(
        Position::line(definition.line_of(Role::Name)),
        format!("`{}` is reserved for a built-in agent", reserved.name),
        "give both the agent and its file another name",
    ))
}

fn check_values(root: &Node) -> Result<(), Mistake> {
    types::check(root, KEY_TYPES)?;
    let model = root.at(&["model"]);
    if model.is_list()
        && (model.items().is_empty() || model.texts().any(|name| name.trim().is_empty()))
    {
        let cause = "the list under `model` is empty, or has a blank entry";
        return Err(Mistake::new(
            model,
            cause,
            "name a model, or remove the key",
        ));
    }
    let policy = root.at(&["model-policy"]);
    if !matches!(policy.text(), None | Some("preferred" | "required")) {
        let cause = "`model-policy` is neither `preferred` nor `required`";
        return Err(Mistake::new(policy, cause, "write one of the two"));
    }
    types::check(root.at(&["github"]), &[("toolsets", Type::TextList)])?;

    let entries = root.at(&["mcp-servers"]);
    if !entries.is_null() {
        types::check(root, &[("mcp-servers", Type::Mapping)])?;
    }
    for (name, entry) in entries.entries() {
        servers::check_inline(name, entry)?;
    }
    let hook_mistakes = hooks::mistakes(root.at(&["hooks"]), Holder::Definition);
    match hook_mistakes.into_iter().next() {
        Some(mistake) => Err(mistake),
        None => Ok(()),
    }
}

/// Text is cut at commas and trimmed. The items of a list are taken as they are.
fn tool_list(tools: &Node) -> Vec<String> {
    match tools.text() {
        Some(text) => {
            let names = text.split(',').map(str::trim);
            names
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect()
        }
        None => tools.texts().map(str::to_owned).collect(),
    }
}

fn options(root: &Node, id: String) -> Options {
    let hidden_by = match root.get("disable-model-invocation") {
        Some(switch) if switch.is_true() => Some("disable-model-invocation: true"),
        None if root.at(&["infer"]).is_false() => Some("infer: false"),
        _ => None,
    };
    let models = root.at(&["model"]).texts();
    let entries = root.at(&["mcp-servers"]).entries().into_iter();
    Options {
        id,
        hidden_by,
        is_model_required: root.at(&["model-policy"]).text() == Some("required"),
        further_models: models.skip(1).map(str::to_owned).collect(),
        includes_instructions: root.at(&["include-custom-instructions"]).is_true(),
        reasoning_effort: root.at(&["reasoning-effort"]).text().map(str::to_owned),
        servers: entries
            .map(|(name, entry)| servers::tools_of(name, entry))
            .collect(),
    }
}
