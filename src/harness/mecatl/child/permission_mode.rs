//! A definition's `permissionMode`, which only a team member obeys.

use strum::{EnumString, IntoStaticStr};

use crate::agent::{Child, Definition, Effect, PermissionMode, Role};
use crate::harness::kit::remarks;
use crate::harness::mecatl::call::Delegation;
use crate::text::Message;

/// The modes that a definition can ask for. Their letter case matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Mode {
    Default,
    Plan,
    AcceptEdits,
}

impl Mode {
    /// The mode that the child runs in.
    pub fn of_child(definition: &Definition, delegation: Delegation) -> Self {
        match Self::asked_for(definition) {
            Some(mode) if delegation.is_member() => mode,
            _ => Self::Default,
        }
    }

    /// The mode that a definition names, if Mecatl knows it.
    fn asked_for(definition: &Definition) -> Option<Self> {
        definition.permission_mode.as_deref()?.parse().ok()
    }
}

/// Sets the child's mode, and says why if it is not the one that the definition asks for.
pub(crate) fn apply(definition: &Definition, delegation: Delegation, child: &mut Child<'_>) {
    let asked_for = Mode::asked_for(definition);
    let mode = Mode::of_child(definition, delegation);

    // The remark is made for a Subagent too, since the same file can be called as a team member.
    if asked_for == Some(Mode::AcceptEdits) {
        child.remarks.push(remarks::loosened_mode(
            definition,
            Mode::AcceptEdits.into(),
            "lets it edit files without asking when it is a team member",
        ));
    }

    let reason = if definition.permission_mode.is_none() {
        Message::default()
    } else if asked_for == Some(mode) {
        "the definition asks for it".into()
    } else {
        let why = match asked_for {
            Some(_) => {
                "Mecatl applies `permissionMode` only to team members; a Subagent runs in `default`"
            }
            None => {
                "Mecatl knows only `plan` and `acceptEdits`, and takes any other mode for `default`"
            }
        };
        child
            .effects
            .push((Role::Mode, Effect::Ignored(why.into())));
        why.into()
    };
    child.permission_mode = Some(PermissionMode {
        name: mode.into(),
        reason,
    });
}
