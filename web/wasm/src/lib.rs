//! [`kaya::api`] as a WebAssembly module. `web/site/worker.js` is its host.

#![cfg(target_arch = "wasm32")]
#![expect(unsafe_code, reason = "exports need unmangled names, and imports a declaration")]

use std::cell::RefCell;
use std::time::Duration;

use kaya::api::Worker;
use kaya::{StopSignal, Stopwatch};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some time.
    safe fn now() -> f64;
    safe fn is_stopped() -> bool;
    /// Copies this UTF-8 out, and sends it to the page.
    safe fn emit(start: *const u8, length: usize);
}

thread_local! {
    static WORKER: RefCell<Worker> = RefCell::default();
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request and its file, which the host then writes there.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

/// Emits the request's news, and last its answer or refusal.
#[unsafe(no_mangle)]
pub extern "C" fn answer(request_length: usize) {
    let (input, start, stop_signal) = (INPUT.take(), now(), StopSignal::default());
    let signal = stop_signal.clone();
    // Every search reads its stopwatch often, which is the chance to hear of a stop.
    let stopwatch = Stopwatch::new(move || {
        if !signal.is_stopped() && is_stopped() {
            signal.stop();
        }
        Duration::from_micros((1000.0 * (now() - start)) as u64)
    });
    let (request, file) = input.split_at(request_length);
    let send = |json: &str| emit(json.as_ptr(), json.len());
    send(&WORKER.with_borrow_mut(|it| it.answer(request, file, (stopwatch, stop_signal), send)));
}
