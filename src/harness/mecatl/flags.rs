//! Mecatl's own flags, spelt as Mecatl spells them.

use strum::VariantNames;

use super::deployment::Deployment;
use crate::workspace::{Flag, Takes};

/// Every flag below, in the order of the help.
pub(super) static ALL: &[&Flag] = &[
    &AGENTS_DIR,
    &AGENTS_CONVENTIONAL,
    &SKILLS_DIR,
    &SKILLS_CONVENTIONAL,
    &NO_SKILLS,
    &DEPLOYMENT,
    &ENABLE_TEAMS,
    &TRUST_PROJECT,
    &POSTURE,
    &YOLO,
    &HEADLESS,
    &MODEL_ALIAS,
    &SUBAGENT_MODEL,
    &SUBAGENT_MODEL_ROUTER,
    &DEFAULT_PROVIDER,
    &MCP_SERVER,
    &NO_SHELL,
    &SHELL,
    &AGENT_SOURCE_URL,
    &AGENT_SOURCE_TIMEOUT,
    &DRIVER_TLS,
    &DRIVER_TLS_CA,
    &DRIVER_TLS_CERT,
    &DRIVER_TLS_KEY,
    &DRIVER_AUTH_TOKEN,
];

// Sources of definitions and skills.

pub(super) static AGENTS_DIR: Flag = Flag::source(
    "agents-dir",
    Takes::Path("DIR"),
    "Read the definitions in DIR before all others. You can give it more than once",
);

pub(super) static AGENTS_CONVENTIONAL: Flag = Flag::source(
    "agents-conventional",
    Takes::Boolean,
    "Whether to read the usual project and user folders of definitions [default: true]",
);

pub(super) static SKILLS_DIR: Flag = Flag::source(
    "skills-dir",
    Takes::Path("DIR"),
    "Read the skills in DIR. You can give it more than once",
);

pub(super) static SKILLS_CONVENTIONAL: Flag = Flag::source(
    "skills-conventional",
    Takes::Boolean,
    "Whether to read the usual project and user folders of skills [default: true]",
);

pub(super) static NO_SKILLS: Flag =
    Flag::setting("no-skills", Takes::Nothing, "Read no skills at all");

// The deployment, and trust.

pub(super) static DEPLOYMENT: Flag = Flag::setting(
    "deployment",
    Takes::OneOf(Deployment::VARIANTS),
    "Predict for this one of Mecatl's programs, with its own flags and defaults",
);

pub(super) static ENABLE_TEAMS: Flag = Flag::setting(
    "enable-teams",
    Takes::Boolean,
    "Whether agents can be called as team members [default: true, but false in mecak8s]",
);

pub(super) static TRUST_PROJECT: Flag = Flag::setting(
    "trust-project",
    Takes::Nothing,
    "Trust the workspace for this run",
);

pub(super) static POSTURE: Flag = Flag::setting(
    "posture",
    Takes::Text("POSTURE"),
    "Set Mecatl's posture. With trusted, auto or yolo it trusts every workspace, unless it is headless",
);

pub(super) static YOLO: Flag = Flag::setting("yolo", Takes::Nothing, "The same as --posture yolo");

pub(super) static HEADLESS: Flag = Flag::setting(
    "headless",
    Takes::Nothing,
    "Assume that Mecatl runs with no user present, so that no posture gives trust",
);

// Models, servers and the shell.

pub(super) static MODEL_ALIAS: Flag = Flag::setting(
    "model-alias",
    Takes::Text("NAME=MODEL"),
    "Let NAME stand for MODEL. You can give it more than once",
);

pub(super) static SUBAGENT_MODEL: Flag = Flag::setting(
    "subagent-model",
    Takes::Text("MODEL"),
    "Use this model for a child whose definition names none",
);

pub(super) static SUBAGENT_MODEL_ROUTER: Flag = Flag::setting(
    "subagent-model-router",
    Takes::Boolean,
    "Give false to switch off the model router that the settings configure",
);

pub(super) static DEFAULT_PROVIDER: Flag = Flag::setting(
    "default-provider",
    Takes::Text("PROVIDER"),
    "Assume that the parent uses this provider",
);

pub(super) static MCP_SERVER: Flag = Flag::setting(
    "mcp-server",
    Takes::Text("NAME=URL"),
    "Assume that this MCP server is configured; muster never contacts it. You can give it more than once",
);

pub(super) static NO_SHELL: Flag =
    Flag::setting("no-shell", Takes::Nothing, "Give no child the Shell tool");

pub(super) static SHELL: Flag = Flag::setting(
    "shell",
    Takes::Text("PROGRAM"),
    "Set the shell that Mecatl runs. With an empty value, no child gets the Shell tool",
);

// The remote source.

pub(super) static AGENT_SOURCE_URL: Flag = Flag::setting(
    "agent-source-url",
    Takes::Text("HOST:PORT"),
    "Read definitions from this gRPC service instead of from folders",
);

pub(super) static AGENT_SOURCE_TIMEOUT: Flag = Flag::setting(
    "agent-source-timeout",
    Takes::Text("SECONDS"),
    "Wait this long for the service to answer [default: 10]",
);

pub(super) static DRIVER_TLS: Flag = Flag::setting(
    "driver-tls",
    Takes::Nothing,
    "Connect to the service with TLS. Only loopback addresses and Unix sockets work without it",
);

pub(super) static DRIVER_TLS_CA: Flag = Flag::setting(
    "driver-tls-ca",
    Takes::Path("FILE"),
    "Trust the certificate authorities in this PEM file instead of the system's",
);

pub(super) static DRIVER_TLS_CERT: Flag = Flag::setting(
    "driver-tls-cert",
    Takes::Path("FILE"),
    "Present the client certificate in this PEM file, for mutual TLS",
);

pub(super) static DRIVER_TLS_KEY: Flag = Flag::setting(
    "driver-tls-key",
    Takes::Path("FILE"),
    "Read the client certificate's private key from this PEM file",
);

pub(super) static DRIVER_AUTH_TOKEN: Flag = Flag::setting(
    "driver-auth-token",
    Takes::Text("TOKEN"),
    "Send this bearer token to the service. Set MECATL_DRIVER_AUTH_TOKEN instead to keep it out of the process list",
);
