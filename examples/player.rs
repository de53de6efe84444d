//! Kaya plays itself at renju: `cargo run --release --example player`.

use kaya::{Engine, Game, Limits, Rule, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut game, mut engine) = (Game::new(Rule::Renju, Size::FIFTEEN), Engine::default());
    while let Ok(report) = engine.search(&game, &Limits::none().nodes(50_000), |_| {}) {
        println!("{} {} ({})", game.side(), report.best(), report.score());
        game.play(report.best())?;
    }
    println!("{:?}", game.outcome());
    Ok(())
}
