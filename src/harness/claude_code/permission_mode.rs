//! How far a child may act without asking: as its file says, or as its parent does.

use super::config::Config;
use crate::agent::{Call, Child, Definition, Effect, PermissionMode, Role};
use crate::harness::kit::remarks::loosened_mode;
use crate::text::Message;

/// Claude Code's permission modes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "camelCase")]
enum Mode {
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Auto,
    BypassPermissions,
}

/// The names of the modes, with the default first.
pub(super) const NAMES: &[&str] = <Mode as strum::VariantNames>::VARIANTS;

impl Mode {
    fn parse(written: &str) -> Option<Self> {
        match written {
            "manual" => Some(Self::Default),
            _ => written.parse().ok(),
        }
    }

    fn name(self) -> &'static str {
        self.into()
    }
}

/// Whether a mode of this name is known to ask at least as often as the default does.
pub(super) fn keeps_prompts(written: &str) -> bool {
    matches!(
        Mode::parse(written),
        Some(Mode::Default | Mode::Plan | Mode::DontAsk)
    )
}

/// Sets the child's mode, and says what became of the one that its file asks for.
pub(super) fn resolve(config: &Config, definition: &Definition, call: &Call, child: &mut Child) {
    let parent_name = call.mode.as_deref().or(config.default_mode());
    let parent = parent_name.and_then(Mode::parse).unwrap_or(Mode::Default);
    if matches!(parent, Mode::Auto | Mode::BypassPermissions) {
        child.assume(format!(
            "a parent in `{}` mode passes that mode on, as documented; this was not observed",
            parent.name()
        ));
    }
    child.permission_mode = Some(PermissionMode {
        name: parent.name(),
        reason: "inherited from the parent".into(),
    });

    let Some(written) = definition.permission_mode.as_deref() else {
        return;
    };
    let Some(wanted) = Mode::parse(written) else {
        let why = "Claude Code has no permission mode of this name, and letter case matters";
        child
            .effects
            .push((Role::Mode, Effect::Ignored(why.into())));
        return;
    };
    if let Some(consequence) = loosening(wanted) {
        let remark = loosened_mode(definition, written, consequence);
        child.remarks.push(remark);
    }
    if let Some(why) = why_ignored(wanted, parent) {
        child.effects.push((Role::Mode, Effect::Ignored(why)));
        return;
    }
    child.permission_mode = Some(PermissionMode {
        name: wanted.name(),
        reason: "set in the file".into(),
    });
}

/// Why a child does not get the mode that its file asks for.
fn why_ignored(wanted: Mode, parent: Mode) -> Option<Message> {
    if wanted == parent {
        return None;
    }
    if !matches!(parent, Mode::Default | Mode::DontAsk) {
        let why = format!(
            "Claude Code ignores it, because a parent in `{}` mode decides for its children",
            parent.name()
        );
        return Some(why.into());
    }
    if wanted == Mode::BypassPermissions {
        let why = "Claude Code gives a child `bypassPermissions` only if its parent has it";
        return Some(why.into());
    }
    None
}

/// What Claude Code does in a mode that asks less often. It follows the harness's name.
fn loosening(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::AcceptEdits => Some("lets the child edit files without asking"),
        Mode::Auto => Some("lets a classifier approve the child's actions instead of you"),
        Mode::BypassPermissions => {
            Some("loads the file, but gives a child this mode only if its parent has it")
        }
        Mode::Default | Mode::Plan | Mode::DontAsk => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_parent_that_asks_lets_the_file_decide() {
        for (wanted, parent, is_used) in [
            (Mode::AcceptEdits, Mode::Default, true),
            (Mode::Plan, Mode::DontAsk, true),
            (Mode::BypassPermissions, Mode::Default, false),
            (Mode::BypassPermissions, Mode::BypassPermissions, true),
            (Mode::Plan, Mode::AcceptEdits, false),
            (Mode::Default, Mode::Plan, false),
        ] {
            let why = why_ignored(wanted, parent);
            assert_eq!(why.is_none(), is_used, "{wanted:?} under {parent:?}");
        }
    }
}
