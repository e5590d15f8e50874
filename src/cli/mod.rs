//! The command line: turns arguments into a session, runs one command, and prints its answer.

mod arguments;
mod browse;
mod check;
mod fix;
mod grammar;
mod invocation;
mod printer;
mod reference;
mod report;
mod review;

pub(crate) use printer::Streams;

use crate::base::platform;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use arguments::Action;
use invocation::{Answer, Invocation};
use printer::Printer;

use self::arguments::ListArguments;
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::session::Registry;
use crate::{harness, tui};

/// Runs muster as a program, on the process's own arguments, environment and streams.
pub fn main() -> ExitCode {
    platform::allow_huge_pages(false);
    let streams = Streams {
        out: &mut io::stdout(),
        err: &mut io::stderr(),
        is_terminal: io::stdout().is_terminal(),
    };
    ExitCode::from(run(
        std::env::args_os(),
        harness::ALL,
        Environment::of_process(),
        streams,
    ))
}

/// Runs one command line, and returns its exit code.
pub(crate) fn run(
    words: impl IntoIterator<Item = OsString>,
    registry: Registry,
    environment: Result<Environment>,
    streams: Streams<'_>,
) -> u8 {
    let mut printer = Printer::new(streams);
    let words = grammar::with_negated_terms_last(words);
    let outcome = match grammar::command_for(registry, &words).try_get_matches_from(words) {
        Ok(matches) => environment
            .and_then(|environment| Invocation::new(&matches, registry, environment))
            .and_then(|invocation| dispatch(&invocation, &mut printer)),
        Err(error) if error.use_stderr() => Err(usage_error(&error)),
        Err(help) => printer::ignoring_closed_pipe(help.print()).map(|()| Answer::Yes),
    };
    match outcome {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Err(error) => {
            printer.complain(&error);
            2
        }
    }
}

/// clap's complaint on one line, without the usage that follows it.
fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let lines: Vec<&str> = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    Error::new(lines.join(" "))
}

fn dispatch(invocation: &Invocation, printer: &mut Printer<'_>) -> Result<Answer> {
    printer.set_up(invocation);
    let Some(action) = &invocation.action else {
        return open(invocation, printer);
    };
    match action {
        Action::List(arguments) => browse::list(&invocation.session()?, arguments, printer),
        Action::Show { name } => browse::show(&invocation.session()?, name, printer),
        Action::Preview(arguments) => browse::preview(&invocation.session()?, arguments, printer),
        Action::Check(arguments) => check::run(&invocation.session()?, arguments, printer),
        Action::Review(arguments) => {
            platform::allow_huge_pages(true);
            review::run(invocation, arguments, printer)
        }
        Action::Fix(arguments) => fix::run(&invocation.session()?, arguments, printer),
        Action::Explain { rule } => reference::explain(rule.as_deref(), printer),
        Action::Completions { shell } => {
            reference::completions(invocation.registry, *shell, printer)
        }
        Action::Man => reference::man(invocation.registry, printer),
        Action::Notices => reference::notices(printer),
    }
}

/// Opens the inspector, or lists the workspace where there is no terminal for one.
fn open(invocation: &Invocation, printer: &mut Printer<'_>) -> Result<Answer> {
    let session = invocation.session()?;
    let wants_inspector =
        invocation.general.format.is_none() && printer.is_interactive && io::stdin().is_terminal();
    if !wants_inspector {
        return browse::list(&session, &ListArguments::default(), printer);
    }
    tui::run(tui::Start {
        session,
        colour: printer.terminal.colour,
    })?;
    Ok(Answer::Yes)
}
