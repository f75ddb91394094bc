//! Writes the pretrained models as the site serves them: shards, and a manifest that lists them.

use serde_json::{Value, json};
use vlhtrack_core::Result;

use super::{MINILM, ModelSource, OWL_VIT, SAM, TOKENIZER, build_clip_tokenizer, sha256_hex};

/// Receives each file's name and contents.
type WriteFile<'a> = &'a dyn Fn(&str, &[u8]) -> Result<()>;

/// Static hosts limit a file to 25 MiB, and an interrupted download repeats only one shard.
const SHARD_BYTES: usize = 8 << 20;

/// Passes the shards of the packed models and of the tokenizers to `write_file`, and then `manifest.json`.
pub fn build_shards(source: &dyn ModelSource, includes_grounding: bool, write_file: WriteFile) -> Result<()> {
    let mut manifest = json!({
        "tracker": write_part(write_file, "tracker", &source.read_packed(&SAM)?)?,
        "text": write_part(write_file, "text", &source.read_packed(&MINILM)?)?,
        "tokenizer": write_part(write_file, "tokenizer", &source.read(&TOKENIZER)?)?,
    });
    if includes_grounding {
        manifest["grounding"] = write_part(write_file, "grounding", &source.read_packed(&OWL_VIT)?)?;
        manifest["groundingTokenizer"] =
            write_part(write_file, "grounding-tokenizer", &build_clip_tokenizer(source)?)?;
    }
    write_file("manifest.json", manifest.to_string().as_bytes())
}

/// Writes `bytes` as shards and returns their manifest entry. A shard's file name contains the hash of `bytes`, so a
/// browser may cache it indefinitely.
fn write_part(write_file: WriteFile, name: &str, bytes: &[u8]) -> Result<Value> {
    let hash = sha256_hex(bytes);
    let shards = bytes.chunks(SHARD_BYTES).enumerate().map(|(index, shard)| {
        let file_name = format!("{name}-{hash:.12}-{index}.bin");
        write_file(&file_name, shard)?;
        Ok(json!({ "file": file_name, "bytes": shard.len() }))
    });
    Ok(json!({ "bytes": bytes.len(), "shards": shards.collect::<Result<Vec<_>>>()? }))
}

#[cfg(test)]
mod tests {
    use vlhtrack_core::atomic_file::write_atomically;

    use super::*;

    #[test]
    fn the_listed_shards_concatenate_to_the_input() {
        let directory = tempfile::tempdir().unwrap();
        let bytes: Vec<u8> = (0..SHARD_BYTES + 5).map(|index| (index % 251) as u8).collect();
        let write_file = |name: &str, bytes: &[u8]| write_atomically(&directory.path().join(name), bytes);
        let part = write_part(&write_file, "text", &bytes).unwrap();
        assert_eq!((&part["bytes"], &part["shards"][1]["bytes"]), (&json!(bytes.len()), &json!(5)));

        let read_shard =
            |shard: &Value| std::fs::read(directory.path().join(shard["file"].as_str().unwrap())).unwrap();
        assert!(part["shards"].as_array().unwrap().iter().flat_map(read_shard).eq(bytes));
    }
}
