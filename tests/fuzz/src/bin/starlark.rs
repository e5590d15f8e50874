#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muster_fuzz::survey(
    "codex",
    &[".codex/rules/a.rules"],
    bytes
));
