//! Makes Kaya's weights and search parameters, from its own games alone.

mod data;
mod files;
mod selfplay;
mod train;

use clap::Parser;

#[derive(Parser)]
enum Command {
    Selfplay(selfplay::SelfPlay),
    Train(train::Train),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Selfplay(command) => command.run(),
        Command::Train(command) => command.run().map(drop),
    }
}
