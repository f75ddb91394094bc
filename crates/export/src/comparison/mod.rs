//! Compares trackers on a benchmark: in all, by sensor, by attribute and by sequence.

mod plot;
mod table;

pub use table::TableFormat;

use std::collections::BTreeMap;

use vlhtrack_core::cube::Sensor;
use vlhtrack_core::metrics::Curves;
use vlhtrack_core::{Error, Result};

/// The Jaro-Winkler similarity from which an unused file is suggested for a sequence.
const MIN_SUGGESTION_SIMILARITY: f64 = 0.85;

/// Returns the one of `unused_stems` that is most likely a misspelt result file of `sequence_name`, if any is close.
pub fn suggest_result_name<'a>(
    sequence_name: &str,
    unused_stems: impl Iterator<Item = &'a String>,
) -> Option<&'a String> {
    let name = sequence_name.to_lowercase();
    let scored = unused_stems.map(|stem| (stem, strsim::jaro_winkler(&stem.to_lowercase(), &name)));
    let similar = scored.filter(|(_, similarity)| *similarity >= MIN_SUGGESTION_SIMILARITY);
    Some(similar.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
}

/// One sequence, and each tracker's result on it.
pub struct ScoredSequence {
    /// The sequence's name.
    pub name: String,
    /// The HOT camera that recorded it.
    pub sensor: Option<Sensor>,
    /// Its challenge attributes.
    pub attributes: Vec<String>,
    /// One entry for each tracker.
    pub curves: Vec<Curves>,
}

/// What the sequences of a [`Group`] have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names suffice")]
pub enum Grouping {
    All,
    Sensor,
    Attribute,
    Sequence,
}

impl Grouping {
    /// Returns the name in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The mean results of some sequences.
pub struct Group {
    /// What they have in common.
    pub grouping: Grouping,
    /// The sensor, the attribute or the sequence.
    pub name: String,
    /// The number of sequences.
    pub sequence_count: usize,
    /// One entry for each tracker.
    pub curves: Vec<Curves>,
}

/// Several trackers' results on one benchmark.
pub struct Comparison {
    /// In the order of each group's curves.
    pub tracker_names: Vec<String>,
    /// Sorted by grouping and name, so the first is of all sequences.
    pub groups: Vec<Group>,
}

impl Comparison {
    /// Every one of `sequences` must have curves for each of `tracker_names`, by one protocol.
    pub fn new(tracker_names: Vec<String>, sequences: &[ScoredSequence]) -> Result<Self> {
        let mut members: BTreeMap<(Grouping, &str), Vec<&ScoredSequence>> = BTreeMap::new();
        for sequence in sequences {
            if sequence.curves.len() != tracker_names.len() {
                let (name, actual, expected) = (&sequence.name, sequence.curves.len(), tracker_names.len());
                return Err(Error::Invalid(format!("{name} has {actual} results for {expected} trackers")));
            }
            let mut keys = vec![(Grouping::All, "All"), (Grouping::Sequence, sequence.name.as_str())];
            keys.extend(sequence.sensor.map(|sensor| (Grouping::Sensor, sensor.display_name())));
            keys.extend(sequence.attributes.iter().map(|name| (Grouping::Attribute, name.as_str())));
            keys.sort();
            keys.dedup();
            keys.into_iter().for_each(|key| members.entry(key).or_default().push(sequence));
        }
        let groups = members.into_iter().map(|((grouping, name), sequences)| {
            let curves = (0..tracker_names.len()).map(|index| {
                Curves::mean(
                    &sequences.iter().map(|sequence| sequence.curves[index].clone()).collect::<Vec<_>>(),
                )
            });
            Ok(Group {
                grouping,
                name: name.into(),
                sequence_count: sequences.len(),
                curves: curves.collect::<Result<_>>()?,
            })
        });
        Ok(Self { groups: groups.collect::<Result<_>>()?, tracker_names })
    }

    /// Yields the groups other than single sequences.
    pub fn list_summary_groups(&self) -> impl Iterator<Item = &Group> + Clone {
        self.groups.iter().filter(|group| group.grouping != Grouping::Sequence)
    }
}
