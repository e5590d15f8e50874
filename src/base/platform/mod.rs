//! All that differs between operating systems.

mod memory;
mod signals;

pub(crate) use memory::{allow_huge_pages, return_free_memory};
pub(crate) use signals::{Signal, Signals, exit_on_hangup, without_interruption};

use std::borrow::Cow;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Injected rather than compiled in, so that every system's folders can be tested on any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

impl Os {
    /// The system that this build runs on.
    pub const HOST: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// The editor for a user who has set none.
    pub fn default_editor(self) -> &'static str {
        if self == Self::Windows {
            "notepad"
        } else {
            "vi"
        }
    }
}

/// Opens without waiting, in case a named pipe has taken the file's place.
pub(crate) fn open_without_blocking(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        (rustix::fs::OFlags::NONBLOCK | rustix::fs::OFlags::NOCTTY).bits() as i32,
    );
    options.read(true).open(path)
}

/// A time that moves with every write or rename, and that a copy cannot set back where the system has one.
pub(crate) fn change_time(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since = std::time::Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        );
        SystemTime::UNIX_EPOCH.checked_add(since)
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}

/// Whether anyone may run the file. Windows has no such permission, so there any file can be run.
pub(crate) fn is_executable(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    metadata.is_file()
}

/// Creates a folder and its parents for this user alone.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file for writing, creating it for this user alone.
pub(crate) fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// The path with links resolved, without the `\\?\` that Windows adds and no harness stores.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// `path` as this system spells it. On Windows, joining `.claude/agents` to a folder mixes two separators.
pub(crate) fn with_own_separators(path: &Path) -> Cow<'_, Path> {
    if cfg!(windows) {
        Cow::Owned(path.components().collect())
    } else {
        Cow::Borrowed(path)
    }
}
