//! Opens a file in the user's editor. No shell is involved, and an absolute path cannot be taken for an option.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::platform::Os;

/// Runs the editor on `path` at `line`, and waits for it.
pub(super) fn edit(environment: &Environment, path: &Path, line: usize) -> Result<()> {
    let (program, arguments) = editor(environment)?;
    let mut command = Command::new(launcher(environment, &program));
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
    let mut words = words_of(setting, environment.os).into_iter();
    match words.next() {
        Some(program) => Ok((program, words.collect())),
        None => Err(Error::new(format!(
            "cannot make sense of the editor `{setting}`"
        ))),
    }
}

/// The words of a command line. Windows quotes only with `"`, and its backslashes are part of a path.
fn words_of(line: &str, os: Os) -> Vec<String> {
    if os != Os::Windows {
        return shlex::split(line).unwrap_or_default();
    }
    let mut is_quoted = false;
    let words = line.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.replace('"', ""))
        .collect()
}

/// The file to start for `program`.
///
/// On Windows, Rust adds only `.exe` to a bare name, and editors such as VS Code come as `code.cmd`.
/// Only the absolute folders on the `PATH` are searched, so a workspace cannot supply the editor.
fn launcher(environment: &Environment, program: &str) -> PathBuf {
    if environment.os == Os::Windows && !program.contains(['/', '\\', '.']) {
        let folders = environment
            .text("PATH")
            .unwrap_or_default()
            .split(';')
            .map(Path::new);
        for folder in folders.filter(|folder| folder.is_absolute()) {
            for ending in ["exe", "cmd", "bat"] {
                let file = folder.join(format!("{program}.{ending}"));
                if file.is_file() {
                    return file;
                }
            }
        }
    }
    program.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_the_backslashes_of_a_path() {
        assert_eq!(
            words_of(r"C:\tools\vim.exe -n", Os::Windows),
            [r"C:\tools\vim.exe", "-n"]
        );
        assert_eq!(
            words_of(r#""C:\Bob's Tools\e.exe"  --wait"#, Os::Windows),
            [r"C:\Bob's Tools\e.exe", "--wait"]
        );
        assert_eq!(words_of(r"my\ editor -n", Os::Linux), ["my editor", "-n"]);
    }

    #[test]
    fn windows_finds_a_launcher_by_its_bare_name() {
        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("code.cmd");
        std::fs::write(&script, "").unwrap();
        let variables = [(
            "Path".into(),
            format!(".;{}", folder.path().display()).into(),
        )];
        let on = |os| Environment::new(os, folder.path().into(), variables.clone());

        assert_eq!(launcher(&on(Os::Windows), "code"), script);
        assert_eq!(launcher(&on(Os::Windows), "vim"), Path::new("vim"));
        assert_eq!(launcher(&on(Os::Linux), "code"), Path::new("code"));
    }
}
