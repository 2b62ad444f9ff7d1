//! The browser's own video encoders.

use std::io;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use super::settle;

#[wasm_bindgen]
extern "C" {
    /// `web/src/worker/video.ts` has this class.
    pub type VideoWriter;
    #[wasm_bindgen(js_namespace = platform, js_name = startVideo)]
    fn start_video(container: &str, width: u32, height: u32, frames_per_second: f64) -> Promise;
    #[wasm_bindgen(method, js_name = add)]
    fn begin_adding(this: &VideoWriter, rgba: &[u8]) -> Promise;
    #[wasm_bindgen(method, js_name = finish)]
    fn begin_finishing(this: &VideoWriter) -> Promise;
    /// Frees the encoder, unless the video is finished.
    #[wasm_bindgen(method)]
    pub fn cancel(this: &VideoWriter);
}

impl VideoWriter {
    /// `container` is `mp4` or `webm`. It fails if the browser has no encoder for such a video.
    pub fn start(container: &str, [width, height]: [u32; 2], frames_per_second: f64) -> io::Result<Self> {
        settle(&start_video(container, width, height, frames_per_second)).map(JsValue::unchecked_into)
    }

    pub fn add(&self, rgba: &[u8]) -> io::Result<()> {
        settle(&self.begin_adding(rgba)).map(drop)
    }

    /// Gives the file's bytes.
    pub fn finish(&self) -> io::Result<Vec<u8>> {
        Ok(Uint8Array::new(&settle(&self.begin_finishing())?).to_vec())
    }
}
