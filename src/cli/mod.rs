//! The executables' command lines.

mod brain;
mod interrupt;
mod league;
mod matches;
mod openings;
mod puzzles;
mod serve;
mod settings_file;
mod study;
mod terminal;
mod tools;

pub use brain::brain_main;
pub use tools::tools_main;
