//! A scratch workspace and home, and the real binary run in them with nothing else in its environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use muster::testing::{Disk, Environment, Os, Workspace};
use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_muster");

pub(crate) struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub variables: Vec<(String, String)>,
}

pub(crate) struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A definition with these further frontmatter lines.
pub(crate) fn agent(name: &str, fields: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: About {name}.\n{fields}{}---\nDo the work.\n",
        if fields.is_empty() { "" } else { "\n" }
    )
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["workspace", "home"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        let variables = vec![
            ("HOME".into(), root.join("home").display().to_string()),
            ("ENABLE_TOOL_SEARCH".into(), "false".into()),
        ];
        Self {
            _folder: folder,
            root,
            variables,
        }
    }

    /// `~/x` is in the home, `/x` at the sandbox's root, and anything else in the workspace.
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let name = name.as_ref();
        let in_home = name
            .strip_prefix("~")
            .map(|rest| self.root.join("home").join(rest));
        in_home
            .or(name.strip_prefix("/").map(|rest| self.root.join(rest)))
            .unwrap_or_else(|_| self.root.join("workspace").join(name))
    }

    fn prepare(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.prepare(name), content).unwrap();
        self
    }

    /// Writes a file with a run bit.
    pub(crate) fn executable(&self, name: &str, content: &str) -> &Self {
        self.write(name, content).set_mode(name, 0o755)
    }

    pub(crate) fn set_mode(&self, name: &str, mode: u32) -> &Self {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(name), permissions).unwrap();
        self
    }

    /// Writes `.claude/agents/NAME.md`.
    pub(crate) fn agent(&self, name: &str, fields: &str) -> &Self {
        self.write(format!(".claude/agents/{name}.md"), agent(name, fields))
    }

    /// Writes project settings with one hook.
    pub(crate) fn hook(&self, event: &str, command: &str) -> &Self {
        let settings =
            json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}});
        self.write(".claude/settings.json", settings.to_string())
    }

    pub(crate) fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    /// Commits all that is in the workspace, which becomes a repository if it is none.
    pub(crate) fn commit(&self) -> &Self {
        for line in ["init", "add --all", "commit --allow-empty --message change"] {
            self.git(line);
        }
        self
    }

    pub(crate) fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.prepare(name)).unwrap();
        self
    }

    pub(crate) fn pipe(&self, name: &str) -> &Self {
        assert!(
            Command::new("mkfifo")
                .arg(self.prepare(name))
                .status()
                .unwrap()
                .success()
        );
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn set(&mut self, name: &str, value: impl AsRef<str>) -> &mut Self {
        self.variables.retain(|(known, _)| known != name);
        self.variables
            .push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.variables.clone())
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command
    }

    pub(crate) fn run_words(&self, words: &[impl AsRef<std::ffi::OsStr>]) -> Run {
        Run::of(self.program(BINARY).args(words))
    }

    /// Runs a command line, split as a shell would.
    pub(crate) fn run(&self, line: &str) -> Run {
        self.run_words(&shlex::split(line).unwrap())
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    #[track_caller]
    pub(crate) fn git(&self, line: &str) -> String {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "init.defaultBranch=main",
        ];
        let run = Run::of(
            self.program("git")
                .env("PATH", std::env::var_os("PATH").unwrap())
                .args(identity)
                .args(shlex::split(line).unwrap()),
        );
        assert_eq!(run.code, 0, "git {line}: {}", run.err);
        run.out
    }

    pub(crate) fn workspace(&self) -> Workspace {
        self.workspace_on(Os::Linux)
    }

    pub(crate) fn workspace_on(&self, os: Os) -> Workspace {
        let variables = self
            .variables
            .iter()
            .map(|(name, value)| (name.into(), value.into()));
        Workspace::new(
            Environment::new(os, self.path(""), variables),
            Arc::new(Disk),
            Path::new("."),
        )
        .unwrap()
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }

    #[track_caller]
    pub(crate) fn says(&self, code: i32, wanted: &[&str]) -> &Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        super::assert_has(&self.out, wanted);
        self
    }

    /// Exit 2, with one line on stderr.
    #[track_caller]
    pub(crate) fn fails(&self, cause: &str) -> &Self {
        assert_eq!(
            (self.code, self.err.lines().count()),
            (2, 1),
            "{}{}",
            self.out,
            self.err
        );
        super::assert_has(&self.err, &[cause]);
        self
    }

    #[track_caller]
    pub(crate) fn omits(&self, unwanted: &str) -> &Self {
        assert!(
            !self.out.contains(unwanted) && !self.err.contains(unwanted),
            "{unwanted:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}
