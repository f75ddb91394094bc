//! Success and precision plots, as SVG.

use std::collections::HashSet;

use quick_xml::escape::escape;
use vlhtrack_core::Rect;
use vlhtrack_core::metrics::Curves;

use super::{Comparison, Group, Grouping};

/// The rectangle between the axes. The legend is to its right, where it covers no curve.
const PLOT_AREA: Rect = Rect::new(64.0, 44.0, 440.0, 330.0);
const LEGEND_ROW_HEIGHT: f64 = 20.0;
/// An upper estimate of a character's width, from which the legend's follows.
const CHARACTER_WIDTH: f64 = 8.5;
const TICK_INTERVAL_COUNT: u8 = 5;
/// Okabe and Ito's palette without its yellow. Further trackers repeat it with the next dash pattern.
const COLOURS: [&str; 7] = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASH_PATTERNS: [&str; 3] = ["none", "7 4", "2 3"];

/// The curve that a plot shows.
#[derive(Clone, Copy, Debug, PartialEq)]
enum PlotKind {
    /// The fraction of frames that pass each IoU threshold. The legend has the AUC.
    Success,
    /// The fraction within each distance. The legend has the DP@20.
    Precision,
}

impl PlotKind {
    /// Each kind, and its name.
    const ALL: [(Self, &str); 2] = [(Self::Success, "success"), (Self::Precision, "precision")];

    fn select_curve(self, curves: &Curves) -> (&[[f64; 2]], f64) {
        match self {
            Self::Success => (&curves.success, curves.score.auc),
            Self::Precision => (&curves.precision, curves.score.dp20),
        }
    }
}

fn format_text([x, y]: [f64; 2], anchor: &str, text: &str) -> String {
    let text = escape(text.replace(char::is_control, " "));
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
}

fn format_line(points: impl IntoIterator<Item = [f64; 2]>, style: &str) -> String {
    let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    format!("<polyline points=\"{}\" fill=\"none\" {style}/>\n", points.join(" "))
}

/// Converts fractions of the two axes to the image's coordinates.
fn locate_point([x, y]: [f64; 2]) -> [f64; 2] {
    [PLOT_AREA.x + x * PLOT_AREA.w, PLOT_AREA.y + (1.0 - y) * PLOT_AREA.h]
}

fn format_axes(max_x: f64, x_label: &str, y_label: &str) -> String {
    let mut svg = String::new();
    for tick in 0..=TICK_INTERVAL_COUNT {
        let [fraction, value] =
            [1.0, max_x].map(|max| max * f64::from(tick) / f64::from(TICK_INTERVAL_COUNT));
        let style = if tick == 0 { r##"stroke="#000""## } else { r##"stroke="#ddd""## };
        svg += &format_line([[fraction, 0.0], [fraction, 1.0]].map(locate_point), style);
        svg += &format_line([[0.0, fraction], [1.0, fraction]].map(locate_point), style);
        svg += &format_text(locate_point([fraction, -0.06]), "middle", &value.to_string());
        svg += &format_text(locate_point([-0.02, fraction - 0.013]), "end", &fraction.to_string());
    }
    let [x, y] = locate_point([-0.1, 0.5]);
    let y_label =
        format!("<g transform=\"rotate(-90 {x} {y})\">{}</g>\n", format_text([x, y], "middle", y_label));
    svg + &format_text(locate_point([0.5, -0.13]), "middle", x_label) + &y_label
}

impl Comparison {
    /// Returns the SVG of both plots of each summary group, and a unique file stem: `KIND` or `KIND-GROUPING-NAME`.
    pub fn list_plots(&self) -> Vec<(String, String)> {
        let (mut plots, mut suffixes) = (Vec::new(), HashSet::new());
        for group in self.list_summary_groups() {
            let name = group.name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
            let mut suffix = match group.grouping {
                Grouping::All => String::new(),
                grouping => format!("-{}-{name}", grouping.name()),
            };
            while !suffixes.insert(suffix.clone()) {
                suffix.push('-');
            }
            plots.extend(
                PlotKind::ALL.map(|(kind, name)| (format!("{name}{suffix}"), self.format_plot(group, kind))),
            );
        }
        plots
    }

    /// Returns the plot of one of the `groups`, with the legend sorted by score.
    fn format_plot(&self, group: &Group, kind: PlotKind) -> String {
        let (mut body, max_x, metric) = match kind {
            PlotKind::Success => (format_axes(1.0, "IoU threshold", "Success rate"), 1.0, "AUC"),
            PlotKind::Precision => {
                (format_axes(50.0, "Centre error threshold (px)", "Precision"), 50.0, "DP@20")
            }
        };
        body += &format_text(
            locate_point([0.5, 1.05]),
            "middle",
            &format!("{} ({})", group.name, group.sequence_count),
        );
        let mut series: Vec<_> =
            group.curves.iter().map(|curves| kind.select_curve(curves)).enumerate().collect();
        series.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        let [legend_x, mut legend_y] = locate_point([1.04, 0.97]);
        body += &format_text([legend_x + 32.0, legend_y], "start", metric);
        for (index, (points, score)) in series {
            let (colour, dashes) =
                (COLOURS[index % COLOURS.len()], DASH_PATTERNS[index / COLOURS.len() % DASH_PATTERNS.len()]);
            let style = format!(r#"stroke="{colour}" stroke-dasharray="{dashes}" stroke-width="2""#);
            body += &format_line(points.iter().map(|[x, y]| locate_point([x / max_x, *y])), &style);
            legend_y += LEGEND_ROW_HEIGHT;
            body += &format_line([0.0, 26.0].map(|offset| [legend_x + offset, legend_y - 4.0]), &style);
            body += &format_text(
                [legend_x + 32.0, legend_y],
                "start",
                &format!("{score:.3} {}", self.tracker_names[index]),
            );
        }
        let name_length = self.tracker_names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let width = (legend_x + 90.0 + CHARACTER_WIDTH * name_length as f64).ceil();
        let height = (locate_point([0.0, -0.13])[1].max(legend_y) + 16.0).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
            font-family=\"DejaVu Sans, sans-serif\" font-size=\"13\">\n\
            <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }
}
