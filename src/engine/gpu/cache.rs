//! What has been learnt about adapters, as JSON files in the user's cache folder. One that is missing or broken counts as empty.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::platform::output::PendingFile;
use crate::platform::{fs, paths};

pub(crate) fn path(name: &str) -> Option<PathBuf> {
    Some(fs::cache_folder()?.join(name))
}

/// A new driver compiles shaders differently, and a new release has other shaders.
pub(super) fn adapter_key(gpu: &Gpu) -> String {
    format!("{}; {}; pulsefield {}", gpu.name(), gpu.driver(), env!("CARGO_PKG_VERSION"))
}

pub(crate) fn read<T: DeserializeOwned + Default>(path: &Path) -> T {
    let read = || -> io::Result<T> { Ok(serde_json::from_reader(BufReader::new(fs::open(path)?.0))?) };
    read().inspect_err(|cause| log::debug!("{} is not read: {cause}", path.display())).unwrap_or_default()
}

/// The user's own file, for a run to heed. Unit tests do not depend on it.
pub(super) fn read_users<T: DeserializeOwned + Default>(path: Option<PathBuf>) -> T {
    path.filter(|_| !cfg!(test)).map(|path| read(&path)).unwrap_or_default()
}

pub(crate) fn write(path: &Path, contents: &impl Serialize) -> Result<()> {
    let folder = paths::folder(path);
    fs::make_folder(folder)
        .map_err(|cause| Error::run(format!("cannot make {}: {cause}", folder.display())))?;
    let mut file = PendingFile::create(path)?;
    serde_json::to_writer_pretty(&mut file, contents).map_err(|cause| file.failure(cause))?;
    file.commit()
}
