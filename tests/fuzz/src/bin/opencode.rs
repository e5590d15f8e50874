#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muster_fuzz::load(
    Some("opencode"),
    muster_fuzz::fenced("", bytes)
));
