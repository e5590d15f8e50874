#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    muster_fuzz::survey(
        "gemini-cli",
        &[".gemini/settings.json", ".gemini/.env"],
        bytes,
    );
    muster_fuzz::survey("opencode", &["opencode.jsonc"], bytes);
    muster_fuzz::survey("copilot-cli", &[".github/copilot/settings.json"], bytes);
});
