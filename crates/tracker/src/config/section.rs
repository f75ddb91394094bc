//! Declares a configuration section once, for its struct, its defaults, its validation and its documentation.

use std::ops::RangeInclusive;

pub const FRACTION: RangeInclusive<f64> = 0.0..=1.0;
/// For a fraction that is a divisor or a size.
pub const POSITIVE_FRACTION: RangeInclusive<f64> = 0.01..=1.0;
pub const WEIGHT: RangeInclusive<f64> = 0.0..=100.0;
pub const POSITIVE: RangeInclusive<f64> = 0.001..=100.0;
/// For a factor that enlarges a box.
pub const SCALE: RangeInclusive<f64> = 1.0..=16.0;
pub const PIXELS: RangeInclusive<f64> = 1.0..=4096.0;
pub const LOGIT: RangeInclusive<f64> = -100.0..=100.0;
pub const COUNT: RangeInclusive<f64> = 0.0..=100_000.0;
pub const POSITIVE_COUNT: RangeInclusive<f64> = 1.0..=100_000.0;

/// One key of a section.
pub struct Parameter {
    pub name: &'static str,
    /// The lines of its doc comment.
    pub documentation: &'static [&'static str],
    pub value: f64,
    /// The value as TOML, with the digits of its own type.
    pub literal: String,
    pub range: RangeInclusive<f64>,
}

/// Takes a struct whose fields are written `name: type = default, range;`.
macro_rules! config_section {
    (
        $(#[doc = $section_doc:literal])+
        $section:ident {
            $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $default:expr, $range:expr;)+
        }
    ) => {
        $(#[doc = $section_doc])+
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $section {
            $($(#[doc = $doc])+ pub $name: $type,)+
        }

        impl Default for $section {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl $section {
            pub(super) const DOCUMENTATION: &[&str] = &[$($section_doc),+];

            pub(super) fn list_parameters(&self) -> Vec<Parameter> {
                vec![$(Parameter {
                    name: stringify!($name),
                    documentation: &[$($doc),+],
                    value: self.$name as f64,
                    literal: format!("{:?}", self.$name),
                    range: $range,
                }),+]
            }
        }
    };
}

pub(super) use config_section;
