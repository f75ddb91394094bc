//! `pack-weights OUTPUT_DIRECTORY` does what `vlhtrack pack` does, without depending on burn. The site's build uses
//! it, so that it does not have to compile the CLI.

use std::path::Path;
use std::process::ExitCode;

use vlhtrack_checkpoint::hub::Hub;

const USAGE: &str = "\
Usage: pack-weights OUTPUT_DIRECTORY

Writes the pretrained models to OUTPUT_DIRECTORY as quantised shards and a manifest.json.

Environment:
  VLHTRACK_MODELS  Read the models from this directory and download nothing
  VLHTRACK_CACHE   The directory for downloads and packed weights
  HF_ENDPOINT      The base URL of the model hub
  HF_TOKEN         An access token for it
  HF_HOME          Hugging Face's own cache, which is searched before a download";

fn main() -> ExitCode {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            ExitCode::SUCCESS
        }
        [output_directory] if !matches!(output_directory.as_encoded_bytes(), [] | [b'-', ..]) => {
            match Hub::new(None).write_shards(Path::new(output_directory)) {
                Ok(()) => ExitCode::SUCCESS,
                Err(error) => {
                    eprintln!("error: {error}");
                    ExitCode::FAILURE
                }
            }
        }
        _ => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}
