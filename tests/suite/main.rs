//! All integration tests, as one program so that it is linked once.

mod agent_v;
mod claude_code;
mod commands;
mod conformance;
mod design;
mod docs;
mod faults;
mod fix;
mod inspector;
mod mecatl;
mod platforms;
mod preview;
mod problems;
mod properties;
mod pty;
mod remote;
mod review;
mod rules;
mod support;
