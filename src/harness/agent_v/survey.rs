//! What else Agent V takes from a workspace: its hooks file, prompt text and language servers.

use std::path::Path;

use super::hooks::{self, Hooks};
use crate::agent::{Capability, ConfigEffect, ConfigProblem, Survey, TrustRequirement};
use crate::format::Format;
use crate::fs::DirEntry;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// The instruction files, which are read in every folder, with their imports.
const INSTRUCTION_FILES: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
];

const IMPORT_DEPTH: usize = 3;

/// Other files and folders whose text Agent V gives to the model without asking.
const PROMPT_TEXT: &[&str] = &[
    ".vyotiq/rules",
    ".vyotiq/skills",
    ".vyotiq/commands",
    ".vyotiq/memory/index.md",
    ".vyotiq/memory/state.md",
    ".cursor/rules",
    ".cursor/skills",
    ".cursor/commands",
    ".claude/skills",
    ".claude/commands",
    ".agents/skills",
    ".github/prompts",
];

/// The programs that Agent V takes from `node_modules/.bin` before it looks on the `PATH`.
const LOCAL_PROGRAMS: &[&str] = &[
    "typescript-language-server",
    "pyright-langserver",
    "pylsp",
    "rust-analyzer",
    "gopls",
    "clangd",
    "prettier",
    "biome",
];

/// Surveys the workspace. `problems` are those that were found in Agent V's configuration.
pub(super) fn survey(workspace: &Workspace, problems: &[ConfigProblem]) -> Survey {
    // Agent V records the hash of the hooks file, and asks again when it changes.
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::Content);
    let hooks_path = hooks::path(workspace);
    if let Some(root) = surveyor.settings(&hooks_path, Format::Json) {
        for hook in Hooks::of(&root).commands {
            surveyor.add(
                &hooks_path,
                Capability::Hook(hook),
                "runs it once you allow the hooks file, and does not ask again when a script changes",
            );
        }
    }

    surveyor.requirement = TrustRequirement::None;
    for problem in problems {
        // The surveyor has already reported the hooks file if it could not be examined.
        if problem.effect == ConfigEffect::Unknown && *problem.path != *hooks_path {
            surveyor.unexamined(&problem.path, &problem.cause);
        }
    }
    surveyor.instruction_files(INSTRUCTION_FILES, IMPORT_DEPTH);
    surveyor.prompt_texts(&workspace.root, PROMPT_TEXT);
    if is_named_as_agent_v(workspace) {
        surveyor.prompt_text(&workspace.root.join("resources/harness/default.md"));
    }
    local_programs(workspace, &mut surveyor);
    surveyor.survey
}

/// Agent V takes a workspace whose package has its own name for its own source code.
fn is_named_as_agent_v(workspace: &Workspace) -> bool {
    let file = workspace.files.text(&workspace.root.join("package.json"));
    let package = file.and_then(|file| Format::Jsonc.parse(file.raw()).ok());
    package.is_some_and(|package| package.at(&["name"]).text() == Some("vyotiq"))
}

fn local_programs(workspace: &Workspace, surveyor: &mut Surveyor) {
    let modules = workspace.root.join("node_modules");
    if !workspace.files.exists(&modules) {
        return;
    }
    for name in LOCAL_PROGRAMS {
        if let Some(program) = workspace.files.find(&modules.join(".bin").join(name))
            && !is_installed(workspace, &modules, &program)
        {
            let command = Untrusted::command(format!("node_modules/.bin/{name}"));
            let when = "starts it as a language server or a formatter, without asking";
            surveyor.add(&program.path, Capability::LocalProgram(command), when);
        }
    }
}

/// Whether a package manager seems to have put the program there. npm makes a link, and pnpm a script.
fn is_installed(workspace: &Workspace, modules: &Path, program: &DirEntry) -> bool {
    let files = &workspace.files;
    let leads_into_modules = files
        .real_path(&program.path)
        .is_some_and(|real| real.starts_with(modules));
    let is_by_pnpm = files.exists(&modules.join(".modules.yaml"));
    leads_into_modules
        && (program.is_link || is_by_pnpm)
        && !workspace.checkout().tracks(&program.path)
}
