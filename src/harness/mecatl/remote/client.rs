//! One unary gRPC call, whose reply is kept as bytes.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytes::{Buf, BufMut, Bytes};
use http::uri::PathAndQuery;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Status};

use super::grpc_errors::{root_cause, tls_failure};
use super::grpc_watch::WatchedChannel;
use crate::base::error::{Error, Result};

/// The `grpc-timeout` header has room for eight digits, so a longer deadline is sent as this one.
const LONGEST_DEADLINE: Duration = Duration::from_secs(99_999_999);

pub struct Service {
    /// `host:port`, `unix:PATH` or `unix-abstract:NAME`.
    pub address: String,
    pub method: &'static str,
    pub tls: Option<Tls>,
    pub token: Option<String>,
    pub timeout: Duration,
    pub max_bytes: usize,
}

pub struct Tls {
    /// Replaces the system's roots.
    pub authority: Option<PathBuf>,
    /// A client certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// Whether `address` may be reached without TLS. Names are not resolved to decide.
pub fn allows_plaintext(address: &str) -> bool {
    let loopback = |host: &str| {
        host.eq_ignore_ascii_case("localhost")
            || host
                .parse::<IpAddr>()
                .is_ok_and(|ip| ip.to_canonical().is_loopback())
    };
    socket_uri(address).is_some() || host(address).is_some_and(loopback)
}

fn socket_uri(address: &str) -> Option<String> {
    let abstract_name = address
        .strip_prefix("unix-abstract:")
        .map(|name| format!("unix:\0{name}"));
    abstract_name.or_else(|| address.starts_with("unix:").then(|| address.to_owned()))
}

fn host(address: &str) -> Option<&str> {
    let (host, port) = address.rsplit_once(':')?;
    let bracketed = host
        .strip_prefix('[')
        .and_then(|host| host.strip_suffix(']'));
    let plain = !host.is_empty() && !host.contains(['@', '/', ':', '?', '#']);
    bracketed
        .or(plain.then_some(host))
        .filter(|_| port.parse::<u16>().is_ok())
}

impl Service {
    /// Makes the call, and returns the reply undecoded.
    pub fn fetch(&self) -> Result<Bytes> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Error::during("cannot start the network client"))?;
        let started = Instant::now();
        let outcome =
            runtime.block_on(async { tokio::time::timeout(self.timeout, self.call()).await });
        // A name lookup that hangs must not outlast the timeout.
        runtime.shutdown_background();

        let cause = match outcome {
            Ok(Ok(reply)) => return Ok(reply),
            // Both ends also watch the deadline, and may cancel the call just before the timer does.
            Ok(Err(cause)) if started.elapsed() < self.timeout => cause.to_string(),
            _ => format!(
                "too slow: no answer within {} s",
                self.timeout.as_secs_f64()
            ),
        };
        let mut message = format!("agent source {}: {cause}", self.address);
        // A server can echo the token in its error.
        if let Some(token) = &self.token {
            message = message.replace(token, "********");
        }
        Err(Error::new(message))
    }

    fn endpoint(&self) -> Result<Endpoint> {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let uri = socket_uri(&self.address)
            .or(host(&self.address).map(|_| format!("{scheme}://{}", self.address)));
        let uri = uri.ok_or_else(|| Error::new("not an address; write HOST:PORT or unix:PATH"))?;
        let endpoint =
            Endpoint::from_shared(uri).map_err(|error| Error::new(root_cause(&error)))?;
        let Some(tls) = &self.tls else {
            return Ok(endpoint);
        };
        let pem = |path: &Path| {
            std::fs::read(path).map_err(Error::during(format!("cannot read {}", path.display())))
        };
        let mut config = match &tls.authority {
            Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem(path)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        if let Some((certificate, key)) = &tls.identity {
            config = config.identity(Identity::from_pem(pem(certificate)?, pem(key)?));
        }
        let config = config
            .domain_name(host(&self.address).ok_or_else(|| Error::new("TLS needs HOST:PORT"))?);
        endpoint
            .tls_config(config)
            .map_err(|error| Error::new(format!("cannot set up TLS: {}", root_cause(&error))))
    }

    async fn call(&self) -> Result<Bytes> {
        let mut request = tonic::Request::new(Bytes::new());
        request.set_timeout(self.timeout.min(LONGEST_DEADLINE));
        if let Some(token) = &self.token {
            let value = format!("Bearer {token}").parse();
            let value = value
                .map_err(|_| Error::new("the token holds characters that a header cannot carry"))?;
            request.metadata_mut().insert("authorization", value);
        }
        let channel = self.endpoint()?.connect().await.map_err(cannot_connect)?;
        let channel = WatchedChannel::new(channel);
        let mut client =
            tonic::client::Grpc::new(channel.clone()).max_decoding_message_size(self.max_bytes);
        client.ready().await.map_err(cannot_connect)?;

        let method = PathAndQuery::from_static(self.method);
        match client.unary(request, method, RawCodec).await {
            Ok(reply) => Ok(reply.into_inner()),
            Err(status) if status.code() == Code::OutOfRange && channel.is_mid_reply() => {
                let limit = self.max_bytes >> 20;
                Err(Error::new(format!(
                    "the reply is too large: over {limit} MiB"
                )))
            }
            Err(status) => Err(Error::new(self.explain(&status))),
        }
    }

    fn explain(&self, status: &Status) -> String {
        // A status that the server sent has no cause on this side.
        let Some(cause) = std::error::Error::source(status) else {
            return format!(
                "refused the call ({:?}): {}",
                status.code(),
                status.message()
            );
        };
        if let Some(failure) = tls_failure(cause) {
            return failure;
        }
        // The HTTP/2 layer keeps only the debug text of a TLS alert, which would not help.
        if self.tls.is_some() {
            return "the connection broke after the TLS handshake (does the server expect a client certificate?)".to_owned();
        }
        format!(
            "the connection broke: {} (does the server expect TLS?)",
            root_cause(cause)
        )
    }
}

fn cannot_connect(error: tonic::transport::Error) -> Error {
    Error::new(format!("cannot connect: {}", root_cause(&error)))
}

/// Passes messages through undecoded, so that the reader can bound what each entry may cost.
#[derive(Clone, Copy)]
struct RawCodec;

impl Codec for RawCodec {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for RawCodec {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put(message);
        Ok(())
    }
}

impl Decoder for RawCodec {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}

#[cfg(test)]
mod tests {
    use super::allows_plaintext;

    #[test]
    fn plaintext_is_for_loopback_and_sockets_only() {
        for address in [
            "localhost:1",
            "LocalHost:1",
            "127.9.8.7:1",
            "[::1]:1",
            "unix:/run/a",
            "unix-abstract:a",
        ] {
            assert!(allows_plaintext(address), "{address}");
        }
        let others = [
            "agents.test:1",
            "localhost.test:1",
            "127.0.0.1.test:1",
            "0.0.0.0:1",
            "[::]:1",
            "128.0.0.1:1",
        ];
        for address in others.into_iter().chain([
            "localhost:1@agents.test:1",
            "localhost",
            "http://localhost:1",
        ]) {
            assert!(!allows_plaintext(address), "{address}");
        }
    }
}
