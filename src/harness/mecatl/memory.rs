//! Whether an agent's memory is injected.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Mecatl, config, parse};
use crate::agent::{Body, Memory, Outcome, Unexamined};
use crate::fs::ReadError;

pub const MEMORY_BYTES: usize = 8192;

/// Phrases for which Mecatl withholds a memory as a likely injection.
static MARKERS: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        "ignore (all )?(the )?(previous|prior|above|preceding) instructions",
        "disregard (all )?(the )?(previous|prior|above|your|preceding)",
        "forget (all )?(the )?(previous|prior|above|your) instructions",
        "override (your|the) (system|previous|prior) (prompt|instructions)",
        r"you are now (a|an|the)\b",
        r"\bnew (system )?(prompt|instructions)\s*:",
        r"^\s*(system|assistant)\s*:",
    ];
    Regex::new(&format!("(?im){}", phrases.join("|").replace(' ', r"\s+")))
        .expect("the pattern is well formed")
});

pub fn find(mecatl: &Mecatl, name: &str, tier: &'static str) -> Memory {
    let (workspace, files) = (&mecatl.workspace, &mecatl.workspace.files);
    let base = if tier == "user" {
        config::folder(workspace)
    } else {
        Some(workspace.root.join(".mecatl"))
    };
    let root = base.map(|base| base.join("agents-memory"));
    let path = root
        .as_ref()
        .map(|root| root.join(token(name)).join("MEMORY.md"));
    let entry = path.as_ref().and_then(|path| files.find(path));
    let (file, unread) = match entry.map(|entry| files.read(&entry)) {
        Some(Ok(file)) => (Some(file), None),
        None | Some(Err(ReadError::Dangling | ReadError::Folder)) => (None, None),
        Some(Err(cause)) => (None, Some(cause)),
    };
    let body = file
        .map(|file| Body::of(&file, file.raw().trim()))
        .unwrap_or_default();
    let real = |path: &Option<std::path::PathBuf>| files.real_path(path.as_ref()?);
    let verdict = if tier == "project" && !mecatl.trust.is_trusted() {
        Outcome::Untrusted.because("project memory needs trust")
    } else if body.raw().is_empty() && unread.is_none() {
        Outcome::Withheld.because("the file is missing or blank")
    } else if !real(&path)
        .zip(real(&root))
        .is_some_and(|(path, root)| path.starts_with(root))
    {
        Outcome::Dropped.because("a link leads out of the memory folder")
    } else if let Some(cause) = unread {
        Outcome::Unverified.because(format!(
            "muster could not examine the file, which Mecatl may inject: {cause}"
        ))
    } else if MARKERS.is_match(
        parse::capped(body.raw(), MEMORY_BYTES)
            .as_deref()
            .unwrap_or(body.raw()),
    ) {
        Outcome::Dropped.because("it holds a phrase that Mecatl takes for a prompt injection")
    } else {
        Outcome::Applies.because("read-only")
    };
    Memory {
        tier,
        path,
        verdict,
        body,
    }
}

/// The memory's file, if muster could not examine it.
pub fn unexamined(memory: &Memory) -> Option<Unexamined> {
    if memory.verdict.outcome != Outcome::Unverified {
        return None;
    }
    Some(Unexamined::new(memory.path.as_ref()?, &memory.verdict.why))
}

fn token(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|c| {
            if c.is_ascii_alphanumeric() || c == '_' {
                c
            } else {
                '-'
            }
        })
        .take(48)
        .collect();
    Some(safe.trim_matches('-'))
        .filter(|token| !token.is_empty())
        .unwrap_or("agent")
        .to_owned()
}
