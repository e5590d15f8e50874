//! Opens a file in the user's editor. No shell is involved, and an absolute path cannot be taken for an option.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};

fn command(environment: &Environment, path: &Path, line: usize) -> Result<Command> {
    let setting = environment
        .text("VISUAL")
        .or(environment.text("EDITOR"))
        .unwrap_or(environment.os.default_editor());
    let words = if Path::new(setting).is_file() && Path::new(setting).is_absolute() {
        Some(vec![setting.to_owned()])
    } else {
        shlex::split(setting)
    };
    let words = words
        .filter(|words| !words.is_empty())
        .ok_or_else(|| Error::new(format!("cannot make sense of the editor `{setting}`")))?;
    let mut with_line = OsString::from(path);
    with_line.push(format!(":{line}"));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    match Path::new(&words[0])
        .file_stem()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
    {
        "code" | "codium" | "cursor" => command.arg("--goto").arg(with_line),
        "subl" | "zed" | "hx" => command.arg(with_line),
        "notepad" => command.arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    Ok(command)
}

pub fn edit(environment: &Environment, path: &Path, line: usize) -> Result<()> {
    let mut command = command(environment, path, line)?;
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().map_err(Error::during(format!(
        "cannot start {program}; set VISUAL or EDITOR"
    )))?;
    if status.success() {
        Ok(())
    } else {
        Err(Error::new(format!("{program} ended with {status}")))
    }
}
