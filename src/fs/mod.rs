//! Bytes from a folder, a git revision or the embedded demo.

mod demo;
mod disk;
mod file;
mod files;
mod revision;
mod walk;
mod watched;

pub use demo::Demo;
pub use disk::Disk;
pub use file::{File, is_private, sha256};
pub use files::{DirEntry, Files, ReadError};
pub use revision::Revision;
pub use walk::{Links, Walk};
pub use watched::{Notice, Watched};

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `changed` is when its content or its place last changed, where that is known.
    File {
        size: u64,
        changed: Option<SystemTime>,
    },
    Folder,
    /// A named pipe, socket or device. Never opened.
    Special,
    /// A link that leads nowhere or in a circle, or a file that vanished.
    Dangling,
}

/// `path` with `.` and `..` worked out, without regard to links.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    path.components().for_each(|step| {
        if step == Component::ParentDir {
            _ = plain.pop()
        } else {
            plain.push(step)
        }
    });
    plain
}

/// A hierarchy of files, addressed by absolute path.
pub trait FileSystem: Send + Sync {
    /// Each name in a folder, and whether it is a link.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>>;
    /// What is at `path`, through links.
    fn kind(&self, path: &Path) -> io::Result<Kind>;
    fn link_target(&self, path: &Path) -> Option<PathBuf>;
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;
    /// At most `most` bytes of a regular file of about `size` bytes.
    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>>;
}
