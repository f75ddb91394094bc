//! `#[serde(with)]` for nalgebra's dynamic matrices and vectors. nalgebra's own feature also changes num-complex, and
//! so every matrix crate below burn.

use nalgebra::allocator::Allocator;
use nalgebra::{DefaultAllocator, Dim, Dyn, OMatrix};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writes the row count, the column count and the column-major values.
pub fn serialize<C: Dim, S: Serializer>(
    matrix: &OMatrix<f32, Dyn, C>,
    serializer: S,
) -> Result<S::Ok, S::Error>
where
    DefaultAllocator: Allocator<Dyn, C>,
{
    (matrix.nrows(), matrix.ncols(), matrix.as_slice()).serialize(serializer)
}

pub fn deserialize<'de, C: Dim, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<OMatrix<f32, Dyn, C>, D::Error>
where
    DefaultAllocator: Allocator<Dyn, C>,
{
    let (row_count, column_count, values) = <(usize, usize, Vec<f32>)>::deserialize(deserializer)?;
    if row_count.checked_mul(column_count) != Some(values.len())
        || C::try_to_usize().is_some_and(|expected| expected != column_count)
    {
        return Err(D::Error::invalid_length(values.len(), &"one value for each row and column"));
    }
    Ok(OMatrix::from_vec_generic(Dyn(row_count), C::from_usize(column_count), values))
}
