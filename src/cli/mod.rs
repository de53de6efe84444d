//! The executables' command lines.

mod brain;

pub use brain::brain_main;
