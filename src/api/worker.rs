//! The static site's side of the requests. It keeps no table: each comes with its request.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Job, Request, envelope};
use crate::game::{Point, Simd};
use crate::nnue::Network;
use crate::play::{Action, FULL_STRENGTH_TIME, GameSession, Presence, Wish, view};
use crate::proof::Strategy;
use crate::resources::{StopSignal, Stopwatch};
use crate::search::{Engine, Resources};
use crate::study::bench;
use crate::study::text::Text;

/// All seats at a browser's own tables have this key.
const KEY: &str = "";

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Local {
    NewSession {
        wish: Wish,
    },
    View {
        session: GameSession,
    },
    Act {
        session: GameSession,
        action: Action,
    },
    ComputerMove {
        session: GameSession,
        seed: u64,
    },
    PlayForComputer {
        session: GameSession,
        point: Point,
        version: u64,
    },
    Bench,
    #[serde(untagged)]
    Shared(Request),
}

/// Answers the requests of one page, one after another.
#[derive(Default)]
pub struct Worker {
    engine: Engine,
    proof: Option<Strategy>,
}

impl Worker {
    /// The answer to `request`, or its refusal. `emit` gets the news until then. All are JSON.
    pub fn answer(
        &mut self,
        request: &[u8],
        file: &[u8],
        (stopwatch, stop_signal): (Stopwatch, StopSignal),
        mut emit: impl FnMut(&str) + Send,
    ) -> String {
        let job = Job {
            engine: &mut self.engine,
            resources: Resources::default(),
            archive: &(),
            proof: &mut self.proof,
            file,
            stopwatch,
            stop_signal,
            emit: &mut |news: Value| emit(&json!({ "news": news }).to_string()),
        };
        let request = serde_json::from_slice::<Local>(request).map_err(Text::plain);
        envelope(request.and_then(|request| request.answer(job))).to_string()
    }
}

impl Local {
    fn answer(self, job: Job) -> Answer {
        let (finished, session) = match self {
            Self::Shared(request) => return request.answer(job),
            Self::Bench => {
                let (network, simd, mut out) = (Network::built_in(), Simd::detect(), Vec::new());
                bench::run(network, bench::DEPTH, 1, simd, &job.stopwatch, &mut out)
                    .map_err(Text::plain)?;
                return Ok(String::from_utf8_lossy(&out).into());
            }
            Self::ComputerMove { session, seed } => {
                let limits = job.limits().move_time(FULL_STRENGTH_TIME, job.stopwatch.clone());
                return Ok(json!(session.computer_move(job.engine, &limits, seed)));
            }
            Self::NewSession { wish } => (None, wish.grant(KEY)?),
            Self::View { session } => (None, session),
            Self::Act { mut session, action } => {
                (session.change(|it| it.act(KEY, &action, Presence::Here))?, session)
            }
            Self::PlayForComputer { mut session, point, version } => {
                (session.change(|it| it.play_for_computer(point, version))?, session)
            }
        };
        let view = view::of(&session, KEY, [Presence::Here; 2]);
        Ok(json!({ "session": session, "view": view, "finished": finished }))
    }
}
