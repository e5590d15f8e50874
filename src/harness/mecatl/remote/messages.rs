//! The Protocol Buffers messages of `mecatl.driver.v1.AgentSourceService`.

use std::collections::BTreeMap;

use prost::Message;

/// One definition. Its `origin` field is left out, since Mecatl ignores it.
#[derive(Message)]
pub(super) struct AgentDef {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub description: String,
    #[prost(string, repeated, tag = "3")]
    pub tools: Vec<String>,
    #[prost(string, repeated, tag = "4")]
    pub disallowed_tools: Vec<String>,
    #[prost(string, tag = "5")]
    pub model: String,
    #[prost(string, tag = "6")]
    pub provider: String,
    #[prost(string, tag = "7")]
    pub permission_mode: String,
    #[prost(int32, tag = "8")]
    pub max_turns: i32,
    #[prost(int32, tag = "9")]
    pub max_tool_calls: i32,
    #[prost(string, tag = "10")]
    pub color: String,
    #[prost(string, repeated, tag = "11")]
    pub skills: Vec<String>,
    #[prost(message, repeated, tag = "12")]
    pub mcp_servers: Vec<AgentMcpServer>,
    #[prost(btree_map = "string, string", tag = "13")]
    pub hooks: BTreeMap<String, String>,
    #[prost(string, tag = "14")]
    pub body: String,
}

/// One of a definition's servers. With no `url` it refers to a configured one.
#[derive(Message)]
pub(super) struct AgentMcpServer {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub url: String,
    #[prost(btree_map = "string, string", tag = "3")]
    pub headers: BTreeMap<String, String>,
}
