//! The whole grammar: muster's own arguments, and the flags that the harnesses bring.
//!
//! Help, completions and the man page all come from it.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, Args, Command, CommandFactory, ValueEnum, ValueHint};

use super::arguments::{Arguments, Format, General};
use crate::harness::{CallOptions, Harness};
use crate::query::Query;
use crate::session::Registry;
use crate::workspace::{Flag, Takes};

/// The value of `--harness` that stands for every harness.
pub(super) const ALL_HARNESSES: &str = "all";

const SHARED_HEADING: &str = "Several harnesses";

/// A flag that some harness takes, with the heading under which the help lists it.
pub(super) struct HarnessFlag {
    pub flag: &'static Flag,
    heading: &'static str,
}

/// The grammar for the harnesses in `registry`, with every flag listed.
pub(super) fn command(registry: Registry) -> Command {
    with_flags_of(registry, registry, |_| true)
}

/// The grammar for one command line. Its help lists the flags of only those harnesses that the line names.
pub(super) fn command_for(registry: Registry, words: &[OsString]) -> Command {
    let is_named = |id: &str| {
        words
            .iter()
            .any(|word| word == id || *word == *format!("--harness={id}"))
    };
    let mut listed = registry.to_vec();
    listed.retain(|harness| is_named(harness.id) || is_named(ALL_HARNESSES));
    // Giving every command all the flags would take longer than checking a small workspace.
    with_flags_of(registry, &listed, |command| {
        words.iter().any(|word| word == command)
    })
}

fn with_flags_of(
    registry: Registry,
    listed: &[&Harness],
    is_needed: impl Fn(&str) -> bool,
) -> Command {
    // Each command gets its own copy of the shared flags. With global ones, clap would let a flag
    // after the command discard the same flag's values before it.
    let shared = shared_arguments(registry, listed);
    Arguments::command()
        .args(&shared)
        .mut_arg("format", |format| {
            format.help("The output format; check and review have more of them")
        })
        .mut_subcommands(|command| {
            if is_needed(command.get_name()) {
                complete(command, &shared, registry)
            } else {
                command
            }
        })
}

/// The formats in which a command can answer. `None` is muster with no command.
pub(super) fn formats_of(command: Option<&str>) -> &'static [Format] {
    match command {
        Some("check") => Format::value_variants(),
        Some("review") => &[Format::Text, Format::Json, Format::Sarif, Format::Markdown],
        Some("explain") => &[Format::Text, Format::Json, Format::Markdown],
        _ => &[Format::Text, Format::Json],
    }
}

/// Every flag that some harness takes, each once.
pub(super) fn harness_flags(registry: Registry) -> Vec<HarnessFlag> {
    let mut flags = Vec::new();
    for harness in registry {
        flags.extend(harness.flags.iter().map(|&flag| HarnessFlag {
            flag,
            heading: harness.title,
        }));
    }
    for &flag in registry.iter().flat_map(|harness| harness.borrowed_flags) {
        if flags.iter().all(|known| known.flag.name != flag.name) {
            flags.push(HarnessFlag {
                flag,
                heading: SHARED_HEADING,
            });
        }
    }
    flags
}

fn shared_arguments(registry: Registry, listed: &[&Harness]) -> Vec<Arg> {
    let ids = registry
        .iter()
        .map(|harness| harness.id)
        .chain([ALL_HARNESSES]);
    let general = General::augment_args(Command::new("general")).mut_args(|arg| {
        if arg.get_id() == "harness" {
            arg.value_parser(PossibleValuesParser::new(ids.clone()))
        } else {
            arg
        }
    });

    let mut arguments: Vec<Arg> = general.get_arguments().cloned().collect();
    for HarnessFlag { flag, heading } in harness_flags(registry) {
        arguments.push(
            argument_for(flag)
                .help_heading(heading)
                .hide(!listed.iter().any(|harness| harness.takes(flag))),
        );
    }
    // Without this, the shared flags would be listed among each command's own, by their number.
    arguments
        .into_iter()
        .zip(100..)
        .map(|(arg, order)| arg.display_order(order))
        .collect()
}

fn argument_for(flag: &Flag) -> Arg {
    let arg = Arg::new(flag.name)
        .long(flag.name)
        .help(flag.help)
        .action(ArgAction::Append);
    match flag.takes {
        Takes::Nothing => arg.action(ArgAction::SetTrue),
        Takes::Boolean => arg
            .value_name("BOOL")
            .value_parser(["true", "false"])
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Takes::Path(name) => arg
            .value_name(name)
            .value_parser(ValueParser::os_string())
            .value_hint(ValueHint::AnyPath),
        Takes::Text(name) => arg.value_name(name).value_parser(ValueParser::os_string()),
        Takes::OneOf(values) => arg
            .value_name("NAME")
            .value_parser(PossibleValuesParser::new(values)),
    }
}

/// Gives a command the shared flags, and the help that depends on the harnesses.
fn complete(mut command: Command, shared: &[Arg], registry: Registry) -> Command {
    let name = command.get_name().to_owned();
    if name == "man" || name == "notices" {
        return command;
    }
    if name == "preview" {
        command = command.mut_args(|arg| match arg.get_id().as_str() {
            "mode" => with_choices(arg, registry, |calls| calls.modes),
            "role" => with_choices(arg, registry, |calls| calls.roles),
            _ => arg,
        });
    }

    // These accept the shared flags so that an alias such as `muster -C x` works, and have no use for them.
    let has_no_workspace = name == "explain" || name == "completions";
    for arg in shared.iter().cloned() {
        command = if arg.get_id() == "format" {
            command.arg(limited_to(arg, formats_of(Some(&name))))
        } else {
            let is_hidden = arg.is_hide_set() || has_no_workspace;
            command.arg(arg.hide(is_hidden))
        };
    }
    command
}

fn limited_to(format: Arg, formats: &[Format]) -> Arg {
    let names = PossibleValuesParser::new(formats.iter().filter_map(Format::to_possible_value));
    format.value_parser(names.try_map(|name| Format::from_str(&name, false)))
}

/// Ends an argument's help with the values that each harness takes for it.
fn with_choices(
    arg: Arg,
    registry: Registry,
    choices: fn(&CallOptions) -> &'static [&'static str],
) -> Arg {
    let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    for harness in registry {
        let values = choices(&harness.calls);
        if !values.is_empty() {
            help += &format!(". {}: {}", harness.title, values.join(", "));
        }
    }
    arg.help(help)
}

/// Moves the terms of `list` that start with a dash behind a `--`, where clap does not take them for options.
///
/// `list -can:write --sort name` becomes `list --sort name -- -can:write`.
pub(super) fn with_negated_terms_last(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let words: Vec<OsString> = words.into_iter().collect();
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    if !has("list") || has("--") {
        return words;
    }
    let (negated, mut others): (Vec<_>, Vec<_>) = words
        .into_iter()
        .partition(|word| word.to_str().is_some_and(Query::is_negated_field));
    if !negated.is_empty() {
        others.push("--".into());
        others.extend(negated);
    }
    others
}
