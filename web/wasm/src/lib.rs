//! The engine as a WebAssembly module that imports nothing. `scripts/test-wasm` checks that it
//! searches exactly as the native brain does.

#![expect(unsafe_code, reason = "exports need unmangled names")]

use std::cell::RefCell;

use kaya::{Engine, Game, Limits, Report, Rule, Size};

thread_local! {
    static GAME: RefCell<Option<Game>> = const { RefCell::new(None) };
    static REPORT: RefCell<Option<Report>> = const { RefCell::new(None) };
}

/// Begins a game under the rule with this code in the protocol. Returns whether the size exists.
#[unsafe(no_mangle)]
pub extern "C" fn start(rule: u8, side: u8) -> bool {
    let size = Size::new(side.into(), side.into());
    GAME.set(size.ok().map(|size| Game::new(Rule::from_code(rule), size)));
    size.is_ok()
}

/// Returns whether the game took the move.
#[unsafe(no_mangle)]
pub extern "C" fn play(x: u8, y: u8) -> bool {
    let play = |game: &mut Game| game.play(game.size().point(x.into(), y.into())?).ok();
    GAME.with_borrow_mut(|game| game.as_mut().and_then(play).is_some())
}

/// Searches the game's position with a new engine. Returns the nodes, or 0 if no game goes on.
#[unsafe(no_mangle)]
pub extern "C" fn search(nodes: u32) -> u64 {
    let limits = Limits::none().nodes(nodes.into());
    let search = |game: &Game| Engine::default().search(game, &limits, |_| {}).ok();
    REPORT.set(GAME.with_borrow(|game| game.as_ref().and_then(search)));
    read(|report| report.nodes)
}

/// The column of the last search's move.
#[unsafe(no_mangle)]
pub extern "C" fn best_x() -> usize {
    read(|report| report.best().x())
}

/// Its row.
#[unsafe(no_mangle)]
pub extern "C" fn best_y() -> usize {
    read(|report| report.best().y())
}

/// Its score.
#[unsafe(no_mangle)]
pub extern "C" fn score() -> i32 {
    read(|report| report.score().value())
}

fn read<T: Default>(field: impl FnOnce(&Report) -> T) -> T {
    REPORT.with_borrow(|report| report.as_ref().map(field).unwrap_or_default())
}
