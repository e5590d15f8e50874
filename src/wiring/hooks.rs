//! Hooks that cannot work.

use std::path::Path;

use crate::agent::{Agent, Child, Hook, HookKind, Outcome, SessionHook, Verdict};
use crate::catalog::Catalog;
use crate::harness::AfterFailure;
use crate::reach::{self, Defect, DefectKind};

/// Why a hook does nothing, or fails each time.
pub(crate) struct DeadHook {
    /// Which of the causes this is.
    pub kind: &'static str,
    /// The word in the file that is at fault.
    pub word: String,
    pub cause: String,
    /// What follows, in words that follow the harness's name.
    pub consequence: &'static str,
    pub fix: String,
    /// Whether it was meant to block tool calls.
    pub is_guard: bool,
    /// Whether the harness never starts it, as opposed to starting it in vain.
    never_fires: bool,
}

/// Why a hook that `path` declares cannot work, if that is certain. `plugin` is the folder of its plugin.
pub(crate) fn diagnose(
    catalog: &Catalog,
    hook: &Hook,
    path: Option<&Path>,
    plugin: Option<&Path>,
) -> Option<DeadHook> {
    if hook.verdict.outcome == Outcome::Dropped {
        return Some(dropped(hook));
    }
    if let Some(verdict) = catalog.behaviour.why_matcher_is_dead(hook) {
        return Some(with_dead_matcher(hook, &verdict));
    }
    if hook.kind != HookKind::Command {
        return None;
    }

    let workspace = &catalog.workspace;
    let runner = catalog.behaviour.hook_runner();
    let path = path?;
    let is_projects = plugin.is_none() && belongs_to_project(catalog, path);
    let is_users = !path.starts_with(
        workspace
            .repository_root(&workspace.root)
            .unwrap_or(&workspace.root),
    );
    let setting = reach::Setting {
        project: is_projects.then_some(workspace.root.as_path()),
        plugin,
        home: workspace
            .home()
            .filter(|home| is_users && plugin.is_none() && path.starts_with(home)),
        project_variables: runner.project_variables,
        plugin_variables: runner.plugin_variables,
    };
    let defect = reach::defect_of(workspace, hook.action.raw(), &setting)?;
    Some(failing(catalog, hook, &defect))
}

/// Whether a file is in one of the harness's folders in this very project, and so is meant to run here.
fn belongs_to_project(catalog: &Catalog, path: &Path) -> bool {
    let root = &catalog.workspace.root;
    // In the home folder these are the user's files, which are meant for every project.
    Some(root.as_path()) != catalog.workspace.home()
        && catalog
            .harness
            .project_names
            .iter()
            .any(|name| path.starts_with(root.join(name)))
}

fn dropped(hook: &Hook) -> DeadHook {
    let meant = hook.verdict.suggestion.as_deref();
    let as_meant = Hook {
        event: meant.unwrap_or(&hook.event).to_owned(),
        ..hook.clone()
    };
    let is_guard = as_meant.as_guard().is_some();
    DeadHook {
        kind: "dropped",
        word: String::new(),
        cause: format!("the hook `{}` is dropped: {}", hook.event, hook.verdict.why),
        consequence: when_never_fired(is_guard),
        fix: match meant {
            Some(event) => format!("write `{event}`"),
            None => "give it an event that fires here, and the shape that the harness documents"
                .to_owned(),
        },
        is_guard,
        never_fires: true,
    }
}

fn with_dead_matcher(hook: &Hook, verdict: &Verdict) -> DeadHook {
    let matcher = hook.matcher.clone().unwrap_or_default();
    let is_guard = hook.as_guard().is_some();
    DeadHook {
        kind: "matcher",
        cause: format!("the matcher `{matcher}` can match no tool: {}", verdict.why),
        word: matcher,
        consequence: when_never_fired(is_guard),
        fix: match &verdict.suggestion {
            Some(matcher) => format!("write `{matcher}`"),
            None => "name the tools, with `|` between them".to_owned(),
        },
        is_guard,
        never_fires: true,
    }
}

fn when_never_fired(is_guard: bool) -> &'static str {
    if is_guard {
        "never runs this guard, so every call is let through"
    } else {
        "never runs the hook"
    }
}

fn failing(catalog: &Catalog, hook: &Hook, defect: &Defect) -> DeadHook {
    let runner = catalog.behaviour.hook_runner();
    let script = catalog.workspace.short(&defect.script);
    let (kind, cause, fix) = match defect.kind {
        DefectKind::Missing => (
            "missing",
            "is not there",
            "add the script, or correct the path".to_owned(),
        ),
        DefectKind::NotFromPlugin => {
            let variable = runner.plugin_variables.first().unwrap_or(&"PLUGIN_ROOT");
            let cause = "is in the plugin, but the command looks for it in the user's project";
            (
                "not-from-plugin",
                cause,
                format!("start the path with `${{{variable}}}/`"),
            )
        }
        DefectKind::NoRunBit => (
            "run-bit",
            "has no run bit",
            format!("run `chmod +x` on {script}, and commit that"),
        ),
        DefectKind::CarriageReturn => (
            "line-ends",
            "has CRLF line ends, so its interpreter is not found",
            "save it with LF line ends".to_owned(),
        ),
    };
    let is_guard = hook.as_guard().is_some();
    let consequence = match (runner.after_failure)(defect.exit_code) {
        _ if !is_guard => "runs the command, which fails each time",
        AfterFailure::LetThrough => {
            "takes the failure for no objection, so every call is let through"
        }
        AfterFailure::Blocked => {
            "takes the failure for an objection, so every matching call is blocked"
        }
        AfterFailure::Unknown => {
            "gets only an error from this guard; whether the call then goes ahead is not known"
        }
    };
    DeadHook {
        kind,
        word: hook
            .action
            .raw()
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_owned(),
        cause: format!("the script {script} {cause}"),
        consequence,
        fix,
        is_guard,
        never_fires: false,
    }
}

/// Gives each of a child's hooks that cannot work a verdict which says so.
pub(crate) fn mark_dead_hooks(
    catalog: &Catalog,
    agent: Agent<'_>,
    child: &mut Child<'_>,
    others: &mut [SessionHook],
) {
    let plugin = agent
        .source
        .package
        .as_ref()
        .map(|package| package.root.as_path());
    for (hook, verdict) in child
        .hooks
        .iter_mut()
        .filter(|(_, verdict)| verdict.takes_effect())
    {
        if let Some(dead) = diagnose(catalog, hook, agent.path, plugin) {
            *verdict = dead.verdict();
        }
    }
    for other in others
        .iter_mut()
        .filter(|other| other.hook.verdict.takes_effect())
    {
        let plugin = other
            .path
            .ancestors()
            .find(|folder| catalog.behaviour.is_plugin(folder));
        if let Some(dead) = diagnose(catalog, &other.hook, Some(&other.path), plugin) {
            other.hook.verdict = dead.verdict();
        }
    }
}

impl DeadHook {
    fn verdict(&self) -> Verdict {
        let outcome = if self.never_fires {
            Outcome::Dropped
        } else {
            Outcome::Fails
        };
        outcome.because(format!("{}; the harness {}", self.cause, self.consequence))
    }
}
