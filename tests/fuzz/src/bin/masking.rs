#![no_main]

use muster::text::Shown;
use muster::text::secret::{Reading, mask};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for reading in [Reading::Prose, Reading::Command, Reading::Config] {
        assert_eq!(mask(&text, reading).len(), text.len());
    }
    assert!(!Shown::of(&text).as_str().contains(char::is_control));
});
