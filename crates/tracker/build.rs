//! Sets `SOURCE_HASH`, by which a saved state identifies the build that wrote it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash_directory(directory: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_directory(&path, hasher)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            fs::read(path)?.hash(hasher);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // A state contains types of vlhtrack-core. A packaged crate has no such sibling, and relies on the version.
    for directory in ["src", "../core/src"].map(Path::new).into_iter().filter(|path| path.is_dir()) {
        println!("cargo::rerun-if-changed={}", directory.display());
        hash_directory(directory, &mut hasher)?;
    }
    println!("cargo::rustc-env=SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
