//! What a match is: everything that decides its games, and their schedule.

use serde::{Deserialize, Serialize};

use super::contestant::Contestant;
use super::statistics::Sprt;
use crate::game::{Rule, Size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub engines: Vec<Contestant>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    #[serde(with = "as_text")]
    pub rule: Rule,
    #[serde(with = "as_text")]
    pub size: Size,
    /// The games for each two engines that meet: an even number.
    pub games: u64,
    pub draw_after: Option<usize>,
    pub tolerance_ms: u64,
    /// Whether each game gets new processes.
    pub fresh: bool,
    /// Whether the engines lay the opening themselves.
    #[serde(default)]
    pub swap2: bool,
    pub sprt: Option<Sprt>,
    /// The seed of the openings, if they were generated.
    pub seed: Option<u64>,
    /// In pos notation.
    pub openings: Vec<String>,
}

/// One game of the schedule. Games 1 and 2 are a pair, with the colours exchanged; so are 3 and 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    pub number: u64,
    /// The places in [`Plan::engines`] of Black and White; under swap2, of the opener and the
    /// other.
    pub engines: [usize; 2],
    /// The round, from 0. All of a round's games have the same opening.
    pub round: u64,
}

impl Fixture {
    /// The number of its pair, from 0.
    pub fn pair(&self) -> u64 {
        (self.number - 1) / 2
    }
}

impl Plan {
    /// Each two engines that meet.
    fn meetings(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        let count = self.engines.len();
        let hosts = if self.gauntlet { 1 } else { count };
        (0..hosts).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
    }

    /// The game with `number`, if the schedule has one. Each round plays one opening in every
    /// meeting, so that a match stopped early is still fair to all.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let (index, meetings) = (number.checked_sub(1)?, self.meetings().count() as u64);
        let round = (index / 2).checked_div(meetings).filter(|&round| round < self.games / 2)?;
        let mut engines = self.meetings().nth((index / 2 % meetings) as usize)?;
        // As in c-gomoku-cli, the first engine is the side to move in a pair's first game.
        let stones = self.opening(round).matches(char::is_alphabetic).count();
        engines.rotate_left(((index % 2) as usize + stones) % 2);
        Some(Fixture { number, engines, round })
    }

    pub fn schedule(&self) -> impl Iterator<Item = Fixture> {
        (1..).map_while(|number| self.fixture(number))
    }

    /// The same match with only `games` for each two engines. Its schedule is a prefix of this
    /// one's.
    pub fn shortened(&self, games: u64) -> Self {
        let mut plan = Self { games: games.min(self.games), ..self.clone() };
        plan.openings.truncate((plan.games / 2) as usize);
        plan
    }

    /// The openings are used in order, and again from the first if there are too few.
    pub fn opening(&self, round: u64) -> &str {
        let place = round.checked_rem(self.openings.len() as u64);
        place.map_or("", |place| &self.openings[place as usize])
    }
}

/// Serialises a value through `Display` and `FromStr`.
pub mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(
        value: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'a, T: FromStr<Err: Display>, D: Deserializer<'a>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
