//! Turns one file into definitions, within the harness's limits and muster's.

use std::sync::Arc;

use super::Catalog;
use crate::agent::{Fault, FaultKind, Parsed, Source};
use crate::base::limits;
use crate::fs::{DirEntry, File, ReadError};

/// A file, with what one harness makes of it.
#[derive(Default)]
pub struct Contents {
    pub file: Option<Arc<File>>,
    pub definitions: Vec<Parsed>,
}

impl Catalog {
    /// Reads and parses a file as if it were in `source`.
    pub fn read(&self, source: &Source, dir_entry: &DirEntry) -> Contents {
        let files = &self.workspace.files;
        match files.read_to_parse(dir_entry, |whole| self.parse(source, whole)) {
            Ok((kept, mut definitions)) => {
                for definition in definitions.iter_mut().flatten().filter_map(Arc::get_mut) {
                    definition.refer_to(&kept);
                    self.key_lists.share(&mut definition.keys);
                    if let Some(tools) = &mut definition.tools {
                        self.tool_lists.share(tools);
                    }
                }
                Contents {
                    file: Some(kept),
                    definitions,
                }
            }
            Err(error) => {
                // The harness's own limit gives a verdict even on a file that muster does not read.
                let fault = self
                    .oversize(dir_entry.size())
                    .unwrap_or_else(|| unreadable(&error));
                Contents {
                    file: None,
                    definitions: vec![Err(fault)],
                }
            }
        }
    }

    /// The definitions in a text, as if it were in `source`.
    pub fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        if let Some(fault) = self.oversize(file.bytes().len() as u64) {
            return vec![Err(fault)];
        }
        let mut definitions = self.behaviour.parse(source, file);
        if definitions.len() > limits::LIST_ITEMS {
            return vec![Err(too_long())];
        }
        for parsed in &mut definitions {
            if let Ok(definition) = parsed
                && definition.longest_list() > limits::LIST_ITEMS
            {
                let mut fault = too_long();
                fault.key_path = definition.key_path.clone();
                *parsed = Err(fault);
            }
        }
        definitions
    }

    fn oversize(&self, size: u64) -> Option<Box<Fault>> {
        let max = self.harness.files.max_bytes.filter(|&max| size > max)?;
        let cause = format!(
            "the file is over the {max} bytes that {} reads",
            self.harness.title
        );
        let mut fault = Fault::new(FaultKind::Invalid, cause);
        fault.fix = "shorten it".into();
        Some(fault)
    }
}

fn unreadable(error: &ReadError) -> Box<Fault> {
    let kind = match error {
        ReadError::Special | ReadError::TooLarge | ReadError::OverTotal => FaultKind::Unchecked,
        ReadError::Io(_) => FaultKind::Unreadable,
        ReadError::Folder | ReadError::Dangling => FaultKind::Invalid,
    };
    Fault::new(kind, error.to_string())
}

fn too_long() -> Box<Fault> {
    let cause = format!(
        "a list is longer than muster's limit of {} entries",
        limits::LIST_ITEMS
    );
    Fault::new(FaultKind::Unchecked, cause)
}
