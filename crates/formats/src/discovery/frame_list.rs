//! Orders a sequence's files as frames, and detects missing frames.

use std::collections::BTreeSet;

use super::band_files::group_by_frame;
use super::series::{find_largest_series, split_at_number};
use crate::io::path::{get_file_name, get_parent};

/// A sequence's frames. A missing frame keeps its index, so that later frames stay aligned with their boxes.
pub struct FrameList {
    pub frames: Vec<FrameEntry>,
    pub warnings: Vec<String>,
    /// The number in each frame's name. Empty unless all frames have one and the numbers increase.
    numbers: Vec<u64>,
}

pub struct FrameEntry {
    /// The path that identifies the frame in messages.
    pub path: String,
    /// One file, or one for each band, or none if the frame is missing.
    pub files: Vec<String>,
}

impl FrameList {
    /// Lists one frame for each file of the largest series in `files`.
    pub fn new(files: &[String]) -> Self {
        let mut paths = find_largest_series(files);
        paths.sort_by(|a, b| natord::compare_ignore_case(a, b));
        let mut warnings = Vec::new();
        let included: BTreeSet<&String> = paths.iter().copied().collect();
        if let Some(excluded) = files.iter().find(|path| !included.contains(path)) {
            let (count, name) = (files.len() - paths.len(), get_file_name(excluded));
            warnings.push(format!("{count} file(s) not named like the frames are ignored, such as {name}"));
        }

        let numbers: Option<Vec<u64>> =
            paths.iter().map(|path| split_at_number(path)?.1.parse().ok()).collect();
        let mut numbers = numbers.unwrap_or_default();
        if !numbers.is_sorted_by(|a, b| a < b) {
            warnings.push(
                "frame numbers repeat: if these are two videos, give each its own directory".to_owned(),
            );
            numbers.clear();
        }
        let increments: Vec<u64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let skipped_count: u64 = increments.iter().map(|increment| increment - 1).sum();
        // A subsampled video, or frames named by timestamp, skip numbers on purpose.
        let is_consecutive = increments.contains(&1) && skipped_count <= paths.len() as u64;
        if !is_consecutive && increments.windows(2).any(|pair| pair[0] != pair[1]) {
            warnings.push("frame numbers are not evenly spaced; the frames are read in order".to_owned());
        }
        if paths.len() > 1 && numbers.first().is_some_and(|first| *first > 1) {
            warnings.push(format!("the first frame is {}; it counts as frame 1", get_file_name(paths[0])));
        }

        let mut frames = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            frames.push(FrameEntry { path: path.to_string(), files: vec![path.to_string()] });
            if is_consecutive
                && let Some(increment) = increments.get(index)
                && let Some((prefix, digits, suffix)) = split_at_number(path)
            {
                let missing_paths = (1..*increment)
                    .map(|offset| format!("{prefix}{:01$}{suffix}", numbers[index] + offset, digits.len()));
                frames.extend(missing_paths.map(|path| FrameEntry { path, files: Vec::new() }));
            }
        }
        if let Some(missing) = frames.iter().find(|frame| frame.files.is_empty()) {
            let name = get_file_name(&missing.path);
            warnings.push(format!("{skipped_count} frame(s) are missing, starting with {name}"));
        }
        if is_consecutive {
            numbers = (numbers[0]..=numbers[numbers.len() - 1]).collect();
        }
        Self { frames, warnings, numbers }
    }

    /// Lists frames that have one file for each band, if the names or directories of `files` group them in that way.
    pub fn from_band_files(files: &[String]) -> Option<Self> {
        let mut files_by_frame = group_by_frame(files)?;
        let mut list = Self::new(&files_by_frame.keys().cloned().collect::<Vec<_>>());
        for frame in &mut list.frames {
            frame.files = files_by_frame.remove(&frame.path).unwrap_or_default();
        }
        if let [FrameEntry { files, .. }] = &list.frames[..] {
            // With one frame, a gap in the files' numbers is a missing band, and no number is a frame number.
            let missing = Self::new(files).frames.into_iter().find(|band| band.files.is_empty());
            list.warnings
                .extend(missing.map(|band| format!("the band {} is missing", get_file_name(&band.path))));
            list.numbers.clear();
        }
        Some(list)
    }

    /// Reinterprets all files as the bands of one frame.
    pub fn into_single_frame(self) -> Self {
        let path = self.frames[0].path.clone();
        let files = self.frames.into_iter().flat_map(|frame| frame.files).collect();
        Self { frames: vec![FrameEntry { path, files }], warnings: Vec::new(), numbers: Vec::new() }
    }

    /// Returns true if each frame is a directory.
    pub fn has_frame_directories(&self) -> bool {
        get_parent(&self.frames[0].files[0]) == self.frames[0].path
    }

    /// Returns the entries of a box file's `rows` that belong to these frames. If the frames are an excerpt of the
    /// video that `rows` covers, each frame takes the row of its own number.
    pub fn select_rows<T: Clone>(&self, mut rows: Vec<T>) -> Vec<T> {
        match (self.numbers.first(), self.numbers.last()) {
            (Some(1..), Some(last)) if *last <= rows.len() as u64 => {
                self.numbers.iter().map(|number| rows[*number as usize - 1].clone()).collect()
            }
            _ => {
                rows.truncate(self.frames.len());
                rows
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists the frames for space-separated `names`, with each missing frame in parentheses.
    fn list_frames(names: &str) -> String {
        let list = FrameList::new(&names.split(' ').map(str::to_owned).collect::<Vec<_>>());
        let paths = list.frames.into_iter().map(|frame| match frame.files.len() {
            1 => frame.path,
            _ => format!("({})", frame.path),
        });
        paths.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn frames_are_sorted_by_number_and_other_files_are_excluded() {
        assert_eq!(list_frames("10.png 9.png cover.png 8.PNG 9.jpg"), "8.PNG 9.png 10.png");
        assert_eq!(list_frames("b.png a.png c.png"), "a.png b.png c.png");
    }

    #[test]
    fn gap_is_a_missing_frame_only_if_numbers_are_consecutive() {
        assert_eq!(list_frames("帧01.png 帧02.png 帧04.png"), "帧01.png 帧02.png (帧03.png) 帧04.png");
        assert_eq!(list_frames("1.png 6.png 11.png"), "1.png 6.png 11.png");
        assert_eq!(list_frames("1.png 2.png 9999999999.png"), "1.png 2.png 9999999999.png");
    }
}
