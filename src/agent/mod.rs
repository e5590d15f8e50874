//! The harness-neutral vocabulary. Harnesses produce these values, and everything else reads them.

mod abilities;
mod body;
mod call;
mod capability;
mod child;
mod config;
mod definition;
mod fault;
mod hook;
mod key;
mod model;
mod prompt;
mod remark;
mod server;
mod source;
mod tool;
mod trust;
mod verdict;

pub use abilities::Abilities;
pub use body::Body;
pub use call::{Call, Refusal};
pub use capability::{Capability, Guard, Setting, SettingEffect, Survey, WorkspaceCapability};
pub use child::{
    Child, Memory, MemoryScope, Part, PermissionMode, SessionHook, Skill, Surroundings, Unexamined,
};
pub use config::{ConfigEffect, ConfigProblem};
pub use definition::{Definition, Extras, Parsed};
pub use fault::{Fault, FaultKind};
pub use hook::{Hook, HookKind};
pub use key::{Effect, Key, Role};
pub use model::{ModelChoice, ModelInput, ModelSource};
pub use prompt::{Block, Content, Passage, Place, estimate_tokens};
pub use remark::{Remark, RemarkKind};
pub use server::{Server, Transport};
pub use source::{Agent, Candidate, Discovered, Package, Presence, Scope, Skip, Source, Tier};
pub use tool::{Access, Tool, ToolOrigin};
pub use trust::{Trust, TrustRequirement, TrustState, WithheldWithoutTrust};
pub use verdict::{Outcome, Verdict};
