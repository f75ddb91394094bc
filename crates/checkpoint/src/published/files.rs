//! The files of the pretrained models, each pinned by its revision, size and hash.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// One file of a repository on the Hugging Face Hub.
pub struct HubFile {
    pub(crate) repository: &'static str,
    /// The commit that is downloaded.
    pub(crate) revision: &'static str,
    pub(crate) name: &'static str,
    /// The size.
    pub byte_count: u64,
    /// The SHA-256, in lower-case hexadecimal.
    pub sha256: &'static str,
}

/// The weights of SAM 2.1 tiny.
pub const SAM: HubFile = HubFile {
    repository: "facebook/sam2.1-hiera-tiny",
    revision: "de431c4043854a71d8101e17995dfe596bf101a5",
    name: "model.safetensors",
    byte_count: 155_908_064,
    sha256: "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
};
/// The weights of the sentence encoder.
pub const MINILM: HubFile = HubFile {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    name: "model.safetensors",
    byte_count: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};
/// The tokenizer of the sentence encoder.
pub const TOKENIZER: HubFile = HubFile {
    name: "tokenizer.json",
    byte_count: 466_247,
    sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ..MINILM
};
/// The weights of the grounding model.
pub const OWL_VIT: HubFile = HubFile {
    repository: "google/owlvit-base-patch32",
    revision: "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    name: "model.safetensors",
    byte_count: 612_983_940,
    sha256: "4dbe0399f0b7d7c8dddf1535a98769cc30743bebc877aea681998c8d984ce52b",
};
pub(super) const OWL_VIT_VOCABULARY: HubFile = HubFile {
    name: "vocab.json",
    byte_count: 1_059_962,
    sha256: "e089ad92ba36837a0d31433e555c8f45fe601ab5c221d4f607ded32d9f7a4349",
    ..OWL_VIT
};
pub(super) const OWL_VIT_MERGES: HubFile = HubFile {
    name: "merges.txt",
    byte_count: 524_619,
    sha256: "9fd691f7c8039210e0fced15865466c65820d09b63988b0174bfe25de299051a",
    ..OWL_VIT
};

/// Lists the files that [`build_shards`](super::build_shards) reads.
pub fn list_model_files(includes_grounding: bool) -> Vec<HubFile> {
    let grounding_files =
        [OWL_VIT, OWL_VIT_VOCABULARY, OWL_VIT_MERGES].into_iter().filter(|_| includes_grounding);
    [SAM, MINILM, TOKENIZER].into_iter().chain(grounding_files).collect()
}

/// Returns the SHA-256 of `bytes` in lower-case hexadecimal.
pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl HubFile {
    /// Returns the file's URL relative to the hub's endpoint.
    pub fn format_url_path(&self) -> String {
        format!("{}/resolve/{}/{}", self.repository, self.revision, self.name)
    }

    /// Returns `models_directory/MODEL/NAME`, where `MODEL` is the repository's name without its owner.
    pub fn resolve_path(&self, models_directory: &Path) -> PathBuf {
        let model = self.repository.rsplit('/').next().unwrap_or_default();
        models_directory.join(model).join(self.name)
    }

    /// Returns the file's path in the cache of Hugging Face's own clients, whose root is `hub_cache_directory`.
    #[cfg(feature = "hub")]
    pub(crate) fn resolve_snapshot_path(&self, hub_cache_directory: &Path) -> PathBuf {
        let model = format!("models--{}", self.repository.replace('/', "--"));
        hub_cache_directory.join(model).join("snapshots").join(self.revision).join(self.name)
    }

    /// Reads `path`, and fails unless it has this file's hash.
    #[cfg(feature = "hub")]
    pub(crate) fn read_verified(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        self.verify_hash(std::fs::read(path)?)
    }

    /// Returns `bytes` if they have this file's hash.
    pub fn verify_hash(&self, bytes: Vec<u8>) -> std::io::Result<Vec<u8>> {
        let (Self { repository, name, sha256: expected, .. }, actual) = (self, sha256_hex(&bytes));
        if actual == *expected {
            return Ok(bytes);
        }
        let message = format!("it is not {repository}'s {name}: its SHA-256 is {actual}, not {expected}");
        Err(std::io::Error::new(std::io::ErrorKind::InvalidData, message))
    }
}
