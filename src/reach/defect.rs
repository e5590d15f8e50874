//! Whether a command fails before its script has begun, because the script is missing or cannot be started.
//!
//! Unlike the rest of this module, this must never guess. Only a single plain command is judged.

use std::path::{Path, PathBuf};

use super::programs::{PROGRAMS, program_name};
use crate::base::platform::Os;
use crate::format::shell::{self, UNKNOWN};
use crate::fs::{self, DirEntry, Kind, PartKind, without_dots};
use crate::workspace::Workspace;

/// Launchers that are given a script as their first operand, each with its exit code when that is missing.
const LAUNCHERS: [(&[&str], u8); 11] = [
    (&["sh"], 2),
    (&["bash"], 127),
    (&["zsh"], 127),
    (&["python"], 2),
    (&["python3"], 2),
    (&["perl"], 2),
    (&["ruby"], 1),
    (&["node"], 1),
    (&["npx", "tsx"], 1),
    (&["uv", "run", "--script"], 2),
    (&["uv", "run"], 2),
];

const NOT_FOUND: u8 = 127;
const NOT_EXECUTABLE: u8 = 126;

/// Why a command cannot work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Defect {
    pub kind: DefectKind,
    pub script: PathBuf,
    /// The exit code that the command then has.
    pub exit_code: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefectKind {
    Missing,
    /// It is in the plugin, and the command looks for it in the user's project.
    NotFromPlugin,
    NoRunBit,
    /// Its first line ends in a carriage return, which becomes part of the interpreter's name.
    CarriageReturn,
}

/// What is known of where a command runs.
pub(crate) struct Setting<'a> {
    /// The project's folder, in which it starts. `None` for a command that is meant for any project.
    pub project: Option<&'a Path>,
    /// The folder of the plugin that declares it.
    pub plugin: Option<&'a Path>,
    /// The user's home, if the command is the user's own. A shared one may be meant for another home.
    pub home: Option<&'a Path>,
    /// The variables that hold the project's folder, and those that hold the plugin's.
    pub project_variables: &'a [&'a str],
    pub plugin_variables: &'a [&'a str],
}

/// The defect of `command`, if it certainly has one.
pub(crate) fn defect_of(workspace: &Workspace, command: &str, setting: &Setting) -> Option<Defect> {
    let (written, launcher_exit) = script_of(command, setting)?;
    let script = match written.strip_prefix("~/") {
        Some(rest) => setting.home?.join(rest),
        None if Path::new(&written).is_absolute() => PathBuf::from(&written),
        None => match (setting.project, setting.plugin) {
            (Some(project), _) => project.join(&written),
            (None, plugin) => return not_from_plugin(workspace, plugin?, &written, launcher_exit),
        },
    };
    let script = without_dots(&script);
    let mut folders = [setting.project, setting.plugin, setting.home]
        .into_iter()
        .flatten();
    let inside = folders.find_map(|folder| script.strip_prefix(folder).ok())?;

    let (kind, exit_code) = match (workspace.files.find(&script), launcher_exit) {
        (None, _) if may_appear(workspace, &script, inside) => return None,
        (None, exit) => (DefectKind::Missing, exit.unwrap_or(NOT_FOUND)),
        (Some(_), Some(_)) => return None,
        (Some(entry), None) => why_it_cannot_start(workspace, &entry)?,
    };
    Some(Defect {
        kind,
        script,
        exit_code,
    })
}

/// The script that a single plain command runs, with its launcher's exit code if it has a launcher.
fn script_of(command: &str, setting: &Setting) -> Option<(String, Option<u8>)> {
    let mut variables = Vec::new();
    for (names, folder) in [
        (setting.project_variables, setting.project),
        (setting.plugin_variables, setting.plugin),
    ] {
        if let Some(folder) = folder.and_then(Path::to_str) {
            variables.extend(names.iter().map(|name| (*name, folder)));
        }
    }
    let script = shell::parse_with(command, &variables);
    let [only] = script.commands.as_slice() else {
        return None;
    };
    if script.has_errors || command.contains('\\') {
        return None;
    }

    let mut words = only.texts();
    let name = program_name(words[0]);
    let program = std::mem::replace(&mut words[0], &name);
    let (written, exit) = match LAUNCHERS
        .iter()
        .find(|(launcher, _)| words.starts_with(launcher))
    {
        Some((launcher, exit)) => (*words.get(launcher.len())?, Some(*exit)),
        None => (program, None),
    };
    // A launcher also takes a module's or a program's name, and the shell looks for a bare name on the PATH.
    let is_path = match exit {
        Some(_) => PROGRAMS.language_of(written.as_ref()).is_some() && !written.starts_with('-'),
        None => written.contains('/'),
    };
    let has_one_value = only.words.iter().take(4).all(|word| word.values.len() == 1);
    (is_path && has_one_value && !written.contains([UNKNOWN, '*', '?', '{', ':']))
        .then(|| (written.to_owned(), exit))
}

fn not_from_plugin(
    workspace: &Workspace,
    plugin: &Path,
    written: &str,
    exit: Option<u8>,
) -> Option<Defect> {
    let script = workspace.files.find(&without_dots(&plugin.join(written)))?;
    Some(Defect {
        kind: DefectKind::NotFromPlugin,
        script: script.path.to_path_buf(),
        exit_code: exit.unwrap_or(NOT_FOUND),
    })
}

/// Whether an install, a build or a fuller checkout may yet bring a missing script.
fn may_appear(workspace: &Workspace, script: &Path, inside: &Path) -> bool {
    inside.iter().any(fs::is_generated_folder)
        || workspace
            .checkout()
            .parts
            .iter()
            .any(|part| part.kind != PartKind::Submodule && script.starts_with(&part.path))
}

fn why_it_cannot_start(workspace: &Workspace, script: &DirEntry) -> Option<(DefectKind, u8)> {
    match script.kind {
        Kind::Dangling => Some((DefectKind::Missing, NOT_FOUND)),
        _ if workspace.environment.os == Os::Windows || workspace.is_demo => None,
        Kind::File {
            is_executable: false,
            ..
        } => Some((DefectKind::NoRunBit, NOT_EXECUTABLE)),
        _ => {
            let start = workspace.files.read_start(script, 256).ok()?;
            let first_line = start.split(|&byte| byte == b'\n').next()?;
            (first_line.starts_with(b"#!") && first_line.ends_with(b"\r"))
                .then_some((DefectKind::CarriageReturn, NOT_FOUND))
        }
    }
}
