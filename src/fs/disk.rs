//! The real file system.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{FileSystem, Kind, NameKind};
use crate::base::platform;

/// The real file system.
pub struct Disk;

impl FileSystem for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let kind = match entry.file_type() {
                Ok(kind) if kind.is_symlink() => NameKind::Link,
                Ok(kind) if kind.is_dir() => NameKind::Folder,
                _ => NameKind::Other,
            };
            names.push((entry.file_name(), kind));
        }
        Ok(names)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        let metadata = fs::metadata(path)?;
        Ok(if metadata.is_file() {
            Kind::File {
                size: metadata.len(),
                changed: platform::change_time(&metadata),
                is_executable: platform::is_executable(&metadata),
            }
        } else if metadata.is_dir() {
            Kind::Folder
        } else {
            Kind::Special
        })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        platform::real_path(path)
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        let mut file = platform::open_without_blocking(path)?.take(max);
        // With a byte to spare, one call reads the whole file and shows that it has not grown.
        let mut bytes = vec![0; size.min(max) as usize + 1];
        let length = file.read(&mut bytes)?;
        bytes.truncate(length);
        if length as u64 != size {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}
