//! What else Mecatl takes from a workspace: permission rules and prompt text.

use std::path::Path;

use super::{header, paths, permissions, settings, skill_file};
use crate::agent::{Capability, FaultKind, Setting, SettingEffect, Survey, TrustRequirement};
use crate::format::{Format, Node};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// The files and folders besides instruction files whose text can reach a model.
const PROMPT_TEXT: &[&str] = &[
    ".mecatl/soul.md",
    ".mecatl/rules",
    ".mecatl/commands",
    ".mecatl/skills",
    ".mecatl/agents-memory",
    ".claude/rules",
    ".claude/commands",
    ".claude/skills",
];

/// All that the workspace gives Mecatl apart from definitions.
pub(super) fn survey(workspace: &Workspace) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::Folder);
    for name in paths::PROJECT_SETTINGS {
        own_permissions(workspace, &mut surveyor, &workspace.root.join(name));
    }
    for name in paths::IMPORTED_SETTINGS {
        imported_permissions(&mut surveyor, &workspace.root.join(name));
    }
    surveyor.prompt_texts(&workspace.root, PROMPT_TEXT);
    surveyor.instruction_files(paths::INSTRUCTION_FILES, 0);
    unexamined_skills(workspace, &mut surveyor);
    surveyor.survey
}

/// Records the rules in one of Mecatl's own settings files.
fn own_permissions(workspace: &Workspace, surveyor: &mut Surveyor, path: &Path) {
    let Some(entry) = workspace.files.find(path) else {
        return;
    };
    // The review itself reports a listed file that cannot be read.
    surveyor
        .survey
        .files
        .push((entry.clone(), surveyor.requirement));
    let Ok(file) = workspace.files.read(&entry) else {
        return;
    };
    let root = match settings::parse(file.raw()) {
        Ok(root) => root,
        Err(error) => return surveyor.unexamined(path, error),
    };

    // A skipped file guards nothing. Its allow rules are still shown, as one small edit revives them.
    let is_usable =
        entry.size() <= permissions::MAX_FILE_BYTES && permissions::check(&root).is_ok();
    let when = if is_usable {
        "reads the file again whenever it changes, so a rule that is added later needs no new trust"
    } else {
        "applies it once the file is corrected, and until then skips the whole file, deny rules included"
    };
    for keys in [permissions::MAIN_AGENT, permissions::CHILDREN] {
        let section = root.at(keys);
        if is_usable {
            guards(surveyor, path, section);
        }
        let key = format!("{}.allow", keys.join("."));
        allow_rules(surveyor, path, &key, section.at(&["allow"]), when);
    }
}

/// Records the rules in one of Claude Code's settings files, as Mecatl would import them.
fn imported_permissions(surveyor: &mut Surveyor, path: &Path) {
    const WHEN: &str =
        "applies it only with --import-claude-permissions, which mecatui has switched on";
    let Some(root) = surveyor.settings(path, Format::Json) else {
        return;
    };
    for section in go_fields(&root, "permissions") {
        guards(surveyor, path, section);
        // A later list replaces an earlier one, but a null item keeps the earlier rule, so all are shown.
        for rules in go_fields(section, "allow") {
            allow_rules(surveyor, path, "permissions.allow", rules, WHEN);
        }
    }
}

/// The values that Go's JSON decoder puts into the field `name`: it matches every key, in any case.
///
/// For `allow` in `{"allow": [], "ALLOW": ["Bash"]}` these are both lists.
fn go_fields<'a>(object: &'a Node, name: &str) -> Vec<&'a Node> {
    let mut values = Vec::new();
    for (key, value) in object.pairs() {
        // Unicode's case folding also makes the long s an `s`, and the Kelvin sign a `k`.
        let key = key
            .text()
            .unwrap_or_default()
            .replace('\u{17f}', "s")
            .replace('\u{212a}', "k");
        if key.eq_ignore_ascii_case(name) {
            values.push(value);
        }
    }
    values
}

/// Records the deny and ask rules in one mapping of permissions.
fn guards(surveyor: &mut Surveyor, path: &Path, section: &Node) {
    for kind in ["deny", "ask"] {
        // Of several lists under one key, only the last is sure to count.
        if let Some(rules) = go_fields(section, kind).last() {
            surveyor.guards(path, kind, rules.texts());
        }
    }
}

fn allow_rules(surveyor: &mut Surveyor, path: &Path, key: &str, rules: &Node, when: &'static str) {
    // A rule that is written without a list around it is shown too.
    for rule in rules.items().iter().chain([rules]) {
        let Some(text) = rule.text() else { continue };
        let setting = Setting {
            key: key.to_owned(),
            line: rule.line,
            effect: SettingEffect::AllowsTool,
            value: Untrusted::command(text),
        };
        surveyor.add(path, Capability::Setting(setting), when);
    }
}

/// Reports each surveyed skill whose header muster cannot read as Mecatl does.
fn unexamined_skills(workspace: &Workspace, surveyor: &mut Surveyor) {
    // Claude Code's survey reports those under `.claude`, where a header can also hold hooks.
    let own_skills = workspace.root.join(".mecatl/skills");
    for (entry, _) in surveyor.survey.files.clone() {
        if entry.name() == skill_file::FILE_NAME
            && entry.path.starts_with(&own_skills)
            && let Ok(file) = workspace.files.read(&entry)
            && let Err(fault) = header::split(&file)
            && fault.kind == FaultKind::Unchecked
        {
            surveyor.unexamined(&entry.path, &fault.cause);
        }
    }
}
