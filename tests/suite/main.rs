//! All integration tests, as one program so that it is linked once.

mod agent_v;
mod claude_code;
mod codex;
mod commands;
mod conformance;
mod copilot_cli;
mod coverage;
mod design;
mod docs;
mod faults;
mod fix;
mod gemini_cli;
mod git;
mod inspector;
mod mecatl;
mod platforms;
mod preview;
mod problems;
mod properties;
mod pty;
mod reach;
mod remote;
mod report;
mod review;
mod rules;
mod support;
