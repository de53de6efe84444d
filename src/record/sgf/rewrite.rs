//! SGF to SGF, which keeps the nodes and properties that a record has no room for.

use super::parser::{Node, Parser, Property};
use super::rows;
use super::write::{size_value, write_nodes};
use crate::game::Rule;
use crate::record::draft::Overrides;
use crate::record::error::Result;
use crate::record::rule_names::rule_named;

/// One game's text, and the changes that were asked for.
#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    overrides: Overrides,
    last_move: Option<usize>,
}

impl Source {
    pub fn new(text: &str, overrides: Overrides) -> Self {
        Self { text: text.into(), overrides, last_move: None }
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.overrides.rule = Some(rule);
    }

    pub fn truncate(&mut self, moves: usize) {
        self.last_move = Some(moves);
    }

    /// The game in UTF-8, with the semicolons that it may have lacked.
    pub fn rewrite(&self) -> Result<String> {
        let mut nodes = Vec::new();
        Parser::new(&self.text).game(|node| {
            nodes.push(node);
            Ok(())
        })?;
        if nodes.is_empty() {
            nodes.push(Node::default());
        }
        if let Some(moves) = self.last_move {
            truncate(&mut nodes, moves);
        }
        set(&mut nodes, "CA", "UTF-8");
        let Overrides { rule, size, rows, .. } = self.overrides;
        // An opening rule says more than its game's rule does.
        let named = nodes[0].text("RU").and_then(|name| rule_named(&name));
        if let Some(rule) = rule.filter(|&rule| named != Some(rule)) {
            set(&mut nodes, "RU", rule.name());
        }
        if let Some(size) = size {
            set(&mut nodes, "SZ", &size_value(size));
        }
        if let Some(rows) = rows.filter(|&rows| rows != rows::of_root(&nodes[0])) {
            set(&mut nodes, rows::PROPERTY, rows::value(rows));
        }
        let depths: Vec<_> = nodes.iter().map(|node| node.depth).collect();
        Ok(write_nodes(&depths, nodes.iter()))
    }
}

/// Gives the property `name` a value wherever it stands, or else in the root.
fn set<'a>(nodes: &mut [Node<'a>], name: &'a str, value: &str) {
    let all = nodes.iter_mut().flat_map(|node| &mut node.properties);
    let old: Vec<_> = all.filter(|property| property.name == name).collect();
    if old.is_empty() {
        let root = &mut nodes[0].properties;
        let place = root.iter().position(Property::is_move).unwrap_or(root.len());
        return root.insert(place, Property::new(name, [value]));
    }
    old.into_iter().for_each(|property| *property = Property::new(name, [value]));
}

/// Removes the result, and all that follows the main line's first `moves` moves. The variations
/// that branch off earlier stay.
fn truncate(nodes: &mut Vec<Node>, moves: usize) {
    let next = |(index, node): (usize, &Node)| {
        Some((index, node.get_move().filter(|_| node.ply == moves)?.name.to_string()))
    };
    let Some((mut start, mover)) = nodes.iter().enumerate().find_map(next) else { return };
    let end = start + nodes[start..].iter().take_while(|node| node.ply >= moves).count();
    // The first move may share its node with the game's facts or its set-up stones.
    if start == 0 || nodes[start].properties.iter().any(Property::is_set_up) {
        nodes[start].properties.retain(|property| !property.is_move());
        start += 1;
    }
    nodes.drain(start..end);
    nodes.iter_mut().for_each(|node| node.properties.retain(|property| property.name != "RE"));
    let has_stones = nodes.iter().flat_map(|node| &node.properties).any(Property::is_set_up);
    if moves == 0 && (has_stones || mover == "W") {
        set(nodes, "PL", &mover);
    }
}
