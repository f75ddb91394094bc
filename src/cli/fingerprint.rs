//! Fingerprints of input files, for the keys of stored results. They use metadata only, so no frame is read.

use std::path::Path;

use vlhtrack_checkpoint::published::sha256_hex;
use vlhtrack_formats::Sequence;

/// Returns a string of the file's path, length and modification time.
pub fn fingerprint_file(path: &Path) -> String {
    // A path inside a ZIP has no metadata. Its nearest ancestor that has any is the ZIP.
    let metadata = path.ancestors().find_map(|ancestor| ancestor.metadata().ok());
    format!("{path:?} {:?}", metadata.map(|metadata| (metadata.len(), metadata.modified().ok())))
}

/// Hashes the fingerprints of every file that `sequence` reads, its box file included.
pub fn fingerprint_sequence(sequence: &Sequence) -> String {
    let files = sequence.files();
    let paths = files.iter().map(String::as_str).chain(sequence.box_file());
    sha256_hex(paths.map(|path| fingerprint_file(path.as_ref())).collect::<String>().as_bytes())
}
