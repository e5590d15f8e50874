#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    muster::testing::check_yaml_shortcut(&String::from_utf8_lossy(bytes));
});
