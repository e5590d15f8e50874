#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muster_fuzz::load(
    Some("copilot-cli"),
    muster_fuzz::fenced(
        "description: a\nhooks:\n  preToolUse:\n  - bash: b\n    matcher: |-\n      ",
        bytes
    )
));
