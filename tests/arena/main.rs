//! Runs the real `kaya` with mock engines. This executable is also the mock.

mod faults;
mod folders;
mod formats;
mod mock;
mod piskvork;
mod resuming;
mod stage;
mod swap2;

use libtest_mimic::{Arguments, Trial};
use stage::Stage;

type Test = (&'static str, fn(&Stage));

/// Lists test functions under their own names.
macro_rules! tests {
    ($($(#[$condition:meta])? $test:ident),* $(,)?) => {
        pub const TESTS: &[crate::Test] = &[$($(#[$condition])? (stringify!($test), $test)),*];
    };
}
use tests;

fn main() {
    mock::take_over_if_asked();
    let trial = |&(name, test): &Test| {
        Trial::test(name, move || {
            test(&Stage::new(name));
            Ok(())
        })
    };
    let tests = [
        faults::TESTS,
        folders::TESTS,
        formats::TESTS,
        piskvork::TESTS,
        resuming::TESTS,
        swap2::TESTS,
    ]
    .concat();
    libtest_mimic::run(&Arguments::from_args(), tests.iter().map(trial).collect()).exit();
}
