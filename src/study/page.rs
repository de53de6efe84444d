//! Web pages that need no other file, and a review as one.

use super::review::Review;
use crate::record::Record;

pub fn html(game: &Record, review: &Review) -> String {
    let styles =
        [include_str!("../../web/shared/base.css"), include_str!("../../web/shared/screen.css")];
    let modules = [
        include_str!("../../web/shared/dom.js"),
        include_str!("../../web/shared/board.js"),
        include_str!("../../web/shared/text.js"),
        include_str!("../../web/shared/chart.js"),
        include_str!("../../web/shared/steps.js"),
        include_str!("../../web/shared/review.js"),
        include_str!("../../web/reports/review.js"),
    ];
    assemble(
        include_str!("../../web/reports/review.html"),
        &styles,
        &modules,
        &review.json(game, |text| text),
    )
}

/// Fills the `template` of a page that needs no other file.
pub fn assemble(
    template: &str,
    styles: &[&str],
    modules: &[&str],
    data: &serde_json::Value,
) -> String {
    // As one module, they need not import each other.
    let lines = modules.iter().flat_map(|text| text.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    // Users' text is only ever in the data, which goes in last.
    template
        .replacen("/* styles */", &styles.concat(), 1)
        .replacen("// script", &script.join("\n"), 1)
        .replacen("\"data\": null", &format!("\"data\": {}", script_safe(&data.to_string())), 1)
}

/// JSON in which no tag can begin, for a `script` element.
pub fn script_safe(json: &str) -> String {
    json.replace('<', "\\u003c")
}

/// Whether a file that begins with `start` is a review page.
pub fn is_page(start: &str) -> bool {
    start.starts_with("<!doctype html>") && start.contains("<title>Kaya review</title>")
}
