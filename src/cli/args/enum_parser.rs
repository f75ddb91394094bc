//! Value parsers for the libraries' enums, which cannot implement `clap::ValueEnum` because they do not depend on clap.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use vlhtrack_core::cube::Sensor;
use vlhtrack_simulator::Split;

/// Builds a parser from `(variant, name, help text)` rows.
pub fn build_enum_parser<T: Copy + Send + Sync + 'static, const N: usize>(
    variants: [(T, &'static str, &'static str); N],
) -> impl TypedValueParser<Value = T> {
    let possible_values = variants.map(|(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(possible_values).map(move |argument| {
        // clap passes the argument as typed, so its case can differ if the flag sets `ignore_case`.
        let row = variants.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&argument));
        row.expect("clap accepts only the possible values").0
    })
}

pub fn build_sensor_parser() -> impl TypedValueParser<Value = Sensor> {
    build_enum_parser(Sensor::ALL.map(|sensor| (sensor, sensor.name(), sensor.summary())))
}

pub fn build_split_parser() -> impl TypedValueParser<Value = Split> {
    build_enum_parser(Split::ALL.map(|split| (split, split.name(), split.summary())))
}
