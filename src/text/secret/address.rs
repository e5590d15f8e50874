//! Passwords inside an address. The host is never masked.

use super::value::Suspicion;
use super::{Scan, TextKind};

fn password_suspicion(scan: &Scan) -> Suspicion {
    match scan.kind {
        TextKind::Prose => Suspicion::Fair,
        _ => Suspicion::Strong,
    }
}

/// Examines the `user:password@` that may stand at `start`, after `://`.
pub(super) fn find(scan: &mut Scan, start: usize) {
    let rest = scan.ahead(start);
    let end = rest.find(|c: char| c.is_whitespace() || "/?\\\"'`;|<>".contains(c));
    let Some((user_info, _)) = rest[..end.unwrap_or(rest.len())].rsplit_once('@') else {
        return;
    };
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    // A token may take the user's place, with any password or none.
    scan.consider("the token", start..start + user.len(), Suspicion::Weak);
    let end = start + user_info.len();
    scan.consider(
        "the password",
        end - password.len()..end,
        password_suspicion(scan),
    );
}

/// Examines the colon at `at` for a MySQL data source name, `user:password@tcp(host)`.
pub(super) fn find_data_source(scan: &mut Scan, at: usize) {
    let rest = scan.ahead(at + 1);
    if scan.text.as_bytes()[at] != b':' || rest.starts_with([' ', '\n']) {
        return;
    }
    let word = rest.split([' ', '\n', ':']).next().unwrap_or(rest);
    if let Some(length) = word.find("@tcp(").or_else(|| word.find("@unix(")) {
        scan.consider(
            "the password",
            at + 1..at + 1 + length,
            password_suspicion(scan),
        );
    }
}
