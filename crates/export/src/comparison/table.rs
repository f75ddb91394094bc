//! A comparison as a table.

use super::Comparison;
use crate::tables::{escape_formula, format_csv};

/// The syntax of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableFormat {
    /// A row for each tracker and group, single sequences included.
    Csv,
    /// A row for each group, with the best scores in bold.
    Markdown,
    /// The same, as a `tabular` with the rules of the `booktabs` package.
    Latex,
}

impl TableFormat {
    /// Each format, and its file extension.
    pub const ALL: [(Self, &str); 3] = [(Self::Csv, "csv"), (Self::Markdown, "md"), (Self::Latex, "tex")];
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => " ".into(),
        _ if "\\`*_[]<>|&~$!#".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '[' | '*' => format!("{{{c}}}"),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Comparison {
    /// Returns the AUC and the DP@20 of each tracker.
    pub fn format_table(&self, format: TableFormat) -> String {
        match format {
            TableFormat::Csv => self.format_csv(),
            TableFormat::Markdown => {
                let mut rows = self.list_rows(escape_markdown, |text| format!("**{text}**"));
                rows.insert(1, [vec!["---".into()], vec!["--:".into(); rows[0].len() - 1]].concat());
                rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
            }
            TableFormat::Latex => {
                let rows = self.list_rows(escape_latex, |text| format!("\\textbf{{{text}}}"));
                let lines: Vec<String> = rows.iter().map(|row| row.join(" & ") + " \\\\\n").collect();
                let (alignments, header, body) =
                    ("r".repeat(rows[0].len() - 1), &lines[0], lines[1..].concat());
                format!(
                    "\\begin{{tabular}}{{l{alignments}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
                )
            }
        }
    }

    fn format_csv(&self) -> String {
        let header = ["tracker", "group", "name", "sequences", "auc", "dp20"].map(str::to_owned).to_vec();
        let rows = self.groups.iter().flat_map(|group| {
            self.tracker_names.iter().zip(&group.curves).map(|(tracker_name, curves)| {
                let labels =
                    [escape_formula(tracker_name), group.grouping.name(), escape_formula(&group.name)];
                let scores = [curves.score.auc, curves.score.dp20].map(|score| format!("{score:.4}"));
                [&labels[..], &[group.sequence_count.to_string()], &scores].concat()
            })
        });
        format_csv([header].into_iter().chain(rows))
    }

    /// Returns a header, and a row for each summary group.
    fn list_rows(&self, escape: fn(&str) -> String, emphasise: fn(&str) -> String) -> Vec<Vec<String>> {
        let names = self
            .tracker_names
            .iter()
            .flat_map(|name| ["AUC", "DP@20"].map(|metric| format!("{} {metric}", escape(name))));
        let rows = self.list_summary_groups().map(|group| {
            let scores = group.curves.iter().map(|curves| [curves.score.auc, curves.score.dp20]);
            let maxima = scores.clone().fold([0f64; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
            let cells = scores.flatten().zip(maxima.into_iter().cycle()).map(|(score, max)| {
                let text = format!("{score:.4}");
                if score == max && self.tracker_names.len() > 1 { emphasise(&text) } else { text }
            });
            [format!("{} ({})", escape(&group.name), group.sequence_count)].into_iter().chain(cells).collect()
        });
        [["Sequences".into()].into_iter().chain(names).collect()].into_iter().chain(rows).collect()
    }
}
