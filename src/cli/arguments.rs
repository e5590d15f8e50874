//! The command line's grammar. Help, completions and the man page all come from it.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};

use crate::harness::{self, Flag, Harness, Takes};

const AFTER_HELP: &str = "Examples:
  muster --demo                       look around an example
  muster show reviewer --harness all  one agent in all three harnesses
  muster review --against main        what this branch switches on

Exit codes: 0 done; 1 the answer is no; 2 a usage error or a failure.";

fn value(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(placeholder)
        .help(help)
        .action(ArgAction::Append)
        .value_parser(ValueParser::os_string())
}

fn choice(
    name: &'static str,
    values: impl IntoIterator<Item = &'static str>,
    help: &'static str,
) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::Append)
        .value_parser(PossibleValuesParser::new(values))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
        .overrides_with(name)
}

fn operand(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .value_name(placeholder)
        .help(help)
        .value_parser(ValueParser::os_string())
}

fn harness_flag(flag: &Flag) -> Arg {
    match flag.takes {
        Takes::Nothing => switch(flag.name, flag.help),
        Takes::Boolean => choice(flag.name, ["true", "false"], flag.help)
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Takes::Path(placeholder) => {
            value(flag.name, placeholder, flag.help).value_hint(ValueHint::AnyPath)
        }
        Takes::Text(placeholder) => value(flag.name, placeholder, flag.help),
        Takes::OneOf(values) => {
            choice(flag.name, values.iter().copied(), flag.help).value_name("NAME")
        }
    }
}

/// Every harness's flags, each once, with the title of the first that has it.
pub fn harness_flags() -> impl Iterator<Item = (&'static str, &'static Flag)> {
    let owned = harness::ALL.iter().enumerate().flat_map(|(at, harness)| {
        harness
            .flags
            .iter()
            .map(move |flag| (at, harness.title, flag))
    });
    owned
        .filter(|(at, _, flag)| {
            !harness::ALL[at + 1..]
                .iter()
                .any(|later| later.takes(flag.name))
        })
        .map(|(_, title, flag)| (title, flag))
}

/// Added to each command rather than made global, because clap lets a global flag after the command discard those before it.
fn shared(command: Command, formats: &'static [&'static str]) -> Command {
    let harnesses = harness::ALL.iter().map(|harness| harness.id).chain(["all"]);
    let general = [
        value("workspace", "DIR", "The workspace [default: .]")
            .short('C')
            .value_hint(ValueHint::DirPath),
        choice(
            "harness",
            harnesses,
            "Whose behaviour to predict; repeatable [default: those in use; for review, all]",
        )
        .value_name("NAME")
        .value_delimiter(','),
        choice(
            "trust",
            ["auto", "trusted", "untrusted"],
            "Workspace trust; auto reads each harness's own store",
        )
        .value_name("TRUST"),
        choice("format", formats.iter().copied(), "The output format").value_name("FORMAT"),
        choice(
            "color",
            ["auto", "always", "never"],
            "Colour; auto honours NO_COLOR",
        )
        .value_name("WHEN"),
        switch(
            "demo",
            "Use a built-in example workspace and home instead of your files",
        ),
    ];
    let own = harness_flags()
        .map(|(title, flag)| harness_flag(flag).help_heading(title).hide_short_help(true));
    command
        .args(general.map(|arg| arg.help_heading("General")))
        .args(own)
}

/// For a command that looks at no workspace. The shared flags are accepted, and left out of its help.
fn standalone(command: Command, formats: &'static [&'static str]) -> Command {
    shared(command, formats).mut_args(|arg| {
        let is_unused = arg.get_help_heading().is_some() && arg.get_id() != "format";
        arg.hide(is_unused)
    })
}

const PLAIN: &[&str] = &["text", "json"];
const REPORTS: &[&str] = &["text", "json", "sarif", "markdown"];

fn reporting(command: Command) -> Command {
    let fail_on = choice(
        "fail-on",
        ["high", "medium", "low", "never"],
        "The least severity that exits 1 [default: high]",
    )
    .value_name("SEVERITY");
    shared(
        command.arg(fail_on).arg(switch("all", "Fold nothing away")),
        REPORTS,
    )
}

fn paths() -> Arg {
    operand(
        "paths",
        "PATH",
        "Only these files, or the Markdown under these folders; they need not be installed",
    )
    .num_args(1..)
    .value_hint(ValueHint::AnyPath)
}

/// Help that ends with the values that each harness takes.
fn offered(help: &str, values: fn(&Harness) -> &'static [&'static str]) -> String {
    let takers = harness::ALL
        .iter()
        .filter(|harness| !values(harness).is_empty());
    takers.fold(help.to_owned(), |help, harness| {
        format!("{help}. {}: {}", harness.title, values(harness).join(", "))
    })
}

fn preview(command: Command) -> Command {
    let call = [
        operand("name", "NAME", "The agent").required_unless_present("call"),
        value("prompt", "TEXT", "The task").allow_hyphen_values(true),
        value("mode", "MODE", "").help(offered(
            "The call's mode, or the parent's permission mode",
            |harness| harness.modes,
        )),
        value("as", "ROLE", "").help(offered("The child's role", |harness| harness.roles)),
        value("model", "MODEL", "The call's model"),
        value(
            "parent-model",
            "MODEL",
            "The parent's model, as the harness writes it",
        ),
        switch("foreground", "A foreground call").conflicts_with("background"),
        switch("background", "A background call"),
        value(
            "call",
            "FILE|-",
            "The harness's own tool-call JSON; flags override it",
        )
        .value_hint(ValueHint::FilePath),
    ];
    shared(command.args(call), PLAIN)
}

fn review(command: Command) -> Command {
    reporting(
        command.args([
            operand(
                "folders",
                "DIR",
                "Workspaces to review [default: the workspace]",
            )
            .num_args(1..)
            .value_hint(ValueHint::DirPath),
            switch(
                "approve",
                "Record what is shown, so that later reviews show only what differs",
            )
            .conflicts_with_all(["forget", "against"]),
            switch("forget", "Remove that record").conflicts_with("against"),
            value(
                "against",
                "REV",
                "Report only what the working tree adds over this git revision",
            ),
        ]),
    )
}

pub fn command() -> Command {
    let subcommands = [
        Command::new("list")
            .about("List sources in precedence order, and every file's status")
            .defer(|command| shared(command, PLAIN)),
        Command::new("show")
            .about("Show one resolved definition, its rivals and its tools, or why it is missing")
            .defer(|command| {
                shared(
                    command.arg(
                        operand("name", "NAME|PATH", "An agent's name, or a file").required(true),
                    ),
                    PLAIN,
                )
            }),
        Command::new("preview")
            .about("Show exactly what a delegated child would receive")
            .defer(preview),
        Command::new("check")
            .about("Report faults in definitions, for their authors")
            .defer(|command| reporting(command.arg(paths()))),
        Command::new("review")
            .about("Report what trusting a workspace switches on")
            .defer(review),
        Command::new("fix")
            .about("Print a patch that repairs the workspace's definitions")
            .defer(|command| {
                shared(
                    command.arg(paths()).arg(switch("write", "Apply the patch")),
                    PLAIN,
                )
            }),
        Command::new("explain")
            .about("Explain a rule, or list them all")
            .defer(|command| {
                standalone(
                    command.arg(operand("rule", "RULE", "A rule's id")),
                    &["text", "json", "markdown"],
                )
            }),
        Command::new("completions")
            .about("Print shell completions")
            .defer(|command| {
                standalone(
                    command.arg(
                        Arg::new("shell-name")
                            .value_name("SHELL")
                            .required(true)
                            .value_parser(clap::value_parser!(clap_complete::Shell)),
                    ),
                    PLAIN,
                )
            }),
        Command::new("man").about("Print the man page"),
        Command::new("notices").about("Print the licence notices of the bundled grammars"),
    ];
    let root = Command::new("muster")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(AFTER_HELP)
        .arg(
            operand(
                "folder",
                "DIR",
                "Open the inspector on this workspace; without a terminal, list it",
            )
            .value_hint(ValueHint::DirPath),
        )
        .subcommands(subcommands);
    shared(root, REPORTS).mut_arg("format", |arg| {
        arg.help("The output format; sarif and markdown are for check and review")
    })
}

/// The arguments before and after the command, as one.
pub struct Arguments<'a>(pub Vec<&'a ArgMatches>);

impl Arguments<'_> {
    pub fn all(&self, name: &str) -> Vec<OsString> {
        self.0
            .iter()
            .filter_map(|matches| matches.try_get_raw(name).ok().flatten())
            .flatten()
            .map(OsString::from)
            .collect()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.all(name)
            .pop()
            .map(|value| value.to_string_lossy().into_owned())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.all(name).iter().any(|value| value == "true")
    }
}
