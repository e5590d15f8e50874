//! Notes how far a gRPC reply got.
//!
//! tonic reports a reply over its size limit as OUT_OF_RANGE, a code that a server may send as well.
//! Only tonic's own comes in the middle of a reply, after data and before the server's status.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use http_body_util::BodyExt;
use tonic::body::Body;
use tonic::codegen::{BoxFuture, Service};
use tonic::transport::{Channel, Error};

/// A channel whose clones all know whether its reply was left unfinished.
#[derive(Clone)]
pub(super) struct WatchedChannel {
    channel: Channel,
    is_mid_reply: Arc<AtomicBool>,
}

impl WatchedChannel {
    /// Wraps a channel on which no call has been made yet.
    pub(super) fn new(channel: Channel) -> Self {
        Self {
            channel,
            is_mid_reply: Arc::default(),
        }
    }

    /// Whether data has arrived, and the server's closing status has not.
    pub(super) fn is_mid_reply(&self) -> bool {
        self.is_mid_reply.load(Ordering::Relaxed)
    }
}

impl Service<http::Request<Body>> for WatchedChannel {
    type Response = http::Response<Body>;
    type Error = Error;
    type Future = BoxFuture<Self::Response, Error>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.channel.poll_ready(context)
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let response = self.channel.call(request);
        let is_mid_reply = self.is_mid_reply.clone();
        Box::pin(async move {
            let (head, body) = response.await?.into_parts();
            let watched = body.map_frame(move |frame| {
                is_mid_reply.store(frame.is_data(), Ordering::Relaxed);
                frame
            });
            Ok(http::Response::from_parts(head, Body::new(watched)))
        })
    }
}
