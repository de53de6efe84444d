//! Words for people: English on a terminal, and any language on a page.
//!
//! A phrase is an English template with numbered gaps. The pages look the template up in
//! `web/languages/`, and a test there finds every [`text!`] in the source.

use std::fmt;

use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::game::{Color, Foul, Point, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Text {
    /// A name, a point or a number, which is never translated. In JSON it is a string.
    Plain(String),
    /// A template, and what fills its gaps `{0}`, `{1}` and so on. In JSON they make one list.
    Phrase(&'static str, Vec<Text>),
}

/// A phrase: its template, and then anything that converts into a [`Text`].
macro_rules! text {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::study::text::Text::Phrase($template, vec![$($part.into()),*])
    };
}
pub(crate) use text;

impl Text {
    pub fn plain(words: impl ToString) -> Self {
        Self::Plain(words.to_string())
    }

    /// One sentence after another. Their template is empty.
    pub fn sentences(sentences: impl IntoIterator<Item = Self>) -> Self {
        Self::Phrase("", sentences.into_iter().collect())
    }

    pub fn points(points: &[Point]) -> Self {
        Self::Plain(points.iter().map(Point::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(words) => f.write_str(words),
            Self::Phrase("", sentences) => {
                f.write_str(&sentences.iter().map(Self::to_string).collect::<Vec<_>>().join(" "))
            }
            Self::Phrase(template, parts) => {
                let mut pieces = template.split('{');
                f.write_str(pieces.next().unwrap_or_default())?;
                pieces.try_for_each(|piece| {
                    let (gap, rest) = piece.split_once('}').ok_or(fmt::Error)?;
                    let part = gap.parse().ok().and_then(|gap: usize| parts.get(gap));
                    write!(f, "{}{rest}", part.ok_or(fmt::Error)?)
                })
            }
        }
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(words) => serializer.serialize_str(words),
            Self::Phrase(template, parts) => {
                let mut list = serializer.serialize_seq(Some(1 + parts.len()))?;
                list.serialize_element(template)?;
                parts.iter().try_for_each(|part| list.serialize_element(part))?;
                list.end()
            }
        }
    }
}

impl From<Point> for Text {
    fn from(point: Point) -> Self {
        Self::plain(point)
    }
}

impl From<usize> for Text {
    fn from(number: usize) -> Self {
        Self::plain(number)
    }
}

impl From<Color> for Text {
    fn from(color: Color) -> Self {
        if color == Color::Black { text!("Black") } else { text!("White") }
    }
}

impl From<Foul> for Text {
    fn from(foul: Foul) -> Self {
        match foul {
            Foul::Overline => text!("overline"),
            Foul::DoubleFour => text!("double four"),
            Foul::DoubleThree => text!("double three"),
        }
    }
}

impl From<Rule> for Text {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Freestyle => text!("Freestyle"),
            Rule::Standard => text!("Standard"),
            Rule::Renju => text!("Renju"),
            Rule::Caro => text!("Caro"),
            Rule::ExactCaro => text!("Exact caro"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fills_a_gap_and_opens_none() {
        let wins = text!("{0} wins.", Text::plain("{1} {0"));
        let both = Text::sentences([wins, text!("{0} to move.", Color::White)]);
        assert_eq!(both.to_string(), "{1} {0 wins. White to move.");
        let json = r#"["",["{0} wins.","{1} {0"],["{0} to move.",["White"]]]"#;
        assert_eq!(serde_json::to_string(&both).unwrap(), json);
    }
}
