//! Loads the real data that [`DataSources`] names.

use std::path::Path;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use vlhtrack_core::{Error, Result};
use vlhtrack_formats::{
    Descriptions, DiskSource, Folder, ReadOptions, Sequence, read_mat_strings, read_variable,
};
use vlhtrack_simulator::{Assets, MeasuredSpectrum};

use crate::augmentation::AugmentedClip;
use crate::phrases::clean_material_name;
use crate::{DataSources, SeededRng};

/// A real sequence, and its description if it has one.
type DescribedSequence = (Arc<Sequence>, Option<String>);

pub struct Dataset {
    pub assets: Assets,
    /// The measured spectra that have a name.
    pub materials: Vec<(String, MeasuredSpectrum)>,
    sequences: Vec<DescribedSequence>,
}

impl Dataset {
    /// Opens every sequence, so that an invalid one is reported before training starts.
    pub fn open(sources: &DataSources) -> Result<Self> {
        let mut materials = sources.spectra.as_deref().map_or(Ok(Vec::new()), read_spectra)?;
        let spectra = materials.iter().map(|(_, spectrum)| spectrum.clone()).collect();
        materials.retain(|(name, _)| !name.is_empty());
        let sequences =
            sources.video.as_deref().map_or(Ok(Vec::new()), |path| open_sequences(path, sources))?;
        let backgrounds = sources
            .backgrounds
            .iter()
            .map(|path| Folder::at(path)?.open(0, &ReadOptions::default())?.frame(1));
        Ok(Self {
            assets: Assets { spectra, backgrounds: backgrounds.collect::<Result<_>>()? },
            materials,
            sequences,
        })
    }

    /// Returns true if any sequence has a description.
    pub fn has_descriptions(&self) -> bool {
        self.sequences.iter().any(|(_, description)| description.is_some())
    }

    /// Samples a clip of at most `max_length` frames, or returns `None` if there are no sequences. A sequence's
    /// probability is proportional to the square root of its length.
    pub fn sample_clip(&self, max_length: usize, rng: &mut SeededRng) -> Result<Option<AugmentedClip>> {
        let chosen = self.sequences.choose_weighted(rng, |(sequence, _)| sequence.info().frames.isqrt()).ok();
        chosen
            .map(|(sequence, description)| {
                AugmentedClip::new(sequence.clone(), description.clone(), max_length, rng)
            })
            .transpose()
    }
}

fn open_sequences(path: &Path, sources: &DataSources) -> Result<Vec<DescribedSequence>> {
    let collection = Folder::at(path)?;
    let descriptions =
        sources.descriptions.as_ref().map(|path| Descriptions::read(path, &collection.names()));
    let descriptions = descriptions.transpose()?.unwrap_or_default();
    let sequences = (0..collection.names().len()).map(|index| {
        let sequence = collection.open(index, &sources.read_options)?;
        let (info, boxes) = (sequence.info(), sequence.ground_truth());
        if boxes.len() < info.frames.max(2) || boxes.iter().flatten().count() < 2 {
            let message = format!(
                "{}: training needs a box for each of its {} frames, and it has {}",
                info.name,
                info.frames,
                boxes.len()
            );
            return Err(Error::Invalid([vec![message], info.warnings.clone()].concat().join("; ")));
        }
        let description = descriptions.get(&info.name).map(str::to_owned);
        Ok((Arc::new(sequence), description))
    });
    sequences.collect()
}

/// Returns each spectrum with its name, which is empty if the file has no `names`.
fn read_spectra(path: &Path) -> Result<Vec<(String, MeasuredSpectrum)>> {
    let source = DiskSource::open(path)?;
    // Column-major, as MATLAB stores them.
    let read_values = |name| -> Result<Vec<f32>> {
        Ok(read_variable(&source, source.root(), name)?.t().iter().copied().collect())
    };
    let (wavelengths_um, reflectances) = (read_values("wlen")?, read_values("sign")?);
    let mut names = read_mat_strings(&source, source.root(), "names")?.into_iter();
    let spectra: Vec<_> = reflectances
        .chunks(wavelengths_um.len().max(1))
        .filter_map(|column| {
            let name = clean_material_name(&names.next().unwrap_or_default());
            let samples = wavelengths_um.iter().zip(column).map(|(um, reflectance)| (1e3 * um, *reflectance));
            Some((name, MeasuredSpectrum::new(samples)?))
        })
        .collect();
    if spectra.is_empty() {
        return Err(Error::Invalid(format!("{}: no spectrum in it covers 0.45 to 0.95 µm", path.display())));
    }
    Ok(spectra)
}
