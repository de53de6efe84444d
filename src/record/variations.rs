//! A tree of moves with comments, marks and labels, as RenLib and SGF hold it.

use std::collections::BTreeMap;

use super::error::Cause;
use crate::game::Point;

/// What is written at a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Notes {
    /// Its first line is RenLib's title, and may be empty.
    pub comment: String,
    /// Texts on the board.
    pub labels: BTreeMap<Point, String>,
    /// Whether the move is marked, to be found again.
    pub is_marked: bool,
    /// Whether RenLib opens the library here.
    pub is_start: bool,
}

impl Notes {
    pub const NONE: &Self = &Self {
        comment: String::new(),
        labels: BTreeMap::new(),
        is_marked: false,
        is_start: false,
    };

    /// Adds `other`'s notes. A point keeps its first label.
    pub fn merge(&mut self, other: &Self) {
        add_comment(&mut self.comment, &other.comment);
        for (&point, label) in &other.labels {
            self.labels.entry(point).or_insert_with(|| label.clone());
        }
        self.is_marked |= other.is_marked;
        self.is_start |= other.is_start;
    }
}

/// Joins two comments on one position, without repeating one that the other holds as whole lines.
pub fn add_comment(comment: &mut String, more: &str) {
    /// Searching a longer comment at every addition would take quadratic time.
    const LONGEST_SEARCHED: usize = 1 << 14;
    let holds = |whole: &str, part: &str| {
        let lines = |text: &str| format!("\n{}\n", text.trim());
        part.trim().is_empty()
            || whole == part
            || (whole.len() < LONGEST_SEARCHED && lines(whole).contains(&lines(part)))
    };
    if holds(comment, more) {
        return;
    }
    if comment.len() <= more.len() && holds(more, comment) {
        comment.clear();
    } else {
        comment.push('\n');
    }
    comment.push_str(more);
}

/// A position of a tree that is being written.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The moves that lead to it. The root has none.
    pub ply: usize,
    /// The last of them. `None` is a pass, or the root.
    pub point: Option<Point>,
    /// Whether an alternative to that move is still to come.
    pub has_next: bool,
    /// The moves from here, in the order in which they will be written.
    pub children: &'a [Option<Point>],
    pub notes: &'a Notes,
}

/// Writes a tree node by node, each before its children, and remembers only the path to the last.
pub trait TreeWriter {
    /// Appends `node` to `out`, which the caller may empty at any time.
    fn write(&mut self, node: Node, out: &mut Vec<u8>) -> Result<(), Cause>;

    /// Appends what follows the last node.
    fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), Cause>;
}

/// Names a node of [`Variations`].
pub(super) type Id = u32;

#[derive(Clone, Copy, Default)]
struct Links {
    point: Option<Point>,
    /// The root is nobody's child or sibling, so it stands for none.
    first_child: Id,
    next_sibling: Id,
}

/// A tree in memory, in which lines that begin alike are merged.
pub(super) struct Variations {
    nodes: Vec<Links>,
    notes: BTreeMap<Id, Notes>,
}

impl Variations {
    pub const ROOT: Id = 0;

    pub fn new() -> Self {
        Self { nodes: vec![Links::default()], notes: BTreeMap::new() }
    }

    /// The node that `point` leads to from `parent`. A new one comes after its siblings.
    pub fn child(&mut self, parent: Id, point: Option<Point>) -> Id {
        let mut last = None;
        for child in self.children(parent) {
            if self.nodes[child as usize].point == point {
                return child;
            }
            last = Some(child);
        }
        let new = self.nodes.len() as Id;
        match last {
            Some(last) => self.nodes[last as usize].next_sibling = new,
            None => self.nodes[parent as usize].first_child = new,
        }
        self.nodes.push(Links { point, ..Links::default() });
        new
    }

    fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        let some = |id| Some(id).filter(|&id| id != Self::ROOT);
        let first = some(self.nodes[parent as usize].first_child);
        std::iter::successors(first, move |&id| some(self.nodes[id as usize].next_sibling))
    }

    pub fn annotate(&mut self, node: Id, notes: &Notes) {
        if notes != Notes::NONE {
            self.notes.entry(node).or_default().merge(notes);
        }
    }

    /// Visits every node before its children.
    pub fn walk<E>(&self, mut visit: impl FnMut(Node) -> Result<(), E>) -> Result<(), E> {
        let (mut waiting, mut children) = (vec![(Self::ROOT, 0)], Vec::new());
        while let Some((id, ply)) = waiting.pop() {
            let Links { point, first_child, next_sibling } = self.nodes[id as usize];
            children.clear();
            children.extend(self.children(id).map(|child| self.nodes[child as usize].point));
            let notes = self.notes.get(&id).unwrap_or(Notes::NONE);
            let has_next = next_sibling != Self::ROOT;
            visit(Node { ply, point, has_next, children: &children, notes })?;
            let next = [(next_sibling, ply), (first_child, ply + 1)];
            waiting.extend(next.into_iter().filter(|&(id, _)| id != Self::ROOT));
        }
        Ok(())
    }

    pub fn write(&self, mut writer: impl TreeWriter) -> Result<Vec<u8>, Cause> {
        let mut out = Vec::new();
        self.walk(|node| writer.write(node, &mut out))?;
        writer.finish(&mut out)?;
        Ok(out)
    }
}
