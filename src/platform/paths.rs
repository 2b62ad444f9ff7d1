//! What the name of an input or an output says.

use std::path::{Component, Path, PathBuf};

use super::fs;

/// Whether the name is `-`, which stands for standard input or standard output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The folder that a file is in.
pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// A path's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The path from a folder to a file, with `/` between its parts on every system.
pub(crate) fn relative(file: &Path, from: &Path) -> Option<String> {
    let file = fs::canonical(folder(file))?.join(file.file_name()?);
    let from = fs::canonical(from)?;
    let shared = file.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(file.components().skip(shared)).collect();
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// What messages call an input.
pub(crate) fn label(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}
