//! A game as a file holds it: a record, with any variations and notes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::draft::{Checked, Draft, Overrides};
use super::error::Error;
use super::model::Record;
use super::sgf;
use super::variations::{Id, Notes, Variations};
use crate::game::{Point, Rule, Symmetry, Tree};

/// A game that was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The game, with its main line as its moves.
    pub record: Record,
    /// Why the last move was left out: it is on a stone, or off the board. A game of renju.net or
    /// RenjuBase ends before any such move.
    pub cut_short: Option<Error>,
    /// What is odd about a file that was read all the same.
    pub warning: Option<Error>,
    /// Kept only where there are variations, since a file can have 200,000 games.
    tree: Option<Tree>,
    /// Those on the position after each of the tree's steps, from 1, and at 0 those on the first.
    notes: BTreeMap<usize, Notes>,
    diagrams: usize,
    is_size_stated: bool,
    /// How far the main line is kept, if it was truncated.
    last_move: Option<usize>,
    source: Option<Box<sgf::Source>>,
}

impl Reading {
    pub(super) fn new(mut draft: Draft, text: &str, overrides: Overrides) -> Result<Self, Error> {
        let source = draft.sgf.clone().map(|span| sgf::Source::new(&text[span], overrides).into());
        let (has_variations, diagrams) = (draft.has_variations, draft.diagrams);
        let (warning, is_size_stated) = (draft.warning.take(), draft.size.is_some());
        let Checked { record, tree, notes, cut_short } = draft.check(overrides)?;
        let tree = has_variations.then_some(tree);
        Ok(Self {
            cut_short,
            warning,
            tree,
            notes,
            diagrams,
            is_size_stated,
            source,
            ..record.into()
        })
    }

    /// A game from its [nodes](Self::nodes), which take the place of the record's moves. It is
    /// `None` if they make no tree on the record's board.
    #[cfg(feature = "web")]
    pub(crate) fn from_nodes(
        record: Record,
        nodes: impl IntoIterator<Item = (usize, Option<Point>, Notes)>,
    ) -> Option<Self> {
        let (mut reading, mut tree) =
            (Self::from(Record { moves: Vec::new(), ..record }), Tree::default());
        let (size, mut last) = (reading.record.size, None);
        for (index, (ply, point, notes)) in nodes.into_iter().enumerate() {
            let follows = last.replace(ply).map_or(ply == 0, |last| (1..=last + 1).contains(&ply));
            let mut points = point.iter().chain(notes.labels.keys());
            (follows && points.all(|&point| size.contains(point))).then_some(())?;
            if ply > 0 {
                tree.push(ply - 1, point);
                reading.record.moves.extend((ply == index).then(|| point.into()));
            }
            reading.notes.extend((&notes != Notes::NONE).then_some((index, notes)));
        }
        Some(Self { tree: Some(tree), ..reading })
    }

    /// Whether the file says how large its board is.
    pub fn is_size_stated(&self) -> bool {
        self.is_size_stated
    }

    /// Whether the file has more than the main line.
    pub fn has_variations(&self) -> bool {
        self.tree.is_some()
    }

    /// How many of an SGF file's variations set up stones or break the order of turns. No other
    /// format can hold them.
    pub fn diagrams(&self) -> usize {
        self.diagrams
    }

    /// The first position and then the one after each move, each before those that follow from it:
    /// how many moves lead there, the last of them, and the notes.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (usize, Option<Point>, Cow<'_, Notes>)> {
        let (moves, steps) = (&self.record.moves, self.tree.as_ref().map(Tree::steps));
        let count = steps.map_or(moves.len(), <[_]>::len);
        let step = move |index: usize| match steps {
            Some(steps) => (steps[index].ply, steps[index].point),
            None => (index, moves[index].point),
        };
        let kept = self.last_move.unwrap_or(count);
        let resumed = (kept..count).find(|&index| step(index).0 < kept).unwrap_or(count);
        let after_moves = (0..kept).chain(resumed..count).map(move |index| {
            let ((ply, point), notes) = (step(index), self.notes.get(&(index + 1)));
            let comment = || moves.get(index).map(|main| main.comment.clone()).unwrap_or_default();
            let plain = || Cow::Owned(Notes { comment: comment(), ..Notes::default() });
            (ply + 1, point, notes.map_or_else(plain, Cow::Borrowed))
        });
        [(0, None, Cow::Borrowed(self.notes.get(&0).unwrap_or(Notes::NONE)))]
            .into_iter()
            .chain(after_moves)
    }

    /// Merges the game's `image` into `tree`, and returns the node at the end of its main line.
    pub(super) fn add_to(&self, tree: &mut Variations, image: Symmetry) -> Id {
        let image = |point| image.apply(point, self.record.size);
        let mut path = vec![Variations::ROOT];
        for (ply, point, notes) in self.nodes() {
            if ply > 0 {
                path.truncate(ply);
                path.push(tree.child(path[ply - 1], point.map(image)));
            }
            let labels = notes.labels.iter().map(|(&at, text)| (image(at), text.clone())).collect();
            tree.annotate(path[ply], &Notes { labels, comment: notes.comment.clone(), ..*notes });
        }
        let main_line = self.record.moves.iter().map(|step| step.point.map(image));
        main_line.fold(Variations::ROOT, |node, point| tree.child(node, point))
    }

    /// The main line and the variations, less those that set up stones or break the order of turns.
    #[cfg(feature = "tools")]
    pub(crate) fn tree(&self) -> Tree {
        self.tree.clone().unwrap_or_else(|| self.record.main_line())
    }

    /// Keeps the first `moves` moves. If any others go, so does the result.
    pub fn truncate(&mut self, moves: usize) {
        if moves < self.record.moves.len() {
            self.record.moves.truncate(moves);
            (self.record.result, self.last_move) = (None, Some(moves));
            self.source.iter_mut().for_each(|source| source.truncate(moves));
        }
    }

    /// Names the game's rule, in the record and in its SGF.
    pub fn set_rule(&mut self, rule: Rule) {
        (self.record.rule, self.record.unknown_rule) = (Some(rule), None);
        self.source.iter_mut().for_each(|source| source.set_rule(rule));
    }

    /// Whether the game was read from SGF.
    pub fn is_sgf(&self) -> bool {
        self.source.is_some()
    }

    /// The game as SGF.
    ///
    /// One that [was read from SGF](Reading::is_sgf) keeps every node and property, and changes
    /// only by the [`Overrides`], [`Reading::set_rule`] and [`Reading::truncate`]. To write a
    /// record that you have edited, use [`sgf::write`].
    pub fn to_sgf(&self) -> Result<String, Error> {
        match &self.source {
            Some(source) => source.rewrite(),
            None if self.tree.is_none() && self.notes.is_empty() => Ok(sgf::write(&self.record)),
            None => {
                let mut tree = Variations::new();
                self.add_to(&mut tree, Symmetry::IDENTITY);
                // A library's comment on the game is that of its first position.
                let record = Record { comment: String::new(), ..self.record.clone() };
                Ok(String::from_utf8_lossy(&tree.write(sgf::Writer::new(&record))?).into())
            }
        }
    }
}

impl From<Record> for Reading {
    fn from(record: Record) -> Self {
        let (cut_short, warning, tree, notes, diagrams, last_move, source) = Default::default();
        let is_size_stated = true;
        Self {
            record,
            cut_short,
            warning,
            tree,
            notes,
            diagrams,
            is_size_stated,
            last_move,
            source,
        }
    }
}
