//! The programs that Mecatl ships as.

use strum::{Display, EnumString, VariantNames};

/// One of Mecatl's programs. They differ in their flags and defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Deployment {
    /// The server.
    Mecated,
    /// The server for Kubernetes. It is headless, and has teams switched off by default.
    Mecak8s,
    /// The terminal client, with a server built in.
    Mecatui,
    /// It has no named agents at all.
    Mecatequi,
}
