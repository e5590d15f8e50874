//! Opens a file in the user's editor. No shell is involved, and an absolute path cannot be taken for an option.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};

/// Runs the editor on `path` at `line`, and waits for it.
pub(super) fn edit(environment: &Environment, path: &Path, line: usize) -> Result<()> {
    let (program, arguments) = editor(environment)?;
    let mut command = Command::new(&program);
    command.args(arguments);

    let mut path_and_line = OsString::from(path);
    path_and_line.push(format!(":{line}"));
    match Path::new(&program).file_stem().and_then(OsStr::to_str) {
        Some("code" | "codium" | "cursor") => command.arg("--goto").arg(path_and_line),
        Some("subl" | "zed" | "hx") => command.arg(path_and_line),
        Some("notepad") => command.arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };

    let status = command.status().map_err(Error::during(format!(
        "cannot start {program}; set VISUAL or EDITOR"
    )))?;
    if !status.success() {
        return Err(Error::new(format!("{program} ended with {status}")));
    }
    Ok(())
}

/// The editor's program, and the arguments that the user gave it.
fn editor(environment: &Environment) -> Result<(String, Vec<String>)> {
    let chosen = environment.text("VISUAL").or(environment.text("EDITOR"));
    let setting = chosen.unwrap_or(environment.os.default_editor());
    // A path with spaces in it is often set without quotes.
    if Path::new(setting).is_absolute() && Path::new(setting).is_file() {
        return Ok((setting.to_owned(), Vec::new()));
    }
    let mut words = shlex::split(setting).unwrap_or_default().into_iter();
    match words.next() {
        Some(program) => Ok((program, words.collect())),
        None => Err(Error::new(format!(
            "cannot make sense of the editor `{setting}`"
        ))),
    }
}
