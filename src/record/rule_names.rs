//! The names that files give to rules.

use super::model::Record;
use crate::game::Rule;

/// Renju's names, and those of its opening rules.
const RENJU: [&str; 12] = [
    "renju",
    "soosyrv",
    "soosõrv",
    "soosorv",
    "taraguchi",
    "yamaguchi",
    "sakata",
    "tarannikov",
    "рэндзю",
    "連珠",
    "连珠",
    "有禁",
];

/// The rule that `name` means: a code, one of Kaya's names, a Gomocup league or an opening rule,
/// in any letter case and with any other words around it.
pub(super) fn rule_named(name: &str) -> Option<Rule> {
    let name = name.trim().to_lowercase();
    let joined = name.replace(|c: char| !c.is_alphanumeric(), "");
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let has_word = |word| name.split(|c: char| !c.is_alphabetic()).any(|other| other == word);
    if has(&RENJU) || has_word("rif") {
        Some(Rule::Renju)
    } else if has(&["caro"]) {
        let is_exact = has(&["exact", "standard", "caro5", "caro9"]);
        Some(if is_exact { Rule::ExactCaro } else { Rule::Caro })
    } else if has(&["freestyle", "freegomoku", "fastgame", "無禁", "无禁"]) || joined == "free"
    {
        Some(Rule::Freestyle)
    } else if has(&["standard", "exact"]) {
        Some(Rule::Standard)
    } else {
        name.parse().ok()
    }
}

impl Record {
    /// Takes the rule that a file calls `name`, or keeps the name if it means none.
    pub(super) fn name_rule(&mut self, name: &str) {
        self.rule = rule_named(name);
        self.unknown_rule = (self.rule.is_none() && !name.is_empty()).then(|| name.into());
    }

    /// The name to write for the rule.
    pub(super) fn rule_name(&self) -> Option<&str> {
        self.rule.map(|rule| rule.name()).or(self.unknown_rule.as_deref())
    }
}
