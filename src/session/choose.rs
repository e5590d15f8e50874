//! Which harnesses a command is about.

use super::Registry;
use crate::base::error::{Error, Result};
use crate::harness::Harness;
use crate::workspace::{Flag, Workspace};

/// The harnesses to use when none is named: those that show signs of use, by their folders or their flags.
pub(super) fn detect(workspace: &Workspace, registry: Registry) -> Vec<&'static Harness> {
    let mut by_setting = Vec::new();
    let mut by_sign = Vec::new();
    for &harness in registry {
        let given: Vec<&&Flag> = harness
            .flags
            .iter()
            .filter(|flag| flag.is_given(workspace))
            .collect();
        // A flag that changes one harness's children is as good as naming that harness.
        if given.iter().any(|flag| flag.affects_child) {
            by_setting.push(harness);
        }
        if !given.is_empty() || harness.is_in_use(workspace) {
            by_sign.push(harness);
        }
    }

    if !by_setting.is_empty() {
        by_setting
    } else if !by_sign.is_empty() {
        by_sign
    } else {
        vec![registry[0]]
    }
}

/// Fails for a flag that changes a child and that none of the `named` harnesses takes.
///
/// To pass over it would give a prediction that the user takes to include it.
pub(super) fn check_flags(
    workspace: &Workspace,
    registry: Registry,
    named: &[&'static Harness],
) -> Result<()> {
    let Some(first) = named.first() else {
        return Ok(());
    };
    for owner in registry {
        for flag in owner.all_flags() {
            if flag.affects_child
                && flag.is_given(workspace)
                && !named.iter().any(|harness| harness.takes(flag))
            {
                return Err(Error::new(format!(
                    "--{} is a flag of {}; {} has no use for it",
                    flag.name, owner.title, first.title
                )));
            }
        }
    }
    Ok(())
}
