//! PlayOK's text: tags, then numbered moves in two columns, with the choices of swap2 among them.

use anyhow::{Result, anyhow};

use super::Finish;
use super::draft::{Draft, Drafts, excerpt};
use super::pos::{self, Token};
use crate::game::{Color, Rule};

/// These take a turn without a stone: a choice of colour, or the turn that it skips.
const CHOICES: [&str; 3] = ["black", "white", "--"];
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

/// Whether this is PlayOK's move text, pasted without its tags.
pub(super) fn has_tokens(text: &str) -> bool {
    let words = pos::lines(text).flat_map(|(_, line)| line.split_whitespace());
    let is_numbered = words.clone().next().is_some_and(|word| word.starts_with("1."));
    words.into_iter().any(|word| (is_numbered && is_choice(word)) || RESULTS.contains(&word))
}

fn is_choice(word: &str) -> bool {
    CHOICES.iter().any(|choice| word.eq_ignore_ascii_case(choice))
}

pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    let (mut drafts, mut sheet) = (Drafts::default(), None::<Sheet>);
    for (line, text) in (1..).zip(text.lines().map(str::trim)) {
        if text.starts_with('[') {
            if let Some(unfinished) = sheet.take_if(|sheet| sheet.turns > 0) {
                drafts.add(unfinished.close("*"))?;
            }
            let tag = sheet.get_or_insert_with(Sheet::new).tag(text);
            tag.map_err(|cause| anyhow!("line {line}, {}: {cause}", excerpt(text)))?;
            continue;
        }
        for word in text.split_whitespace() {
            let mut current = sheet.take().unwrap_or_else(Sheet::new);
            if RESULTS.contains(&word) {
                drafts.add(current.close(word))?;
            } else {
                current.take(word, line)?;
                sheet = Some(current);
            }
        }
    }
    sheet.into_iter().try_for_each(|last| drafts.add(last.close("*")))?;
    Ok(drafts.games)
}

/// One game. Its tags and its result speak of the two columns, whatever colours they end up with.
struct Sheet {
    draft: Draft,
    turns: usize,
}

impl Sheet {
    fn new() -> Self {
        Self { draft: Draft::new(), turns: 0 }
    }

    fn tag(&mut self, text: &str) -> Result<(), String> {
        let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix("\"]"));
        let (name, value) =
            inner.and_then(|text| text.split_once('"')).ok_or("expected a tag [Name \"value\"]")?;
        match name.trim() {
            "Black" => self.draft.game.names[0] = value.into(),
            "White" => self.draft.game.names[1] = value.into(),
            "Date" => self.draft.game.date = value.replace('.', "-"),
            // On PlayOK six in a row does not win.
            "GameType" => {
                self.draft.size = value.split(',').nth(1).map(str::parse).transpose()?;
                self.draft.game.rule = Some(Rule::Standard);
            }
            _ => {}
        }
        Ok(())
    }

    fn take(&mut self, word: &str, line: usize) -> Result<()> {
        if is_choice(word) {
            self.turns += 1;
            return Ok(());
        }
        for token in pos::tokens(word, line)? {
            if let Token::Point(stone) = token {
                self.turns += 1;
                self.draft.play(stone)?;
            }
        }
        Ok(())
    }

    fn close(mut self, result: &str) -> Draft {
        let first_column = Color::after(self.turns - self.draft.moves.len());
        self.draft.game.names.rotate_left(first_column as usize);
        let winner = match result {
            "1-0" => Some(first_column),
            "0-1" => Some(!first_column),
            _ => None,
        };
        self.draft.game.result = (result != "*").then_some(Finish { winner, forfeit: None });
        self.draft
    }
}
