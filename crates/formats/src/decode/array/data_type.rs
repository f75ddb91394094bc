//! The binary encoding of an array's elements.

use crate::decode::SampleType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

type DecodeFn = fn(&[u8], &mut Vec<f32>);

#[derive(Clone, Copy)]
pub struct DataType {
    kind: NumberKind,
    /// The size of one element in bytes.
    pub size: usize,
    decode: DecodeFn,
}

impl DataType {
    /// Returns `None` if no type has this `kind` and `size`.
    pub fn new(kind: NumberKind, size: usize, is_big_endian: bool) -> Option<Self> {
        macro_rules! create_decoder {
            ($type:ty) => {
                create_decoder!($type, |value| value as f32)
            };
            ($type:ty, $to_f32:expr) => {
                match is_big_endian {
                    true => |bytes, values| {
                        let elements = bytes.as_chunks().0.iter();
                        values.extend(elements.map(|element| <$type>::from_be_bytes(*element)).map($to_f32))
                    },
                    false => |bytes, values| {
                        let elements = bytes.as_chunks().0.iter();
                        values.extend(elements.map(|element| <$type>::from_le_bytes(*element)).map($to_f32))
                    },
                }
            };
        }
        let decode: DecodeFn = match (kind, size) {
            (NumberKind::Unsigned, 1) => create_decoder!(u8),
            (NumberKind::Unsigned, 2) => create_decoder!(u16),
            (NumberKind::Unsigned, 4) => create_decoder!(u32),
            (NumberKind::Unsigned, 8) => create_decoder!(u64),
            (NumberKind::Signed, 1) => create_decoder!(i8),
            (NumberKind::Signed, 2) => create_decoder!(i16),
            (NumberKind::Signed, 4) => create_decoder!(i32),
            (NumberKind::Signed, 8) => create_decoder!(i64),
            (NumberKind::Float, 2) => create_decoder!(half::f16, f32::from),
            (NumberKind::Float, 4) => create_decoder!(f32, f32::from),
            (NumberKind::Float, 8) => create_decoder!(f64),
            _ => return None,
        };
        Some(Self { kind, size, decode })
    }

    /// Decodes the elements in `bytes` and appends them to `values`.
    pub fn decode_into(&self, bytes: &[u8], values: &mut Vec<f32>) {
        (self.decode)(bytes, values);
    }

    pub fn sample_type(&self) -> SampleType {
        if (self.kind, self.size) == (NumberKind::Unsigned, 1) { SampleType::U8 } else { SampleType::Other }
    }
}
