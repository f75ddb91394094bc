//! Reads a sequence's frames by index, whether they are in one file or in many.

use vlhtrack_core::cube::MAX_BANDS;
use vlhtrack_core::error::{AmbiguityCause, ChoiceLabel, FileError, Limit};
use vlhtrack_core::{Choice, Error, Result};

use super::band_stack::{may_be_band, read_band_stack, resemble_bands};
use super::frame_array::FrameArray;
use super::frame_file::FrameFile;
use super::{RawFrame, read_single_frame};
use crate::context::OpenContext;
use crate::discovery::SequenceLayout;
use crate::discovery::file_names::{Format, is_array_file};
use crate::discovery::frame_list::{FrameEntry, FrameList};
use crate::error::with_path;
use crate::io::path::{get_parent, strip_extension};
use crate::limits::check_limit;
use crate::{ReadOptions, Source, StackMode};

pub enum FrameReader {
    Files(FrameList),
    Video(Box<FrameArray>),
}

impl FrameReader {
    /// Returns the reader and the first frame. `box_row_count` is the length of the sequence's box file, if any.
    pub fn open(
        source: &dyn Source,
        layout: &SequenceLayout,
        box_row_count: Option<usize>,
        context: &mut OpenContext,
    ) -> Result<(Self, RawFrame)> {
        let references = [&context.options.dark, &context.options.white];
        let is_reference =
            |path: &String| references.iter().any(|reference| reference.as_ref() == Some(path));
        let is_frame = |path: &&String| layout.frame_files.len() == 1 || !is_reference(path);
        let files: Vec<String> = layout.frame_files.iter().filter(is_frame).cloned().collect();
        if files.is_empty() {
            return Err(Error::file(&layout.name, FileError::OnlyReferences));
        }
        let stack_mode = context.options.stack;
        let mut list = FrameList::new(&files);
        let band_list = FrameList::from_band_files(&files)
            .filter(|list| stack_mode != Some(StackMode::Frames) || list.has_frame_directories());
        let first_path = band_list.as_ref().unwrap_or(&list).frames[0].files[0].clone();
        // A numbered file is one frame of a longer video, so the rows of its box file do not count its own frames.
        context.box_row_count = box_row_count.filter(|_| {
            files.len() == 1 && !strip_extension(&first_path).ends_with(|c: char| c.is_ascii_digit())
        });
        let mut first_frame = match FrameFile::open(source, &first_path, context)? {
            FrameFile::Video(array) if list.frames.len() == 1 => {
                context.warnings.extend(list.warnings);
                let first_frame = array.read_frame(0)?;
                return Ok((Self::Video(array), first_frame));
            }
            file => file.into_single_frame()?,
        };

        let are_bands_requested = stack_mode == Some(StackMode::Bands);
        let is_mosaic =
            context.options.mosaic > Some(1) || context.options.sensor.is_some() && band_list.is_none();
        let may_be_bands = !is_mosaic && may_be_band(&first_frame);
        match band_list {
            Some(band_list) if are_bands_requested || band_list.has_frame_directories() => list = band_list,
            Some(band_list)
                if may_be_bands
                    && (band_list.frames.len() > 1
                        || box_row_count <= Some(1) && files.len() <= MAX_BANDS) =>
            {
                list = band_list;
            }
            None if are_bands_requested => list = list.into_single_frame(),
            None if may_be_bands && box_row_count.is_none() && stack_mode.is_none() => {
                check_not_bands(source, &list, &first_frame, &context.options)?
            }
            _ => {}
        }
        check_limit(Limit::Frames, list.frames.len() as u64).map_err(with_path(&layout.root_directory))?;
        context.warnings.append(&mut list.warnings);
        if let band_paths @ [_, _, ..] = &list.frames[0].files[..] {
            first_frame = read_band_stack(source, band_paths, &context.options)?;
            let suffix = if first_frame.wavelengths.is_some() {
                ", whose names or metadata give the wavelengths"
            } else {
                ""
            };
            context
                .inferred
                .push(format!("a frame is {} images, one for each band{suffix}", band_paths.len()));
        }
        Ok((Self::Files(list), first_frame))
    }

    pub fn frame_count(&self) -> usize {
        match self {
            Self::Files(list) => list.frames.len(),
            Self::Video(array) => array.frame_count(),
        }
    }

    /// Returns the file or directory of the frame at the 0-based `index`.
    pub fn get_frame_path(&self, index: usize) -> &str {
        match self {
            Self::Files(list) => &list.frames[index].path,
            Self::Video(array) => &array.path,
        }
    }

    /// Returns every file that holds a frame or a band.
    pub fn list_files(&self) -> Vec<&String> {
        match self {
            Self::Files(list) => list.frames.iter().flat_map(|frame| &frame.files).collect(),
            Self::Video(array) => vec![&array.path],
        }
    }

    /// Reads the frame at the 0-based `index`.
    pub fn read_frame(&self, source: &dyn Source, index: usize, options: &ReadOptions) -> Result<RawFrame> {
        match self {
            Self::Files(list) => read_entry(source, &list.frames[index], options),
            Self::Video(array) => array.read_frame(index),
        }
    }

    /// Returns the entries of a box file's `rows` that belong to these frames.
    pub fn select_rows<T: Clone>(&self, rows: Vec<T>) -> Vec<T> {
        match self {
            Self::Files(list) => list.select_rows(rows),
            Self::Video(array) => rows.into_iter().take(array.frame_count()).collect(),
        }
    }
}

fn read_entry(source: &dyn Source, entry: &FrameEntry, options: &ReadOptions) -> Result<RawFrame> {
    match &entry.files[..] {
        [] => Err(Error::file(&entry.path, FileError::Missing)),
        [path] => read_single_frame(source, path, options),
        band_paths => read_band_stack(source, band_paths, options),
    }
}

/// Fails with an ambiguity if the greyscale images in `list`, whose names have no band numbers, resemble the bands of
/// one cube.
fn check_not_bands(
    source: &dyn Source,
    list: &FrameList,
    first_frame: &RawFrame,
    options: &ReadOptions,
) -> Result<()> {
    let (image_count, path) = (list.frames.len(), &list.frames[0].path);
    let resembles_band = |index: &usize| {
        read_entry(source, &list.frames[*index], options)
            .is_ok_and(|other| resemble_bands(first_frame, &other))
    };
    let is_image = !is_array_file(path) || Format::from_path(path) == Some(Format::Tiff);
    if !is_image
        || !(3..=MAX_BANDS).contains(&image_count)
        || ![image_count / 2, image_count - 1].iter().any(resembles_band)
    {
        return Ok(());
    }
    let choices = [
        Choice::new(ChoiceLabel::BandImages { band_count: image_count }, StackMode::Bands.name()),
        Choice::new(ChoiceLabel::GreyFrames { frame_count: image_count }, StackMode::Frames.name()),
    ];
    let directory = Some(get_parent(path)).filter(|directory| !directory.is_empty());
    Err(Error::ambiguous(
        directory.unwrap_or(path),
        AmbiguityCause::ImagesResembleBands { image_count },
        choices,
    ))
}
