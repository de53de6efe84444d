//! Where row 1 of an SGF file is. Its row `a` is always the top one.

use super::parser::Node;
use crate::record::model::Rows;

/// A private property, `top` or `bottom`. With it a game from Piskvork or a match keeps both its
/// picture in other programs and its names in Kaya.
pub const PROPERTY: &str = "KR";

pub fn value(rows: Rows) -> &'static str {
    if rows == Rows::Top { "top" } else { "bottom" }
}

/// Players' programs count from the bottom. Kaya 0.1.0 counted from the top, and its proofs name
/// points in their comments.
pub fn of_root(root: &Node) -> Rows {
    let is_from_top = root.text("AP").is_some_and(|program| program == "Kaya:0.1.0");
    let stated = root.text(PROPERTY).and_then(|value| value.parse().ok());
    stated.unwrap_or(if is_from_top { Rows::Top } else { Rows::Bottom })
}
