//! The `muster` program.

use std::process::ExitCode;

/// muster makes many small allocations on several threads, which this allocator serves faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    muster::main()
}
