#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    muster_fuzz::load(Some("gemini-cli"), bytes.to_vec());
    muster_fuzz::load(Some("gemini-cli"), muster_fuzz::fenced("", bytes));
});
