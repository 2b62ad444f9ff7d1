//! Pictures of any size, drawn in pieces and brought back to the host.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use wgpu::{Buffer, BufferUsages, TextureFormat, TextureUsages};

use super::geometry::Rectangle;
use super::renderer::Renderer;
use super::scene::Scene;
use super::shot::Shot;
use super::toolkit::Target;
use crate::error::Result;
use crate::field::{Rect, Size};
use crate::format::output::PendingFile;
use crate::format::png::write_png;
use crate::gpu::Gpu;
use crate::gpu::texture::extent;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// The most that is drawn at once. A 4K frame is one piece.
const LARGEST_PIECE: Size = Size::new(4096, 2304);

/// About how many pixels of a PNG are held on the host at a time.
const STRIP_PIXELS: u32 = 1 << 23;

/// A renderer for pictures that go to the host, with what it reuses for them.
pub(crate) struct Capturer {
    pub renderer: Renderer,
    /// What pieces are drawn on.
    texture: Option<wgpu::TextureView>,
    /// Buffers that have been read.
    spare: Arc<Mutex<Vec<Buffer>>>,
}

/// Rows of a picture that the device is drawing. Any thread may wait for them.
pub(crate) struct Capture {
    gpu: Gpu,
    size: Size,
    /// Each piece's place in these rows, its pixels, and the work that they wait for.
    pieces: Vec<(Rect, Buffer, wgpu::SubmissionIndex)>,
    spare: Arc<Mutex<Vec<Buffer>>>,
}

impl Capturer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), texture: None, spare: Arc::default() }
    }

    /// Starts drawing some rows of a picture. The field may be stepped as soon as this returns.
    pub fn capture(&mut self, scene: &Scene, shot: &Shot, rows: Range<u32>) -> Result<Capture> {
        let gpu = self.renderer.kit.gpu.clone();
        let size = Size::new(shot.camera.viewport.width, rows.len() as u32);
        // Pieces are all of one size, so that one texture serves.
        let even_share = |side: u32, most: u32| side.div_ceil(side.div_ceil(most));
        let piece = Size::new(
            even_share(size.width, LARGEST_PIECE.width),
            even_share(size.height, LARGEST_PIECE.height),
        );
        let view = match self.texture.take().filter(|view| view.texture().size() == extent(piece)) {
            Some(view) => view,
            None => gpu.texture(
                "a picture",
                piece,
                1,
                FORMAT,
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            )?,
        };
        let mut capture = Capture { gpu, size, pieces: Vec::new(), spare: self.spare.clone() };
        for y in (0..size.height).step_by(piece.height as usize) {
            for x in (0..size.width).step_by(piece.width as usize) {
                let kept = Size::new(piece.width.min(size.width - x), piece.height.min(size.height - y));
                let buffer = capture.buffer(u64::from(row_bytes(kept)) * u64::from(kept.height))?;
                let part = Rectangle::new([x.into(), (rows.start + y).into()], piece);
                self.renderer.encode(scene, shot, Target { view: &view, format: FORMAT, part })?;
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(row_bytes(kept)),
                    ..Default::default()
                };
                let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
                let kit = &mut self.renderer.kit;
                kit.encoder().copy_texture_to_buffer(
                    view.texture().as_image_copy(),
                    destination,
                    extent(kept),
                );
                capture.pieces.push((Rect::new(x, y, kept), buffer, kit.submit()));
            }
        }
        self.texture = Some(view);
        Ok(capture)
    }

    /// Writes a shot as a PNG, whole or not at all.
    pub fn save_png(&mut self, scene: &Scene, shot: &Shot, path: &Path) -> Result<()> {
        self.stream_png(scene, shot, PendingFile::create(path)?, |_| Ok(()))
    }

    /// Writes a shot of any size, compressing each strip of rows while the next is drawn. `progress` is told how
    /// many rows are done, and may stop the work.
    pub fn stream_png(
        &mut self,
        scene: &Scene,
        shot: &Shot,
        file: PendingFile,
        mut progress: impl FnMut(u32) -> Result<()>,
    ) -> Result<()> {
        let size = shot.camera.viewport;
        let strip = (STRIP_PIXELS / size.width).max(1);
        write_png(file, size, |png| {
            let mut strips =
                (0..size.height).step_by(strip as usize).map(|top| top..size.height.min(top + strip));
            let mut begin =
                || strips.next().map(|rows| Ok((rows.end, self.capture(scene, shot, rows)?))).transpose();
            let (mut drawing, mut pixels) = (begin()?, Vec::new());
            while let Some((done, capture)) = drawing {
                capture.read(&mut pixels)?;
                drawing = begin()?;
                png.write_rgba(&pixels)?;
                progress(done)?;
            }
            Ok(())
        })
    }
}

impl Capture {
    /// Waits for the device, and puts the rows in `pixels`, as opaque RGBA.
    pub fn read(self, pixels: &mut Vec<[u8; 4]>) -> Result<()> {
        let width = self.size.width as usize;
        pixels.resize(self.size.cells() as usize, [0; 4]);
        for (rect, buffer, submission) in self.pieces {
            self.gpu.with_mapped(&buffer, buffer.size(), submission, |bytes| {
                let rows = pixels.par_chunks_exact_mut(width).skip(rect.y as usize);
                let drawn = bytes.par_chunks_exact(row_bytes(rect.size) as usize);
                rows.zip(drawn).with_min_len(64).for_each(|(row, drawn)| {
                    let row = row[rect.x as usize..][..rect.size.width as usize].as_flattened_mut();
                    row.copy_from_slice(&drawn[..row.len()]);
                });
            })?;
            self.spare.lock().unwrap_or_else(PoisonError::into_inner).push(buffer);
        }
        Ok(())
    }

    /// A buffer to read through. Spare ones of other sizes are dropped on the way.
    fn buffer(&self, bytes: u64) -> Result<Buffer> {
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().position(|buffer| buffer.size() == bytes) {
            Some(index) => Ok(spare.swap_remove(index)),
            None => {
                spare.clear();
                self.gpu.buffer("a picture", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
            }
        }
    }
}

fn row_bytes(piece: Size) -> u32 {
    (piece.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
