//! The losses over a training run, as text and as an SVG plot.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail};

/// The losses at one step, each on the training data and on the held-out games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub step: u64,
    pub value: [f64; 2],
    pub policy: [f64; 2],
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, value: [a, b], policy: [c, d] } = self;
        write!(f, "{step} {a} {b} {c} {d}")
    }
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let [step, a, b, c, d] = line.split(' ').collect::<Vec<_>>()[..] else {
            bail!("expected a step and four losses, found {line:?}");
        };
        Ok(Self {
            step: step.parse()?,
            value: [a.parse()?, b.parse()?],
            policy: [c.parse()?, d.parse()?],
        })
    }
}

pub fn svg(readings: &[Reading]) -> String {
    let value = panel("Value: mean squared error", 0, readings, |reading| reading.value);
    let policy = panel("Policy: cross-entropy", 420, readings, |reading| reading.policy);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 840 320' font-family='sans-serif' \
         font-size='12'><rect width='840' height='320' fill='white'/>\n{value}{policy}</svg>\n"
    )
}

fn panel(title: &str, left: u32, readings: &[Reading], losses: fn(&Reading) -> [f64; 2]) -> String {
    let low = readings.iter().flat_map(losses).fold(f64::MAX, f64::min);
    let high = readings.iter().flat_map(losses).fold(low + 1e-9, f64::max);
    let last = readings.last().map_or(1, |reading| reading.step);
    let curve = |set: usize, name: &str, color: &str| {
        let vertex = |reading: &Reading| {
            let x = 60.0 + 340.0 * reading.step as f64 / last as f64;
            format!("{x:.1},{:.1} ", 280.0 - 240.0 * (losses(reading)[set] - low) / (high - low))
        };
        let (points, y): (String, _) = (readings.iter().map(vertex).collect(), 58 + 16 * set);
        format!(
            "<polyline points='{points}' fill='none' stroke='{color}' stroke-width='2'/>\
             <text x='330' y='{y}' fill='{color}'>{name}</text>\n"
        )
    };
    format!(
        "<g transform='translate({left})'><text x='60' y='28'>{title}</text>\
         <rect x='60' y='40' width='340' height='240' fill='none' stroke='gray'/>\
         <g text-anchor='end'><text x='55' y='45'>{high:.4}</text><text x='55' y='283'>{low:.4}</text>\
         <text x='400' y='298'>step {last}</text></g>\n{}{}</g>\n",
        curve(0, "training", "steelblue"),
        curve(1, "validation", "darkorange"),
    )
}
