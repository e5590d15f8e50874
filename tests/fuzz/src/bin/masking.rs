#![no_main]

use muster::testing::{SafeText, TextKind, mask};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for reading in [TextKind::Prose, TextKind::Command, TextKind::Config] {
        assert_eq!(mask(&text, reading).len(), text.len());
    }
    // No text before it may keep a token in an issuer's format from being masked.
    let token = concat!("ghp", "_k3Jx9QmZ2vLr8TnB5wYd7HcF1sAe6UgP4oXi");
    assert!(!mask(&format!("{text}\n{token}\n"), TextKind::Prose).ends_with(&format!("{token}\n")));
    assert!(!SafeText::of(&text).as_str().contains(char::is_control));
});
