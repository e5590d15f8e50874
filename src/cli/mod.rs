//! The command line: turns arguments into a context, runs one command, and prints its answer.

mod arguments;
mod browse;
mod check;
mod fix;
mod reference;
mod report;
mod review;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::catalog::Catalog;
use crate::fs::Disk;
use crate::harness::{self, Harness, Takes};
use crate::output::terminal::Terminal;
use crate::output::{Document, json};
use crate::text::nearest;
use crate::tui;
use crate::workspace::{Flags, Workspace};
use arguments::Arguments;

/// Whether the command's answer is yes, which is exit code 0.
type Outcome = Result<bool>;

struct Invocation<'a> {
    arguments: Arguments<'a>,
    environment: Environment,
    format: String,
    terminal: Terminal,
}

pub fn main(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match arguments::command().try_get_matches_from(words) {
        Ok(matches) => run(&matches),
        Err(error) if error.use_stderr() => {
            let text = error.render().to_string();
            let cause = text
                .trim_start_matches("error: ")
                .lines()
                .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            Err(Error::new(
                cause
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .collect::<Vec<_>>()
                    .join(" "),
            ))
        }
        Err(help) => printed(help.print()).map(|()| true),
    };
    match outcome {
        Ok(yes) => ExitCode::from(u8::from(!yes)),
        Err(error) => {
            // With the terminal gone too, there is no one left to tell.
            let _ = writeln!(io::stderr(), "muster: {error}");
            ExitCode::from(2)
        }
    }
}

/// A reader that has seen enough is no failure.
fn printed(result: io::Result<()>) -> Result<()> {
    result.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(Error::new(format!("cannot write the output: {error}")))
        }
    })
}

fn run(matches: &clap::ArgMatches) -> Outcome {
    let (name, inner) = matches.subcommand().unzip();
    let arguments = Arguments(std::iter::once(matches).chain(inner).collect());
    let environment = Environment::of_process()?;
    let is_terminal = io::stdout().is_terminal();
    let is_dumb = environment.text("TERM") == Some("dumb");
    let colour = match arguments.text("color").as_deref() {
        Some("always") => true,
        Some("never") => false,
        _ => is_terminal && !is_dumb && environment.text("NO_COLOR").is_none(),
    };
    let width = is_terminal
        .then(crossterm::terminal::size)
        .and_then(Result::ok)
        .map(|(columns, _)| usize::from(columns))
        .filter(|&columns| columns >= 40);
    let format = arguments
        .text("format")
        .unwrap_or_else(|| "text".to_owned());
    let invocation = Invocation {
        arguments,
        environment,
        format,
        terminal: Terminal { colour, width },
    };
    if !matches!(invocation.format.as_str(), "text" | "json")
        && !matches!(name, Some("check" | "review" | "explain"))
    {
        return Err(Error::new(format!(
            "--format {} is for check and review",
            invocation.format
        )));
    }
    if let Some(word) = invocation
        .arguments
        .text("folder")
        .filter(|word| !word.contains('/') && !invocation.root().exists())
    {
        let commands = arguments::command();
        let guess = nearest(
            &word,
            commands.get_subcommands().map(clap::Command::get_name),
        )
        .map_or(format!("show {word}"), str::to_owned);
        return Err(Error::new(format!(
            "`{word}` is no command and no folder; did you mean `muster {guess}`?"
        )));
    }
    match name {
        None if is_terminal
            && !is_dumb
            && io::stdin().is_terminal()
            && invocation.arguments.text("format").is_none() =>
        {
            let workspace = invocation.workspace()?;
            let unnamed = || {
                if workspace.is_demo {
                    harness::FOR_DEMO
                } else {
                    harness::detect(&workspace)[0]
                }
            };
            let harness = invocation
                .named_harnesses(&workspace)?
                .map_or_else(unnamed, |named| named[0]);
            tui::run(tui::Start {
                harness,
                workspace,
                colour,
            })
            .map(|()| true)
        }
        None | Some("list") => browse::list(&invocation),
        Some("show") => browse::show(&invocation),
        Some("preview") => browse::preview(&invocation),
        Some("check") => check::run(&invocation),
        Some("review") => review::run(&invocation),
        Some("fix") => fix::run(&invocation),
        Some("explain") => reference::explain(&invocation),
        Some("completions") => reference::completions(&invocation),
        Some("man") => reference::man(&invocation),
        Some(_) => reference::notices(&invocation),
    }
}

impl Invocation<'_> {
    fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.arguments
            .all(name)
            .into_iter()
            .map(PathBuf::from)
            .collect()
    }

    fn root(&self) -> PathBuf {
        self.paths("workspace")
            .pop()
            .unwrap_or_default()
            .join(self.paths("folder").pop().unwrap_or_default())
    }

    fn workspace(&self) -> Result<Workspace> {
        self.workspace_at(&self.root())
    }

    fn workspace_at(&self, workspace: &Path) -> Result<Workspace> {
        let workspace = if self.arguments.is_on("demo") {
            Workspace::demo()
        } else {
            Workspace::new(self.environment.clone(), Arc::new(Disk), workspace)
        };
        let mut flags = Flags::default();
        for (_, flag) in arguments::harness_flags() {
            let given = self
                .arguments
                .all(flag.name)
                .into_iter()
                .filter(|value| !matches!(flag.takes, Takes::Nothing) || value == "true");
            given.for_each(|value| flags.add(flag.name, value));
        }
        let trust = self
            .arguments
            .text("trust")
            .filter(|trust| trust != "auto")
            .map(|trust| trust == "trusted");
        Ok(workspace?.with_flags(flags).with_trust(trust))
    }

    /// The harnesses that were named, if any were.
    fn named_harnesses(&self, workspace: &Workspace) -> Result<Option<Vec<&'static Harness>>> {
        let mut chosen: Vec<&'static Harness> = Vec::new();
        for name in self.arguments.all("harness") {
            let new: Vec<_> = harness::ALL
                .iter()
                .copied()
                .filter(|harness| {
                    (name == "all" || name == harness.id) && !chosen.contains(harness)
                })
                .collect();
            chosen.extend(new);
        }
        let unusable = arguments::harness_flags().find(|(_, flag)| {
            flag.affects_child
                && workspace.flags.has(flag.name)
                && !chosen.iter().any(|harness| harness.takes(flag.name))
        });
        match (chosen.first(), unusable) {
            (Some(harness), Some((owner, flag))) => Err(Error::new(format!(
                "--{} is a flag of {owner}; {} has no use for it",
                flag.name, harness.title
            ))),
            _ => Ok(Some(chosen).filter(|chosen| !chosen.is_empty())),
        }
    }

    fn harnesses(&self, workspace: &Workspace) -> Result<Vec<&'static Harness>> {
        Ok(self
            .named_harnesses(workspace)?
            .unwrap_or_else(|| harness::detect(workspace)))
    }

    /// The catalogs last until the process ends, which frees them faster than dropping would.
    fn catalogs(&self, workspace: &Workspace) -> Result<&'static mut [Catalog]> {
        let catalogs = self
            .harnesses(workspace)?
            .into_iter()
            .map(|harness| Catalog::load(workspace, harness));
        Ok(catalogs.collect::<Result<Vec<_>>>()?.leak())
    }

    fn wants_json(&self) -> bool {
        self.format == "json"
    }

    fn emit(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = io::BufWriter::with_capacity(64 << 10, io::stdout().lock());
        printed(write(&mut out).and_then(|()| out.flush()))
    }

    fn print(&self, document: &Document) -> Result<()> {
        self.emit(|out| self.terminal.write(out, document))
    }

    fn print_json(
        &self,
        about: serde_json::Value,
        key: &'static str,
        list: impl serde::Serialize,
    ) -> Result<()> {
        self.emit(|out| json::write(out, &json::Answer { about, key, list }))
    }
}
