//! Box files: one line of `x, y, w, h` for each frame.

use vlhtrack_core::error::{FileError, LineError};
use vlhtrack_core::{Error, Rect, Result};

use super::box_columns::{Columns, enclose_polygon};
use crate::decode_text;

/// Returns the text of a box file, with two decimals in each number.
pub fn format(boxes: &[Rect]) -> String {
    boxes.iter().map(|Rect { x, y, w, h }| format!("{x:.2},{y:.2},{w:.2},{h:.2}\n")).collect()
}

/// Parses every row of a box file, with `None` for an absent target or a box with no area. Errors name `path`.
pub fn parse(path: &str, bytes: &[u8]) -> Result<Vec<Option<Rect>>> {
    parse_rows(path, bytes)?.into_iter().collect()
}

/// Parses a `line` of four numbers, with any supported separator and either decimal mark.
pub fn parse_row(line: &str) -> Option<Rect> {
    Columns::XYWH.to_rect(parse_numbers(line)?)
}

fn parse_numbers<const N: usize>(line: &str) -> Option<[f64; N]> {
    let parse_number = |field: &str| match field.to_lowercase().as_str() {
        "na" | "n/a" | "#n/a" => Some(f64::NAN),
        field => field.replace(',', ".").replace('−', "-").parse().ok(),
    };
    split_by_each_separator(line).find_map(|fields| {
        fields.into_iter().map(parse_number).collect::<Option<Vec<f64>>>()?.try_into().ok()
    })
}

/// Yields the fields of `line` for each separator in turn. The comma is tried late, as it may be a decimal mark.
fn split_by_each_separator(line: &str) -> impl Iterator<Item = Vec<&str>> {
    let is_padding = |c: char| c.is_whitespace() || "\"',;|[]()".contains(c);
    let line = line.trim_matches(is_padding);
    [";", "\t", "|", "\",\"", ","]
        .into_iter()
        .map(move |separator| line.split(separator).map(|field| field.trim_matches(is_padding)).collect())
        .chain([line.split_whitespace().map(|field| field.trim_matches(is_padding)).collect()])
}

fn is_blank(line: &str) -> bool {
    !line.chars().any(char::is_alphanumeric)
}

/// Returns true for a title or column names. A line that starts with a digit is more likely an invalid row, and
/// skipping that would shift all later rows.
fn is_header(line: &str) -> bool {
    let content = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let number_count = line.split([',', ';', '\t', ' ']).filter(|field| field.parse::<f64>().is_ok()).count();
    let word_count = line.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 3).count();
    parse_row(line).is_none()
        && !is_absence_marker(line)
        && (word_count > 1 || !content.starts_with(|c: char| c.is_ascii_digit()) && number_count < 3)
}

/// Returns true for the single value that some tools write, instead of four, when the target is absent.
fn is_absence_marker(line: &str) -> bool {
    matches!(line.trim_matches([',', ';', '\t', ' ']).to_lowercase().as_str(), "0" | "-1" | "nan")
}

/// Returns at least one row. Each has its own result, so that the first box can be used despite a later invalid row.
pub(crate) fn parse_rows(path: &str, bytes: &[u8]) -> Result<Vec<Result<Option<Rect>>>> {
    let text = decode_text(bytes);
    let create_error = |line, cause| Error::file(path, FileError::InvalidLine { line, cause });
    let mut lines = (1usize..).zip(text.lines()).filter(|(_, line)| !is_blank(line)).peekable();
    let mut columns = Columns::XYWH;
    while let Some((line_number, header)) = lines.next_if(|(_, line)| is_header(line)) {
        columns = split_by_each_separator(header).find_map(|names| Columns::parse(&names)).unwrap_or(columns);
        if columns.to_rect([0.0; 4]).is_none() {
            return Err(create_error(line_number, LineError::ColumnOrder));
        }
    }
    let lines: Vec<(usize, &str)> = lines.collect();
    if lines.is_empty() {
        return Err(Error::file(path, FileError::NoBoxes));
    }

    // A blank line between every two rows is spacing. Any other blank line may stand for a frame.
    let is_double_spaced = lines.len() > 2 && lines.windows(2).all(|pair| pair[1].0 == pair[0].0 + 2);
    let rows = lines.iter().enumerate().map(|(row_index, &(line_number, line))| {
        if row_index > 0 && !is_double_spaced && line_number != lines[row_index - 1].0 + 1 {
            return Err(create_error(line_number - 1, LineError::Blank));
        }
        let from_polygon = || enclose_polygon(parse_numbers(line)?);
        match parse_numbers(line).and_then(|numbers| columns.to_rect(numbers)).or_else(from_polygon) {
            Some(rect) => Ok(rect.is_valid().then_some(rect)),
            None if is_absence_marker(line) => Ok(None),
            None => {
                Err(create_error(line_number, LineError::InvalidBox { text: format!("{:.60}", line.trim()) }))
            }
        }
    });
    Ok(rows.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_separators_and_encodings_give_the_same_rows() {
        let expected = [Some(Rect::new(1.5, 2.0, 30.0, 4.0)), None, Some(Rect::new(-5.0, 0.0, 7.0, 8.0))];
        let files = [
            "1.5,2,30,4\n0,0,0,0\n-5,0,7,8",
            "1.5\t2\t30\t4\t\r\n-1\t-1\t-1\t-1\t\r\n-5\t0\t7\t8\t\r\n\r\n\t\t\r\n",
            "\u{feff}Boxes of toy 1\n\nX;Y;Width;Height\n1,5;2;30;4\nNaN;NaN;NaN;NaN\n-5;0;7;8\n;;;\n",
            "  1.5  2 3e1 4\r591 -1.5e+09 0 -1.3e+07\r-5 0 7 8\r",
            "\"1,5\",\"2\",\"30\",\"4\"\r\r\nnan\r\r\n-5, 0, 7, 8\r\r\n",
        ];
        for file in files {
            assert_eq!(parse("f", file.as_bytes()).unwrap(), expected, "{file:?}");
        }
    }

    #[test]
    fn corners_centres_and_polygons_give_the_same_box() {
        for file in [
            "xtl,ytl,xbr,ybr\n10,20,40,60",
            "x0 y0 x1 y1\n10 20 40 60",
            "Boxes\nymin;xmin;ymax;xmax\n20;10;60;40",
            "x_center,y_center,width,height\n25,40,30,40",
            "x1,y1,x2,y2,x3,y3,x4,y4\n15,20,40,25,35,60,10,55",
            "10,0, 20,0, 30,0, 40,0",
        ] {
            assert_eq!(
                parse("f", file.as_bytes()).unwrap(),
                [Some(Rect::new(10.0, 20.0, 30.0, 40.0))],
                "{file:?}"
            );
        }
        assert_eq!(parse("f", b"0,0,0,0,0,0,0,0\nNaN,NaN,NaN,NaN,NaN,NaN,NaN,NaN").unwrap(), [None, None]);
    }

    #[test]
    fn errors_name_the_invalid_line() {
        let cases = [
            ("1,2,3,4\n\n1,2,3,4\n1,2,3,4", "f: line 2: the line is empty"),
            ("1,2,3\n1,2,3,4", "f: line 1: \"1,2,3\" is not"),
            ("l,2,3,4\n1,2,3,4", "f: line 1:"),
            ("1,2,3,4\n1,5,2,3,4", "f: line 2:"),
            ("x1,y1,x2,cx\n1,2,3,4", "f: line 1: the columns"),
            ("1,1,9,9,9,1,1,9", "f: line 1:"),
            ("x,y,w,h\n", "f: the file has no line"),
        ];
        for (file, expected_prefix) in cases {
            let message = parse("f", file.as_bytes()).unwrap_err().to_string();
            assert!(message.starts_with(expected_prefix), "{file:?} gave {message}");
        }
    }
}
