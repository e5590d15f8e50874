#![no_main]

use muster::testing::{Workspace, scripts_reached};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let workspace = Workspace::demo().unwrap();
    let text = String::from_utf8_lossy(bytes);
    for interpreter in ["python3", "node", "pwsh"] {
        scripts_reached(&workspace, &format!("{interpreter} <<'END'\n{text}\nEND\n"));
    }
    // No text after it may hide a script.
    assert!(scripts_reached(&workspace, &format!("sh tools/audit.sh\n{text}")) > 0);
});
