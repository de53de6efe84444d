//! The executables' command lines.

mod book;
mod brain;
mod check;
mod interrupt;
mod league;
mod matches;
mod openings;
mod playing;
mod puzzles;
mod report;
mod sections;
mod serve;
mod settings_file;
mod study;
mod terminal;
mod terms;
mod tools;
mod tournament;
mod tournament_file;
mod weights;

pub use brain::brain_main;
pub use tools::tools_main;
pub use weights::load_weights;
