//! The real file system.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{FileSystem, Kind};
use crate::base::platform;

pub struct Disk;

impl FileSystem for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let named = |entry: fs::DirEntry| {
            (
                entry.file_name(),
                entry.file_type().is_ok_and(|kind| kind.is_symlink()),
            )
        };
        fs::read_dir(folder)?
            .map(|entry| entry.map(named))
            .collect()
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(match fs::metadata(path)? {
            metadata if metadata.is_file() => Kind::File {
                size: metadata.len(),
                changed: platform::change_time(&metadata),
            },
            metadata if metadata.is_dir() => Kind::Folder,
            _ => Kind::Special,
        })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        platform::real_path(path)
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(size.min(max) as usize);
        platform::open_without_blocking(path)?
            .take(max)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
