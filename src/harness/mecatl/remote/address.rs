//! The address of the service: `HOST:PORT`, `unix:PATH` or `unix-abstract:NAME`.

use std::net::IpAddr;

/// Whether `address` may be reached without TLS. Names are not resolved to decide.
pub(super) fn allows_plaintext(address: &str) -> bool {
    socket_uri(address).is_some() || host(address).is_some_and(is_loopback)
}

fn is_loopback(host: &str) -> bool {
    match host.parse::<IpAddr>() {
        Ok(ip) => ip.to_canonical().is_loopback(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}

/// The address as tonic spells it, if it is that of a Unix socket.
pub(super) fn socket_uri(address: &str) -> Option<String> {
    if let Some(name) = address.strip_prefix("unix-abstract:") {
        // A leading NUL marks a socket that has no file.
        return Some(format!("unix:\0{name}"));
    }
    address.starts_with("unix:").then(|| address.to_owned())
}

/// The host in `HOST:PORT`, without the brackets of an IPv6 address.
pub(super) fn host(address: &str) -> Option<&str> {
    let (host, port) = address.rsplit_once(':')?;
    if port.parse::<u16>().is_err() {
        return None;
    }
    if let Some(rest) = host.strip_prefix('[')
        && let Some(inside) = rest.strip_suffix(']')
    {
        return Some(inside);
    }
    // With any of these, a URI parser would find another host than this function does.
    if host.is_empty() || host.contains(['@', '/', ':', '?', '#']) {
        return None;
    }
    Some(host)
}

#[cfg(test)]
mod tests {
    use super::allows_plaintext;

    #[test]
    fn plaintext_is_for_loopback_and_sockets_only() {
        for (address, expected) in [
            ("localhost:1", true),
            ("LocalHost:1", true),
            ("127.9.8.7:1", true),
            ("[::1]:1", true),
            ("unix:/run/a", true),
            ("unix-abstract:a", true),
            ("agents.test:1", false),
            ("localhost.test:1", false),
            ("127.0.0.1.test:1", false),
            ("0.0.0.0:1", false),
            ("[::]:1", false),
            ("128.0.0.1:1", false),
            ("localhost:1@agents.test:1", false),
            ("localhost", false),
            ("http://localhost:1", false),
        ] {
            assert_eq!(allows_plaintext(address), expected, "{address}");
        }
    }
}
