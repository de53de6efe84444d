//! An engine as `--engine` describes it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::time_control::{TimeControl, milliseconds};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    /// The program and its arguments. None at all stands for Kaya's own brain.
    pub command: Vec<String>,
    pub dir: Option<String>,
    pub time: TimeControl,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    /// In units of 2^20 bytes; 0 is no limit.
    pub memory_mb: u64,
    /// The pause after its move, for a brain that drops a command sent too soon.
    pub delay_ms: u64,
    /// Further INFO keys and values.
    pub info: Vec<(String, String)>,
}

/// The limits of engines that state none of their own.
#[derive(Clone, Copy, Debug)]
pub struct Defaults {
    pub time: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub memory_mb: u64,
}

const KEYS: &str = "name, tc, nodes, depth, memory, dir, delay or info.KEY";

impl Contestant {
    /// Reads `KEY=VALUE` words, then the command, as a shell reads variables before one.
    fn parse(text: &str, defaults: Defaults) -> Result<Self> {
        ensure!(!text.contains(char::is_control), "it holds a control character");
        let words = if Path::new(text).is_file() { vec![text.into()] } else { split(text)? };
        let Defaults { mut time, mut nodes, mut depth, mut memory_mb } = defaults;
        let (mut name, mut dir, mut delay_ms, mut info) = (None, None, 0, Vec::new());
        let mut words = words.into_iter().peekable();
        while let Some((key, value)) = words.peek().and_then(|word| setting(word)) {
            let number =
                || value.parse::<u64>().map_err(|_| anyhow!("{key} must be a whole number"));
            match key {
                "name" => name = Some(value.trim().to_owned()),
                "tc" => time = Some(value.parse().map_err(|cause| anyhow!("tc: {cause}"))?),
                "nodes" => nodes = Some(number()?).filter(|&nodes| nodes > 0),
                "depth" => depth = Some(number()?).filter(|&depth| depth > 0),
                "memory" => memory_mb = number()?,
                "dir" => dir = Some(value.to_owned()),
                "delay" => {
                    delay_ms = milliseconds(value).map_err(|cause| anyhow!("delay: {cause}"))?
                }
                _ => match key.strip_prefix("info.").filter(|key| !key.is_empty()) {
                    Some(key) => info.push((key.to_owned(), value.to_owned())),
                    None => bail!("{key} is no setting: expected {KEYS}"),
                },
            }
            words.next();
        }
        let command: Vec<_> = words.collect();
        let name = name.unwrap_or_else(|| default_name(&command));
        ensure!(!name.is_empty(), "its name is empty");
        let counted = nodes.is_some() || depth.is_some();
        let time =
            time.unwrap_or(if counted { TimeControl::BACKSTOP } else { TimeControl::DEFAULT });
        Ok(Self { name, command, dir, time, nodes, depth, memory_mb, delay_ms, info })
    }

    /// The engines of a match, with distinct names. Kaya's own brain makes up the first two.
    pub fn field(texts: &[String], defaults: Defaults) -> Result<Vec<Self>> {
        let built_in = std::iter::repeat_n("", 2usize.saturating_sub(texts.len()));
        let mut field: Vec<Self> = Vec::new();
        for text in texts.iter().map(String::as_str).chain(built_in) {
            // An unset shell variable must not quietly stand for Kaya.
            ensure!(field.len() >= texts.len() || !text.trim().is_empty(), "an --engine is empty");
            let mut engine =
                Self::parse(text, defaults).with_context(|| format!("--engine {text:?}"))?;
            let stem = engine.name.clone();
            for number in 2.. {
                if field.iter().all(|other| other.name != engine.name) {
                    break;
                }
                engine.name = format!("{stem}-{number}");
            }
            field.push(engine);
        }
        Ok(field)
    }

    /// The memory limit in bytes; 0 is no limit.
    pub fn memory(&self) -> u64 {
        self.memory_mb.saturating_mul(1 << 20)
    }
}

fn setting(word: &str) -> Option<(&str, &str)> {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
    word.split_once('=').filter(|(key, _)| is_key(key))
}

/// Splits at spaces outside quotes. A backslash is an ordinary character, as Windows paths need.
fn split(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in text.chars() {
        match (quote, c) {
            (None, ' ') => words.extend(word.take()),
            (None, '"' | '\'') => (quote, word) = (Some(c), Some(word.unwrap_or_default())),
            (Some(open), _) if open == c => quote = None,
            _ => word.get_or_insert_default().push(c),
        }
    }
    ensure!(quote.is_none(), "a quote is not closed");
    Ok(words.into_iter().chain(word).collect())
}

/// The brain's file name, rather than that of `wine` or whatever else runs it.
fn default_name(command: &[String]) -> String {
    let files = || command.iter().filter_map(|word| word.rsplit(['/', '\\']).next());
    let brain = files().find(|file| file.starts_with("pbrain-") || file.ends_with(".exe"));
    let file = brain.or(files().next()).unwrap_or("kaya");
    file.trim_start_matches("pbrain-").trim_end_matches(".exe").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(texts: &[&str]) -> Result<Vec<Contestant>, String> {
        let defaults = Defaults { time: None, nodes: None, depth: None, memory_mb: 350 };
        let texts: Vec<_> = texts.iter().map(|&text| text.into()).collect();
        Contestant::field(&texts, defaults).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn reads_settings_then_the_command() {
        let text = r#"nodes=50 info.folder='my dir' wine "C:\My Brains\pbrain-x.exe" a=1 """#;
        let [engine, kaya] = &field(&[text]).unwrap()[..] else { panic!() };
        assert_eq!(engine.command, ["wine", r"C:\My Brains\pbrain-x.exe", "a=1", ""]);
        assert_eq!((engine.name.as_str(), engine.nodes), ("x", Some(50)));
        assert_eq!(engine.info, [("folder".into(), "my dir".into())]);
        assert_eq!((engine.time, kaya.time), (TimeControl::BACKSTOP, TimeControl::DEFAULT));
    }

    #[test]
    fn names_are_distinct() {
        let field = field(&["./a", "name=a-2 b", "x/a", "depth=3"]).unwrap();
        assert_eq!(
            field.iter().map(|e| e.name.as_str()).collect::<Vec<_>>(),
            ["a", "a-2", "a-3", "kaya"]
        );
    }

    #[test]
    fn refuses_with_the_cause() {
        let cases = [
            ("node=5 x", "node is no setting"),
            ("nodes=many x", "nodes must be a whole number"),
            ("'x", "a quote is not closed"),
            ("info.a=1\nEND x", "control character"),
            (" ", "an --engine is empty"),
        ];
        for (text, cause) in cases {
            assert!(field(&[text]).unwrap_err().contains(cause), "{text}");
        }
    }
}
