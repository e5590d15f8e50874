//! Remarks that several harnesses make, in the same words, so that one cause is one finding.

use crate::agent::{Definition, Remark, RemarkKind, Role};

/// For `Bash(git:*)` giving all of the tool `granted`.
pub(crate) fn lost_specifier(definition: &Definition, written: &str, granted: &str) -> Remark {
    let cause = format!("`{written}` looks like a limit on the tool");
    RemarkKind::Widens
        .at(definition.line_of(Role::Tools), written.to_owned(), cause)
        .consequence(format!(
            "ignores what is in the brackets, and gives the child all of {granted}"
        ))
        .fix("limit it with a permission rule in the harness's settings, or leave the tool out")
}

/// For a definition that asks for fewer permission prompts. `consequence` follows the harness's name.
pub(crate) fn loosened_mode(
    definition: &Definition,
    mode: &str,
    consequence: &'static str,
) -> Remark {
    let cause = format!("the agent asks for the permission mode `{mode}`");
    RemarkKind::Loosens
        .at(definition.line_of(Role::Mode), mode.to_owned(), cause)
        .consequence(consequence)
        .fix("remove the mode to keep the permission prompts")
}
