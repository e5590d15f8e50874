//! muster's own arguments. The comments on them are their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::query::SortBy;

const AFTER_HELP: &str = "\
Examples:
  muster --demo                       look around an example
  muster list can:write --sort model  which agents can write, and on what
  muster show reviewer --harness all  one agent in every harness
  muster review --against main        what this branch switches on

Some harnesses have flags of their own. `muster --harness NAME --help` lists them.

Exit codes: 0 done; 1 the answer is no; 2 a usage error or a failure.";

#[derive(Parser)]
#[command(name = "muster", version, about, after_help = AFTER_HELP, args_override_self = true)]
pub(super) struct Arguments {
    /// Open the inspector on this workspace; without a terminal, list it
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,

    #[command(subcommand)]
    pub action: Option<Action>,
}

#[derive(Subcommand)]
pub(super) enum Action {
    /// List sources in precedence order, and every file's status, abilities, model and size
    List(ListArguments),
    /// Show one resolved definition, its rivals and its tools, or why it is missing
    Show {
        /// An agent's name, or a file
        #[arg(value_name = "NAME|PATH")]
        name: PathBuf,
    },
    /// Show exactly what a delegated child would receive
    Preview(PreviewArguments),
    /// Report faults in definitions and in what they rely on, for their authors
    Check(CheckArguments),
    /// Report what trusting a workspace switches on
    Review(ReviewArguments),
    /// Print a patch that repairs the workspace's definitions
    Fix(FixArguments),
    /// Explain a rule, or list them all
    Explain {
        /// A rule's id
        rule: Option<String>,
    },
    /// Print shell completions
    Completions {
        // Mecatl has a flag called `shell`, so this needs another id.
        #[arg(id = "shell-name", value_name = "SHELL")]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the licence notices of the bundled grammars
    Notices,
}

// The flags that every command takes, before or after its name.
#[derive(Args, Default)]
#[command(next_help_heading = "General")]
#[group(skip)]
pub(super) struct General {
    /// The workspace [default: .]
    #[arg(short = 'C', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub workspace: Option<PathBuf>,

    /// Whose behaviour to predict; repeatable [default: those in use; for review, all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub harness: Vec<String>,

    /// Whether the workspace is trusted; auto reads each harness's own store
    #[arg(long)]
    pub trust: Option<TrustChoice>,

    /// The output format
    #[arg(long)]
    pub format: Option<Format>,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN")]
    pub color: Option<clap::ColorChoice>,

    /// Use a built-in example workspace and home instead of your files
    #[arg(long)]
    pub demo: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TrustChoice {
    Auto,
    Trusted,
    Untrusted,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
    Concise,
    Github,
}

#[derive(Args, Default)]
pub(super) struct ListArguments {
    /// Words that match a name, and any of can:write model:opus tool:Bash status:invalid source:project text:deploy; a leading - leaves those out
    pub query: Vec<String>,
    /// Order by a column instead of by source
    #[arg(long, value_name = "COLUMN")]
    pub sort: Option<SortBy>,
}

#[derive(Args)]
pub(super) struct PreviewArguments {
    /// The agent's name, or its file
    #[arg(value_name = "NAME|PATH", required_unless_present = "call")]
    pub name: Option<String>,

    /// The task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub prompt: Option<String>,

    /// The call's mode, or the parent's permission mode
    #[arg(long)]
    pub mode: Option<String>,

    /// The child's role
    #[arg(long = "as")]
    pub role: Option<String>,

    /// The call's model
    #[arg(long)]
    pub model: Option<String>,

    /// The parent's model, as the harness writes it
    #[arg(long, value_name = "MODEL")]
    pub parent_model: Option<String>,

    /// Call the child in the foreground
    #[arg(long, conflicts_with = "background")]
    pub foreground: bool,

    /// Call the child in the background
    #[arg(long)]
    pub background: bool,

    /// The JSON of the harness's own tool call; flags override it
    #[arg(long, value_name = "FILE|-", value_hint = ValueHint::FilePath)]
    pub call: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct CheckArguments {
    /// Only these files, or the definitions under these folders; they need not be installed
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Pass over a named file that no harness reads, as a pre-commit hook must
    #[arg(long)]
    pub only_read: bool,
    /// Report only the findings that are new since the merge base with this git revision
    #[arg(long, value_name = "REV")]
    pub against: Option<String>,
    /// Leave out a rule's findings; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Leave out the findings in files that fit a pattern; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    #[command(flatten)]
    pub report: ReportArguments,
}

#[derive(Args)]
pub(super) struct ReviewArguments {
    /// The workspaces to review [default: the workspace]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folders: Vec<PathBuf>,

    /// Show everything and record it, so that later reviews show only what differs
    #[arg(long, conflicts_with_all = ["forget", "against"])]
    pub approve: bool,

    /// Remove that record
    #[arg(long, conflicts_with = "against")]
    pub forget: bool,

    /// List the workspaces that you have approved
    #[arg(long, conflicts_with_all = ["approve", "forget", "against", "folders"])]
    pub approvals: bool,
    /// Report only what has been added since the merge base with REV, or in A..B or A...B
    #[arg(long, value_name = "REV")]
    pub against: Option<String>,

    #[command(flatten)]
    pub report: ReportArguments,
}

// What `check` and `review` share.
#[derive(Args)]
pub(super) struct ReportArguments {
    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "high")]
    pub fail_on: FailOn,

    /// Fold nothing away
    #[arg(long)]
    pub all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FailOn {
    High,
    Medium,
    Low,
    Never,
}

#[derive(Args)]
pub(super) struct FixArguments {
    /// Only these files, or the definitions under these folders; they need not be installed
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Apply the patch
    #[arg(long)]
    pub write: bool,
}

impl General {
    /// These flags, followed by `later` ones.
    pub(super) fn then(self, later: Self) -> Self {
        Self {
            workspace: later.workspace.or(self.workspace),
            harness: [self.harness, later.harness].concat(),
            trust: later.trust.or(self.trust),
            format: later.format.or(self.format),
            color: later.color.or(self.color),
            demo: self.demo || later.demo,
        }
    }
}
