//! The server side of `mecatl.driver.v1.AgentSourceService`, written without protoc.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use tonic::codegen::{BoxFuture, Service};
use tonic::{Request, Response, Status};

const METHOD: &str = "/mecatl.driver.v1.AgentSourceService/ListAgentDefs";

#[derive(Clone, prost::Message)]
pub(super) struct ListAgentDefsResponse {
    #[prost(message, repeated, tag = "1")]
    pub agent_defs: Vec<AgentDef>,
}

#[derive(Clone, prost::Message)]
pub(crate) struct AgentDef {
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
    #[prost(string, repeated, tag = "11")]
    pub skills: Vec<String>,
    #[prost(message, repeated, tag = "12")]
    pub mcp_servers: Vec<AgentMcpServer>,
    #[prost(btree_map = "string, string", tag = "13")]
    pub hooks: BTreeMap<String, String>,
    #[prost(string, tag = "14")]
    pub body: String,
}

#[derive(Clone, prost::Message)]
pub(crate) struct AgentMcpServer {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub url: String,
    #[prost(btree_map = "string, string", tag = "3")]
    pub headers: BTreeMap<String, String>,
}

type Answer = dyn Fn(&Request<()>) -> Result<Vec<AgentDef>, Status> + Send + Sync;

/// Answers each call with what a function returns.
#[derive(Clone)]
pub(super) struct AgentSource(pub Arc<Answer>);

impl tonic::server::UnaryService<()> for AgentSource {
    type Response = ListAgentDefsResponse;
    type Future = std::future::Ready<Result<Response<Self::Response>, Status>>;

    fn call(&mut self, request: Request<()>) -> Self::Future {
        std::future::ready(
            (self.0)(&request)
                .map(|agent_defs| Response::new(ListAgentDefsResponse { agent_defs })),
        )
    }
}

impl Service<http::Request<tonic::body::Body>> for AgentSource {
    type Response = http::Response<tonic::body::Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<tonic::body::Body>) -> Self::Future {
        let source = self.clone();
        Box::pin(async move {
            if request.uri().path() != METHOD {
                return Ok(Status::unimplemented("no such method").into_http());
            }
            Ok(tonic::server::Grpc::new(tonic_prost::ProstCodec::default())
                .unary(source, request)
                .await)
        })
    }
}
