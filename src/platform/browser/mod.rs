//! A browser. The module runs in a web worker, whose script supplies the global object `platform`: see `web/src/worker/platform.ts`.

#[cfg(feature = "gpu")]
pub mod device;
pub mod fs;
#[cfg(feature = "cli")]
pub mod machine;
pub mod memory;
pub mod output;
pub mod threads;
pub mod video;

use std::io;

use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};

/// Waits for a promise, while the other threads and the browser have their turn.
fn settle(promise: &Promise) -> io::Result<JsValue> {
    #[expect(deprecated, reason = "js-sys marks it so only because it is new")]
    js_sys::futures::jspi_block_on_promise(promise).map_err(thrown)
}

fn thrown(exception: JsValue) -> io::Error {
    io::Error::other(String::from(exception.unchecked_into::<js_sys::Error>().message()))
}
