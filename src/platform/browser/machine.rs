//! What a benchmark says of the computer.

use wasm_bindgen::prelude::*;
/// With one thread, the time on all cores is that on the wall's clock.
pub use web_time::Instant as ProcessTime;

#[wasm_bindgen(js_namespace = platform)]
extern "C" {
    #[wasm_bindgen(js_name = browserName)]
    pub fn system_name() -> String;
}

pub fn processor_name() -> String {
    "WebAssembly".into()
}
