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
mod permission;
mod prompt;
mod remark;
mod server;
mod source;
mod tool;
mod trust;
mod verdict;

pub(crate) use abilities::Abilities;
pub(crate) use body::Body;
pub(crate) use call::{Call, Refusal};
pub(crate) use capability::{
    Capability, Guard, Setting, SettingEffect, SkillCommand, Survey, WorkspaceCapability,
};
pub(crate) use child::{
    Child, Memory, MemoryScope, PermissionMode, SessionHook, Skill, Surroundings, Unexamined,
};
pub use config::{ConfigEffect, ConfigProblem};
pub(crate) use definition::{Definition, Extras, Parsed};
pub(crate) use fault::{Fault, FaultKind};
pub(crate) use hook::{Hook, HookKind};
pub(crate) use key::Effect;
pub(crate) use key::{Key, Role};
pub(crate) use model::{ModelChoice, ModelInput, ModelSource};
pub(crate) use prompt::{Block, Content, Passage, Place, estimate_tokens};
pub(crate) use remark::{Remark, RemarkKind};
pub use server::{Server, Transport};
pub use source::{Agent, Scope, Source, Tier};
pub(crate) use source::{Candidate, Discovered, Package, Presence, Skip};
pub(crate) use tool::{Access, Tool, ToolOrigin};
pub(crate) use trust::{Trust, TrustRequirement, TrustState, WithheldWithoutTrust};
pub(crate) use verdict::{Outcome, Verdict};

pub(crate) use permission::split_rule;
