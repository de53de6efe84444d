//! Makes Kaya's weights and search parameters, from its own games alone.

mod data;
mod selfplay;

use clap::Parser;

#[derive(Parser)]
enum Command {
    Selfplay(selfplay::SelfPlay),
}

fn main() -> anyhow::Result<()> {
    let Command::Selfplay(command) = Command::parse();
    command.run()
}
