//! The executables' command lines.

mod brain;
mod matches;
mod openings;
mod settings_file;
mod tools;

pub use brain::brain_main;
pub use tools::tools_main;
