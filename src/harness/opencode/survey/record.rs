//! Records what one settings file gives.

use std::path::Path;

use crate::agent::{Capability, Scope, Setting, SettingEffect};
use crate::format::Node;
use crate::harness::kit::surveyor::Surveyor;
use crate::harness::opencode::placeholders::{self, Expander};
use crate::harness::opencode::settings;
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;

/// A surveyor, at one file.
pub(super) struct Recorder<'s, 'w> {
    pub workspace: &'s Workspace,
    pub path: &'s Path,
    pub surveyor: &'s mut Surveyor<'w>,
}

impl<'s> Recorder<'s, '_> {
    /// What works out the paths that the file names.
    pub(super) fn expander(&self) -> Expander<'s> {
        settings::expander(self.workspace, self.path, Scope::Project)
    }

    /// Records one setting. `when` follows the harness's name.
    pub(super) fn setting(
        &mut self,
        (key, line): (&str, usize),
        effect: SettingEffect,
        value: impl Into<String>,
        when: impl Into<Message>,
    ) {
        let setting = Setting {
            key: key.to_owned(),
            line,
            effect,
            value: Untrusted::command(value),
        };
        self.surveyor
            .add(self.path, Capability::Setting(setting), when);
    }

    /// Records a setting if its value is text.
    pub(super) fn text(
        &mut self,
        key: &str,
        node: &Node,
        effect: SettingEffect,
        when: &'static str,
    ) {
        if let Some(text) = node.text().filter(|text| !text.is_empty()) {
            self.setting((key, node.line), effect, text, when);
        }
    }

    /// The placeholders in `node`, at any depth, that take in a variable or a file from outside the project.
    pub(super) fn private_placeholders<'n>(&self, node: &'n Node) -> Vec<(usize, &'n str)> {
        let expander = self.expander();
        let mut found = Vec::new();
        node.walk(&mut |node| {
            let text = node.text().unwrap_or_default();
            let mut private = placeholders::files(text);
            private.retain(|file| !expander.may_show_file(&expander.path_of(file.name)));
            private.extend(placeholders::variables(text));
            for placeholder in private {
                found.push((node.line, &text[placeholder.range]));
            }
        });
        found
    }
}
