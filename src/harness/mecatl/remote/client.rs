//! Makes the one gRPC call that lists the definitions.

use std::path::Path;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::uri::PathAndQuery;
use tonic::client::Grpc;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Request, Status};

use super::address;
use super::codec::RawCodec;
use super::errors::{root_cause, tls_failure};
use super::service::{Service, Tls};
use super::watch::WatchedChannel;
use crate::base::error::{Error, Result};

const METHOD: &str = "/mecatl.driver.v1.AgentSourceService/ListAgentDefs";

/// Mecatl's own limit on the size of the reply.
const MAX_REPLY_BYTES: usize = 64 << 20;

/// The `grpc-timeout` header has room for eight digits, so a longer deadline is sent as this one.
const LONGEST_DEADLINE: Duration = Duration::from_secs(99_999_999);

/// Calls the service, and returns its reply undecoded.
pub(super) fn fetch(service: &Service) -> Result<Bytes> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::during("cannot start the network client"))?;
    let started = Instant::now();
    let outcome =
        runtime.block_on(async { tokio::time::timeout(service.timeout, call(service)).await });
    // A name lookup that hangs must not outlast the timeout.
    runtime.shutdown_background();

    let cause = match outcome {
        Ok(Ok(reply)) => return Ok(reply),
        // Both ends also watch the deadline, and may cancel the call just before the timer does.
        Ok(Err(cause)) if started.elapsed() < service.timeout => cause.to_string(),
        _ => format!(
            "the server is too slow: it gave no answer within {} s",
            service.timeout.as_secs_f64()
        ),
    };
    let mut message = format!("agent source {}: {cause}", service.address);
    // A server can echo the token in its error.
    if let Some(token) = &service.token {
        message = message.replace(token, "********");
    }
    Err(Error::new(message))
}

async fn call(service: &Service) -> Result<Bytes> {
    let request = request(service)?;
    let channel = endpoint(service)?.connect().await.map_err(cannot_connect)?;
    let channel = WatchedChannel::new(channel);
    let mut client = Grpc::new(channel.clone()).max_decoding_message_size(MAX_REPLY_BYTES);
    client.ready().await.map_err(cannot_connect)?;

    match client
        .unary(request, PathAndQuery::from_static(METHOD), RawCodec)
        .await
    {
        Ok(reply) => Ok(reply.into_inner()),
        Err(status) if status.code() == Code::OutOfRange && channel.is_mid_reply() => {
            Err(Error::new(format!(
                "the reply is too large: Mecatl accepts at most {} MiB",
                MAX_REPLY_BYTES >> 20
            )))
        }
        Err(status) => Err(Error::new(explain(service, &status))),
    }
}

/// The request. Its message has no fields, and so no bytes.
fn request(service: &Service) -> Result<Request<Bytes>> {
    let mut request = Request::new(Bytes::new());
    request.set_timeout(service.timeout.min(LONGEST_DEADLINE));
    if let Some(token) = &service.token {
        let Ok(value) = format!("Bearer {token}").parse() else {
            return Err(Error::new(
                "the token holds characters that a header cannot carry",
            ));
        };
        request.metadata_mut().insert("authorization", value);
    }
    Ok(request)
}

fn endpoint(service: &Service) -> Result<Endpoint> {
    let endpoint =
        Endpoint::from_shared(uri(service)?).map_err(|error| Error::new(root_cause(&error)))?;
    let Some(tls) = &service.tls else {
        return Ok(endpoint);
    };
    let config = tls_config(tls)?;
    let Some(host) = address::host(&service.address) else {
        return Err(Error::new("TLS needs an address of the form HOST:PORT"));
    };
    endpoint
        .tls_config(config.domain_name(host))
        .map_err(|error| Error::new(format!("cannot set up TLS: {}", root_cause(&error))))
}

fn uri(service: &Service) -> Result<String> {
    if let Some(uri) = address::socket_uri(&service.address) {
        return Ok(uri);
    }
    if address::host(&service.address).is_none() {
        return Err(Error::new(
            "this is not an address; write HOST:PORT or unix:PATH",
        ));
    }
    let scheme = if service.tls.is_some() {
        "https"
    } else {
        "http"
    };
    Ok(format!("{scheme}://{}", service.address))
}

fn tls_config(tls: &Tls) -> Result<ClientTlsConfig> {
    let mut config = match &tls.authority {
        Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read_pem(path)?)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    if let Some(client) = &tls.client {
        let certificate = read_pem(&client.certificate)?;
        let key = read_pem(&client.key)?;
        config = config.identity(Identity::from_pem(certificate, key));
    }
    Ok(config)
}

fn read_pem(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::during(format!("cannot read {}", path.display())))
}

fn cannot_connect(error: tonic::transport::Error) -> Error {
    Error::new(format!("cannot connect: {}", root_cause(&error)))
}

/// Why a call failed after the connection was made.
fn explain(service: &Service, status: &Status) -> String {
    // A status that the server sent has no cause on this side.
    let Some(cause) = std::error::Error::source(status) else {
        return format!(
            "the server refused the call ({:?}): {}",
            status.code(),
            status.message()
        );
    };
    if let Some(failure) = tls_failure(cause) {
        return failure;
    }
    // The HTTP/2 layer keeps only the debug text of a TLS alert, which would not help.
    if service.tls.is_some() {
        return "the connection broke after the TLS handshake (does the server expect a client certificate?)".to_owned();
    }
    format!(
        "the connection broke: {} (does the server expect TLS?)",
        root_cause(cause)
    )
}
