//! Gemini CLI as it is set up for one workspace.

use super::extensions::{self, Extension};
use super::json::{self, Comments};
use super::policy::Policy;
use super::settings::{Settings, SettingsFiles};
use super::trust::{self, Acknowledgments};
use super::variables::Variables;
use super::{folders, overrides};
use crate::agent::{ConfigProblem, Trust};
use crate::format::Node;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::workspace::Workspace;

/// All that Gemini CLI reads when it starts, apart from agents.
pub(super) struct Gemini {
    pub workspace: Workspace,
    pub trust: Trust,
    /// Where the settings switch folder trust off, project agents load even if a variable denies trust.
    pub reads_project_agents: bool,
    pub acknowledgments: Acknowledgments,
    pub variables: Variables,
    pub settings: Settings,
    pub extensions: Vec<Extension>,
    pub policy: Policy,
    /// The servers that the user has switched on or off, by name in lower case.
    pub server_switches: Node,
    pub problems: Vec<ConfigProblem>,
}

impl Gemini {
    pub(super) fn open(workspace: &Workspace) -> Self {
        let mut reader = ConfigReader::new(workspace);
        let files = SettingsFiles::read(workspace, &mut reader);
        let checks_trust = files.checks_folder_trust();
        let trust = trust::of_folder(workspace, &mut reader, checks_trust);
        let variables = Variables::new(workspace, trust.is_trusted());
        let settings = files.apply(trust.is_trusted(), &variables);
        overrides::check(&settings, &mut reader);
        let extensions = extensions::find(workspace, &mut reader);
        Self {
            workspace: workspace.clone(),
            reads_project_agents: trust.is_trusted() || (!checks_trust && trust.what_if.is_none()),
            trust,
            acknowledgments: Acknowledgments::read(workspace, &mut reader),
            variables,
            policy: Policy::read(workspace, &mut reader, &settings, &extensions),
            settings,
            extensions,
            server_switches: server_switches(workspace, &mut reader).unwrap_or_default(),
            problems: reader.problems,
        }
    }

    /// The extensions that apply in this workspace.
    pub(super) fn active_extensions(&self) -> impl Iterator<Item = &Extension> {
        self.extensions.iter().filter(|one| one.unused.is_none())
    }
}

fn server_switches(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Option<Node> {
    let path = folders::user(workspace, "mcp-server-enablement.json")?;
    let on_error = OnError::drops_file("Gemini CLI switches every MCP server on");
    json::read_object(workspace, reader, &path, Comments::Refused, &on_error)
}
