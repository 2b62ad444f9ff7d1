//! Where an output goes that is less than was asked for, so that it never replaces another run's file.

use std::path::{Path, PathBuf};

use super::Destination;
use crate::error::Result;
use crate::platform::paths;

/// A free name beside the file that `path` leads to, such as `film.unfinished.mp4`. It is `None` if there is no such
/// file to lose, so that `path` itself will do.
pub fn unfinished_name(path: &Path) -> Result<Option<PathBuf>> {
    let target = match Destination::of(path)? {
        Destination::File(target) if target.exists() => target,
        _ => return Ok(None),
    };
    // A finished file is renamed into place, which works only within one file system.
    let beside = if path.is_symlink() { &target } else { path };
    // File systems take names of 255 bytes at most.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = &stem[..stem.floor_char_boundary(200)];
    let extension = path.extension().map_or(String::new(), |_| format!(".{}", paths::extension(path)));
    let name = |number: u64| match number {
        1 => beside.with_file_name(format!("{stem}.unfinished{extension}")),
        _ => beside.with_file_name(format!("{stem}.unfinished-{number}{extension}")),
    };
    Ok((1..).map(name).find(|name| name.symlink_metadata().is_err()))
}
