//! `explain`, `completions`, `man` and `notices`.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Format;
use super::grammar;
use super::invocation::Answer;
use super::printer::Printer;
use crate::base::error::{Error, Result};
use crate::lint::{Rule, rules};
use crate::output::{self, json};
use crate::session::Registry;
use crate::text::nearest;

/// `muster explain`, for one rule or all.
pub(super) fn explain(id: Option<&str>, printer: &mut Printer<'_>) -> Result<Answer> {
    let rule = id.map(rule_named).transpose()?;
    match (printer.format, rule) {
        (Format::Json, Some(rule)) => printer.json(&json::explain(&[rule]))?,
        (Format::Json, None) => printer.json(&json::explain(rules::ALL))?,
        (Format::Markdown, Some(rule)) => {
            printer.write(|out| write!(out, "{}", output::rules::section(rule)))?
        }
        (Format::Markdown, None) => {
            printer.write(|out| write!(out, "{}", output::rules::page()))?
        }
        (_, Some(rule)) => printer.document(&output::rules::explain(rule))?,
        (_, None) => printer.document(&output::rules::index())?,
    }
    Ok(Answer::Yes)
}

fn rule_named(id: &str) -> Result<&'static Rule> {
    if let Some(rule) = rules::named(id) {
        return Ok(rule);
    }
    let guess = match nearest(id, rules::ALL.iter().map(|rule| rule.id)) {
        Some(guess) => format!("did you mean `{guess}`? "),
        None => String::new(),
    };
    Err(Error::new(format!(
        "no rule is named `{id}`; {guess}`muster explain` lists them"
    )))
}

/// `muster completions`.
pub(super) fn completions(
    registry: Registry,
    shell: Shell,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    // The generator panics if its reader goes away, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut grammar::command(registry),
        "muster",
        &mut script,
    );
    printer.write(|out| out.write_all(&script))?;
    Ok(Answer::Yes)
}

/// `muster notices`.
pub(super) fn notices(printer: &mut Printer<'_>) -> Result<Answer> {
    printer.write(|out| write!(out, "{}", two_face::acknowledgement::listing().to_md()))?;
    Ok(Answer::Yes)
}

/// `muster man`: one page, with each command's own arguments after the shared ones.
pub(super) fn man(registry: Registry, printer: &mut Printer<'_>) -> Result<Answer> {
    let mut root = grammar::command(registry);
    root.build();
    let page = Man::new(root.clone());
    printer.write(|out| {
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        for command in root
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
        {
            write_command_section(out, &root, command)?;
        }
        page.render_extra_section(out)
    })?;
    Ok(Answer::Yes)
}

fn write_command_section(out: &mut dyn Write, root: &Command, command: &Command) -> io::Result<()> {
    writeln!(out, ".SH \"MUSTER {}\"", command.get_name().to_uppercase())?;
    writeln!(out, "{}", command.get_about().unwrap_or_default())?;

    let own_only = command.clone().mut_args(|arg| {
        let is_shared = root
            .get_arguments()
            .any(|shared| shared.get_id() == arg.get_id());
        arg.hide(is_shared)
    });
    let mut options = Vec::new();
    Man::new(own_only).render_options_section(&mut options)?;
    // The options stand under the command's heading, so their own headings are left out.
    for line in String::from_utf8_lossy(&options)
        .lines()
        .filter(|line| !line.starts_with(".SH"))
    {
        writeln!(out, "{line}")?;
    }
    Ok(())
}
