//! The hooks outside definitions, and the places that name an agent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::asset::ASSET;
use super::header::Document;
use super::plugins::Plugin;
use super::session::ClaudeCode;
use super::tools::names::{canonical, specifier};
use super::{calls, folders, skill_index};
use crate::agent::{Agent, Outcome, Role, Scope, Tier, Verdict};
use crate::base::parallel;
use crate::format::Node;
use crate::fs::Links;
use crate::harness::claude_code::plugins::path_inside;
use crate::harness::kit::hooks::{Shape, under_event};
use crate::harness::wiring::{AgentReference, ReferenceKind, WiredHook, Wiring};
use crate::text::{Untrusted, nearest};
use crate::workspace::Workspace;

/// A file of the user's own, with the plugin that it is in.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a Arc<Path>,
    plugin: Option<&'a Plugin>,
}

/// All that the user's own files wire up. Installed plugins and managed settings are someone else's.
pub(super) fn of(claude: &ClaudeCode, roster: &[Agent<'_>]) -> Wiring {
    let mut wiring = Wiring::default();
    for layer in claude
        .config
        .settings
        .iter()
        .filter(|layer| layer.tier != Tier::Managed)
    {
        add_settings(
            &mut wiring,
            Place {
                path: &layer.path,
                plugin: None,
            },
            &layer.root,
        );
    }
    for base in skill_index::base_folders(&claude.config) {
        add_skills(&mut wiring, &claude.workspace, &base, None);
    }
    let plugins = claude.plugins.iter().chain(&claude.published.plugins);
    for plugin in plugins.filter(|plugin| plugin.loads() && plugin.scope != Scope::Vendor) {
        for (path, events) in &plugin.hooks {
            add_hooks(
                &mut wiring,
                Place {
                    path,
                    plugin: Some(plugin),
                },
                events,
            );
        }
        add_skills(&mut wiring, &claude.workspace, &plugin.root, Some(plugin));
    }
    parallel::extend(&mut wiring.references, roster, |agent| {
        references_of(*agent)
    });
    wiring
}

fn add_settings(wiring: &mut Wiring, place: Place, root: &Node) {
    add_hooks(wiring, place, root.at(&["hooks"]));
    wiring
        .references
        .extend(place.reference(root.at(&["agent"]), ReferenceKind::MainAgent));
    for kind in ["allow", "ask", "deny"] {
        for rule in root.at(&["permissions", kind]).items() {
            for name in agents_in_rule(rule.text().unwrap_or_default()) {
                wiring
                    .references
                    .push(place.reference_to(name, rule.line, ReferenceKind::Rule));
            }
        }
    }
}

fn add_hooks(wiring: &mut Wiring, place: Place, events: &Node) {
    for (event, groups) in events.entries() {
        let verdict = match nearest(event, ASSET.events.all()) {
            // An event that is like none may be one that Claude Code has since gained.
            Some(guess) if !ASSET.events.contains(event) => Outcome::Dropped
                .because("there is no event of this name, so the hook never runs")
                .suggesting(Some(guess)),
            _ => Verdict::APPLIES,
        };
        for hook in under_event(event, groups, &verdict, Shape::Strict).hooks {
            let plugin = place.plugin.map(|plugin| plugin.root.clone());
            wiring.hooks.push(WiredHook {
                hook,
                path: place.path.clone(),
                plugin,
            });
        }
    }
}

/// Adds the skills and the slash commands under `base`.
fn add_skills(wiring: &mut Wiring, workspace: &Workspace, base: &Path, plugin: Option<&Plugin>) {
    let mut places = vec![base.join("skills"), base.join("commands")];
    if let Some(plugin) = plugin {
        for key in ["skills", "commands"] {
            places.extend(
                plugin
                    .manifest
                    .at(&[key])
                    .one_or_many()
                    .filter_map(|written| path_inside(base, written)),
            );
        }
    }
    let mut paths = BTreeSet::new();
    for place in places {
        paths.extend(invocable_files(workspace, place));
    }

    let paths = Vec::from_iter(paths);
    // A file that cannot be read is the review's to report.
    let files = parallel::map(&paths, parallel::MANY_FILES, |path| {
        workspace.files.text(path)
    });
    for file in files.into_iter().flatten() {
        let place = Place {
            path: &file.path,
            plugin,
        };
        wiring
            .references
            .extend(calls::in_file(&file).iter().map(|(position, name)| {
                place.reference_to(name.raw(), position.line, ReferenceKind::Call)
            }));
        // Parsing is the slow part, and few skills have either key.
        let fields = file.fields_text();
        if (fields.contains("agent") || fields.contains("hooks"))
            && let Ok(frontmatter) = Document::read(&file).frontmatter
        {
            add_hooks(wiring, place, frontmatter.at(&["hooks"]));
            if frontmatter.at(&["context"]).text() == Some("fork") {
                wiring
                    .references
                    .extend(place.reference(frontmatter.at(&["agent"]), ReferenceKind::Fork));
            }
        }
    }
}

/// The commands under a folder of commands, or the `SKILL.md` of a skill or of each in a folder.
fn invocable_files(workspace: &Workspace, place: PathBuf) -> Vec<PathBuf> {
    if folders::has_extension(&place, "md") {
        return vec![place];
    }
    if place.ends_with("commands") {
        let walk = workspace
            .files
            .walk(&place, Links::Follow)
            .unwrap_or_default();
        let paths = walk
            .found
            .into_iter()
            .map(|(entry, _)| entry.path.to_path_buf());
        return paths
            .filter(|path| folders::has_extension(path, "md"))
            .collect();
    }
    let mut skills: Vec<PathBuf> = workspace
        .files
        .entries(&place)
        .iter()
        .map(|entry| entry.path.join("SKILL.md"))
        .collect();
    skills.push(place.join("SKILL.md"));
    skills
}

/// The agents that one agent names in its tools and its instructions.
fn references_of(agent: Agent<'_>) -> Vec<AgentReference> {
    let Some(file) = agent
        .definition
        .body
        .file()
        .filter(|_| agent.source.scope != Scope::Vendor)
    else {
        return Vec::new();
    };
    let package = agent.source.package.as_ref();
    let reference = |name: &str, line, column, kind| AgentReference {
        name: Untrusted::prose(name),
        path: file.path.clone(),
        line,
        column,
        kind,
        package: package.map(|package| package.name.clone()),
    };
    let mut references = Vec::new();
    for (position, name) in &agent.definition.calls {
        references.push(reference(
            name.raw(),
            position.line,
            Some(position.column),
            ReferenceKind::Call,
        ));
    }
    for name in agent
        .definition
        .listed_tools()
        .iter()
        .flat_map(|entry| agents_in_rule(entry))
    {
        references.push(reference(
            name,
            agent.definition.line_of(Role::Tools),
            None,
            ReferenceKind::Rule,
        ));
    }
    references
}

/// `Agent(a, b)` gives `a` and `b`. Any other rule gives nothing.
fn agents_in_rule(rule: &str) -> impl Iterator<Item = &str> {
    let names = specifier(rule)
        .filter(|_| canonical(rule) == "Agent")
        .unwrap_or_default();
    names
        .split(',')
        .map(str::trim)
        .filter(|name| !matches!(*name, "" | "*"))
}

impl Place<'_> {
    fn reference(self, value: &Node, kind: ReferenceKind) -> Option<AgentReference> {
        Some(self.reference_to(value.text()?, value.line, kind))
    }

    fn reference_to(self, name: &str, line: usize, kind: ReferenceKind) -> AgentReference {
        AgentReference {
            name: Untrusted::prose(name),
            path: self.path.clone(),
            line,
            column: None,
            kind,
            package: self.plugin.map(|plugin| plugin.name.clone()),
        }
    }
}
