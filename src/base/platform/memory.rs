//! The two things that muster tells its allocator and the kernel about memory.

/// Says whether Linux may give the allocator its memory in pages of 2 MiB.
///
/// Those fill faster, which helps a command that keeps every file. For the others they double the memory.
pub(crate) fn allow_huge_pages(is_allowed: bool) {
    mimalloc::option_set_enabled(mimalloc::sys::mi_option_allow_thp, is_allowed);
    // A kernel that has no such pages refuses, and nothing is lost.
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(!is_allowed).ok();
}

/// Gives freed memory back to the system, now and from now on. The allocator would wait a second.
pub(crate) fn return_free_memory() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    // Each thread has pages of its own.
    rayon::broadcast(|_| mimalloc::collect(true));
    mimalloc::collect(true);
}
