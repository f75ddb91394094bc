//! `cube`: saves one frame as a NumPy array.

use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use npyz::WriterBuilder;

use super::args::InputArgs;
use super::output;

const WRITE_BUFFER_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct CubeCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The frame's number, from 1
    #[arg(long = "frame", default_value = "1", value_name = "N")]
    frame_number: NonZeroUsize,
    /// The file to write: float32, values as stored
    #[arg(long = "out", value_name = "FILE.npy")]
    output_path: PathBuf,
}

impl CubeCommand {
    pub fn run(self) -> Result<()> {
        let sequence = self.input.open_single_sequence()?;
        output::check_not_input(&self.output_path, &sequence)?;
        let cube = sequence.stored_frame(self.frame_number.get())?;
        let shape = [cube.height(), cube.width(), cube.band_count()].map(|length| length as u64);
        Ok(output::create_atomic_file(&self.output_path)?.commit(|file| {
            let options = npyz::WriteOptions::<f32>::new().default_dtype().shape(&shape);
            let mut writer = options.writer(BufWriter::with_capacity(WRITE_BUFFER_BYTES, file)).begin_nd()?;
            writer.extend(cube.values().iter().copied())?;
            writer.finish()
        })?)
    }
}
