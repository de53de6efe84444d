//! The losses at one step of a training run, and their line in a checkpoint.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail};

/// Each loss is given on the training data, then on the held-out games.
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
