//! What a workspace's files enable a harness to do, apart from its definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{Hook, Server, TrustRequirement};
use crate::fs::DirEntry;
use crate::text::{Message, Untrusted};

/// One thing that a harness would do because a file says so.
#[derive(Clone, Debug)]
pub enum Capability {
    Hook(Hook),
    Server(Server),
    /// A command that makes a server's headers, where it waits for something else than the server does.
    HeadersHelper {
        server: String,
        line: usize,
        command: Untrusted,
    },
    Setting(Setting),
    SkillCommand(SkillCommand),
    /// The harness runs the file, by this command, instead of the installed program of that name.
    LocalProgram(Untrusted),
    /// The harness imports or evaluates the file itself, from this line on.
    Code {
        line: usize,
    },
    /// The harness may act on the file, and muster could not examine it, for this reason.
    Unexamined(String),
}

/// One value in a settings file that matters to a reviewer.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its keys from the top of the file, joined by dots.
    pub key: String,
    pub line: usize,
    pub effect: SettingEffect,
    pub value: Untrusted,
}

/// A command that a skill or a slash command runs while it loads.
#[derive(Clone, Debug)]
pub struct SkillCommand {
    pub skill: String,
    pub line: usize,
    pub command: Untrusted,
    /// Whether a rule may let it run with no prompt.
    pub is_permitted: bool,
}

/// What a setting does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SettingEffect {
    /// The value is a command.
    RunsProgram,
    /// The value is one `NAME=value`.
    SetsVariable,
    /// The value is a permission rule, such as `Bash(npm test:*)`.
    AllowsTool,
    LoosensMode,
    WeakensSandbox,
    /// Tools may use a folder outside the workspace.
    OpensFolder,
    /// MCP servers start with no question.
    ApprovesServers,
    EnablesPlugin,
    AddsMarketplace,
    ReplacesMainAgent,
    /// The system prompt is replaced or added to.
    ChangesPrompt,
    /// The user's own hooks, which may be guards, are switched off.
    DisablesHooks,
    /// Requests or data go to the address in the value.
    ContactsHost,
    /// The value is a command that waits until an agent does something, as a formatter does.
    RunsProgramLater,
    /// The value is the path or the package of a JavaScript module, which runs inside the harness.
    ImportsModule,
    /// The value names a package that is fetched from a registry.
    FetchesPackage,
    /// The value names a variable or a file that may be private, and whose text a model is sent.
    DisclosesData,
}

/// A capability, with the file that gives it and what it waits for.
#[derive(Clone, Debug)]
pub struct WorkspaceCapability {
    pub capability: Capability,
    pub path: Arc<Path>,
    pub requirement: TrustRequirement,
    /// When the harness acts on it. It follows the harness's name: "runs it without asking in print mode".
    pub when: Message,
    /// A folder besides the workspace from which its command may name scripts, such as a plugin's.
    pub base: Option<PathBuf>,
}

/// A rule, a hook or a sandbox that restricts, so that its removal loosens things.
#[derive(Clone, Debug)]
pub struct Guard {
    pub path: Arc<Path>,
    /// Such as `deny Bash(rm:*)`. Approval records hold it, so it is never reworded.
    pub rule: Untrusted,
}

/// All that a harness takes from a workspace apart from definitions.
#[derive(Default)]
pub struct Survey {
    pub capabilities: Vec<WorkspaceCapability>,
    /// Settings and prompt text, each with what reading it waits for.
    pub files: Vec<(Arc<DirEntry>, TrustRequirement)>,
    pub guards: Vec<Guard>,
    /// Folders whose scripts an agent may be told to run, besides the harness's own.
    pub script_folders: Vec<PathBuf>,
    /// What the survey saw and left alone, as noun phrases.
    pub not_examined: Vec<Message>,
}
