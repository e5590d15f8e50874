//! Puts the failures of a gRPC connection into plain words.

use std::error::Error;
use std::io;

use rustls::CertificateError;

/// The innermost cause of `error`, which is the one that says what went wrong.
pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    if let Some(failure) = tls_failure(error) {
        return failure;
    }
    let mut innermost = error;
    while let Some(cause) = innermost.source() {
        innermost = cause;
    }
    innermost.to_string()
}

/// What went wrong with TLS, if that is among the causes of `error`.
pub(super) fn tls_failure(error: &(dyn Error + 'static)) -> Option<String> {
    if let Some(error) = error.downcast_ref::<rustls::Error>() {
        return Some(describe_tls(error));
    }
    // `source` of an I/O error skips the error that it wraps.
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => tls_failure(wrapper.get_ref()?),
        None => tls_failure(error.source()?),
    }
}

fn describe_tls(error: &rustls::Error) -> String {
    let cause = match error {
        rustls::Error::InvalidCertificate(error) => {
            return format!(
                "the server has a bad certificate: {}",
                describe_certificate(error)
            );
        }
        rustls::Error::AlertReceived(_) => {
            "the server ended the TLS handshake; if it expects a client certificate, check --driver-tls-cert"
        }
        rustls::Error::InvalidMessage(_) => {
            "the server did not answer in TLS; if it speaks plaintext, leave out --driver-tls"
        }
        rustls::Error::PeerIncompatible(_) => {
            "the server offers no TLS version or cipher that muster supports"
        }
        rustls::Error::InconsistentKeys(_) => {
            "the client key does not belong to the client certificate"
        }
        other => return format!("TLS failed: {other}"),
    };
    cause.to_owned()
}

fn describe_certificate(error: &CertificateError) -> &'static str {
    match error {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "no trusted authority signed it; name its authority with --driver-tls-ca"
        }
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => "it has expired",
        CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => {
            "it is not valid yet"
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            "it was issued for another host name"
        }
        CertificateError::Revoked => "it has been revoked",
        _ => "it is malformed, or was not issued for a server",
    }
}
