#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muster_fuzz::load(
    Some("claude-code"),
    muster_fuzz::fenced("note: a: b\n", bytes)
));
