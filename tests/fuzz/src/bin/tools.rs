#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| muster_fuzz::load(
    None,
    muster_fuzz::fenced("name: a\ndescription: b\ntools: ", bytes)
));
