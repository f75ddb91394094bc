//! Markdown tables of means and paired differences.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The text of a Markdown table.
pub struct Table(String);

impl Table {
    /// The first column is left-aligned, for labels, and the others are right-aligned, for numbers.
    pub fn new(columns: &[&str]) -> Self {
        Self(format!("| {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len() - 1)))
    }

    /// Creates a table with the columns that [`Table::add_comparison`] fills.
    pub fn for_comparisons(title: &str, metric: &str) -> Self {
        Self::new(&[title, "Count", metric, "Theirs", "Difference (95 % interval)"])
    }

    pub fn add_row(&mut self, cells: &[String]) {
        self.0 += &format!("| {} |\n", cells.join(" | "));
    }

    /// Adds a row that compares `scores` with `baseline_scores`, paired by index.
    pub fn add_comparison(&mut self, label: impl ToString, scores: &[f64], baseline_scores: &[f64]) {
        let differences: Vec<f64> =
            scores.iter().zip(baseline_scores).map(|(score, baseline)| score - baseline).collect();
        self.add_row(&[
            label.to_string(),
            scores.len().to_string(),
            format!("{:.3}", scores.mean()),
            format!("{:.3}", baseline_scores.mean()),
            format_mean_with_interval(&differences),
        ]);
    }
}

impl std::fmt::Display for Table {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Formats the mean of `values`, and its 95 % confidence interval by Student's t if there are at least two.
pub fn format_mean_with_interval(values: &[f64]) -> String {
    let (mean, count) = (values.mean(), values.len() as f64);
    let Ok(distribution) = StudentsT::new(0.0, 1.0, count - 1.0) else { return format!("{mean:.3}") };
    let margin = distribution.inverse_cdf(0.975) * values.std_dev() / count.sqrt();
    format!("{mean:.3} ({:.3} to {:.3})", mean - margin, mean + margin)
}

#[cfg(test)]
mod tests {
    use super::format_mean_with_interval;

    #[test]
    fn interval_uses_students_t() {
        // The standard error is 1/√3, and t for two degrees of freedom is 4.303.
        assert_eq!(format_mean_with_interval(&[1.0, 2.0, 3.0]), "2.000 (-0.484 to 4.484)");
        assert_eq!(format_mean_with_interval(&[1.0]), "1.000");
    }
}
