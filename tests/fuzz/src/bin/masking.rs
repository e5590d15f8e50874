#![no_main]

use muster::text::SafeText;
use muster::text::secret::{TextKind, mask};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for reading in [TextKind::Prose, TextKind::Command, TextKind::Config] {
        assert_eq!(mask(&text, reading).len(), text.len());
    }
    assert!(!SafeText::of(&text).as_str().contains(char::is_control));
});
