//! Selects one of a file's variables.

use ndarray::ArrayD;
use vlhtrack_core::error::{AmbiguityCause, ChoiceLabel, FileError, VariableSummary};
use vlhtrack_core::{Choice, Error, Result};

use super::wavelengths::{is_wavelength_name, list_band_vectors, to_nanometres};
use super::{Variable, list_variables, mat};
use crate::Source;
use crate::context::OpenContext;
use crate::error::{FileResult, with_path};

/// An error lists at most this many variables.
const MAX_LISTED_VARIABLES: usize = 12;
/// Parts of the names of variables that are not offered beside another.
const PREVIEW_NAMES: [&str; 3] = ["preview", "thumbnail", "quicklook"];

fn summarise_variables<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> Vec<VariableSummary> {
    variables.into_iter().take(MAX_LISTED_VARIABLES).map(Variable::to_summary).collect()
}

/// Returns the variable that holds the frames of the file at `path`, with any wavelengths from another variable.
pub fn select_frame_variable(source: &dyn Source, path: &str, context: &mut OpenContext) -> Result<Variable> {
    let mut variables = list_variables(source, path, context).map_err(with_path(path))?;
    let has_names = variables.iter().any(|variable| !variable.name.is_empty());
    let mut candidates: Vec<&Variable> =
        variables.iter().filter(|variable| variable.dimensions.len() >= 2).collect();
    if let Some(name) = context.options.var.as_ref().filter(|_| has_names) {
        let has_exact_match = candidates.iter().any(|variable| variable.name == *name);
        let available = summarise_variables(candidates.iter().copied());
        candidates.retain(|variable| match has_exact_match {
            true => variable.name == *name,
            false => variable.name.eq_ignore_ascii_case(name),
        });
        if candidates.is_empty() {
            return Err(Error::file(
                path,
                FileError::VariableNotFound { name: name.clone(), variables: available },
            ));
        }
    } else {
        let max_rank = candidates.iter().map(|variable| variable.rank().min(3)).max();
        candidates.retain(|variable| {
            Some(variable.rank().min(3)) == max_rank && (variable.rank() >= 2 || variables.len() == 1)
        });
        let is_preview = |variable: &Variable| {
            PREVIEW_NAMES.iter().any(|name| variable.name.to_lowercase().contains(name))
        };
        if !candidates.iter().copied().all(is_preview) {
            candidates.retain(|variable| !is_preview(variable));
        }
    }
    let name = match candidates[..] {
        [] => return Err(Error::file(path, FileError::NoArray)),
        [variable] => variable.name.clone(),
        _ => {
            let summaries = summarise_variables(candidates);
            let cause = AmbiguityCause::MultipleVariables { variables: summaries.clone() };
            let choices = summaries.iter().map(|variable| {
                Choice::new(ChoiceLabel::Variable { variable: variable.clone() }, &variable.name)
            });
            return Err(Error::ambiguous(path, cause, choices));
        }
    };
    let index = variables.iter().position(|variable| variable.name == name).expect("`name` is a variable's");
    let mut selected = variables.remove(index);
    if !variables.is_empty() && context.options.var.is_none() {
        context.inferred.push(format!("the frames are the variable {}", selected.to_summary()));
    }
    let wavelengths = list_band_vectors(&variables, &selected.dimensions, is_wavelength_name)
        .find_map(|(variable, values)| Some((&variable.name, to_nanometres(&values, &variable.unit)?)));
    if let Some((name, wavelengths)) = wavelengths {
        context.inferred.push(format!("the wavelengths are the variable {name}"));
        selected.metadata.set_wavelengths(&wavelengths);
    }
    let is_flag_list =
        |name: &str| ["bbl", "good_wavelengths"].contains(&name.rsplit(['.', '/']).next().unwrap_or(name));
    if let Some((_, flags)) = list_band_vectors(&variables, &selected.dimensions, is_flag_list).next() {
        selected.metadata.set_band_flags(&flags);
    }
    Ok(selected)
}

/// Reads the whole of the variable `name` from the MAT, NPZ or HDF5 file at `path`.
pub fn read_variable(source: &dyn Source, path: &str, name: &str) -> Result<ArrayD<f32>> {
    let variables = list_variables(source, path, &mut OpenContext::default()).map_err(with_path(path))?;
    let values = match variables.iter().find(|variable| variable.name == name) {
        Some(variable) => variable.read_all(),
        None => {
            Err(FileError::VariableNotFound { name: name.into(), variables: summarise_variables(&variables) })
        }
    };
    values.map_err(with_path(path))
}

/// Reads the rows of the ASCII character matrix `name` from the version 5 MAT file at `path`, or none if it has none.
pub fn read_mat_strings(source: &dyn Source, path: &str, name: &str) -> Result<Vec<String>> {
    let read_rows = || -> FileResult<Vec<String>> {
        let variables = mat::list_character_arrays(&source.open(path)?)?;
        let Some(variable) = variables.iter().find(|variable| variable.name == name) else {
            return Ok(Vec::new());
        };
        let codes = variable.read_all()?;
        Ok(codes.outer_iter().map(|row| row.iter().map(|code| char::from(*code as u8)).collect()).collect())
    };
    read_rows().map_err(with_path(path))
}
