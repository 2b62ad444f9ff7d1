//! What the engines are measured against: the pulse rule written plainly, and a plain copy of memory.
//! Each gives cells per second.

use std::hint::black_box;

use super::timing::{Contender, seconds};
use crate::error::{Error, Result};
use crate::field::{Patch, Size};
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};

/// Steps in one timed run of a plain kernel. It is even, so the result ends where the start began.
pub(super) const STEPS: u64 = 2;
const GROUP: u32 = 64;
const DARK: u8 = 128;
const LIT: u8 = 192;

fn one_cell_source(size: Size) -> Shader {
    Shader::new("one cell")
        .constants([("GROUP", GROUP), ("WIDTH", size.width), ("HEIGHT", size.height)])
        .include(wgsl!("bench/one_cell.wgsl"))
}

/// Whether the one-cell shader can run a field of this size in one dispatch.
pub(super) fn one_cell_fits(gpu: &Gpu, size: Size) -> bool {
    size.cells() <= gpu.binding_words().into()
        && size.height <= gpu.device.limits().max_compute_workgroups_per_dimension
}

/// `expected` is `start` after [`STEPS`] steps.
pub(super) fn one_cell_shader(gpu: &Gpu, start: &Patch, expected: &Patch) -> Result<Contender<'static>> {
    let size = start.size();
    let kernel = gpu.kernel(&one_cell_source(size))?;
    let cells: Vec<u32> = start.states().iter().map(|&state| state.into()).collect();
    let sides = [gpu.storage_with("cells", &cells)?, gpu.storage("cells", size.cells())?];
    let (result, gpu_itself) = (sides[0].clone(), gpu.clone());
    let run = move |steps: u64| {
        let gpu = &gpu_itself;
        let mut encoder = gpu.encoder();
        for step in 0..steps as usize {
            kernel.run(
                gpu,
                &mut encoder,
                &[("old_cells", &sides[step % 2]), ("new_cells", &sides[1 - step % 2])],
                [size.width.div_ceil(GROUP), size.height],
            );
        }
        gpu.wait_for(Some(gpu.submit(encoder)))
    };
    run(STEPS)?;
    let result = gpu.read(gpu.encoder(), &[(&result, 0..cells.len() as u32)])?;
    check("one-cell shader", result.iter().map(|&cell| cell as u8), expected)?;
    // A real GPU would spend two steps mostly on the submission.
    let steps = if gpu.is_software() { STEPS } else { 100 * STEPS };
    Ok(Contender::new((size.cells() * steps) as f64, move || seconds(|| run(steps))))
}

/// `expected` is `start` after [`STEPS`] steps.
pub(super) fn scalar_loop(start: &Patch, expected: &Patch) -> Result<Contender<'static>> {
    let width = start.size().width as usize;
    let (mut cells, mut spare) = (start.states().to_vec(), start.states().to_vec());
    let mut run = move |cells: &mut Vec<u8>| {
        for _ in 0..STEPS {
            scalar_step(cells, &mut spare, width);
            std::mem::swap(cells, &mut spare);
        }
        Ok(())
    };
    run(&mut cells)?;
    check("scalar loop", cells.iter().copied(), expected)?;
    Ok(Contender::new((start.size().cells() * STEPS) as f64, move || seconds(|| run(&mut cells))))
}

/// The same logic as the one-cell shader, on one core, with one byte per cell.
fn scalar_step(old: &[u8], new: &mut [u8], width: usize) {
    let height = old.len() / width;
    let before = |at: usize, side: usize| if at == 0 { side - 1 } else { at - 1 };
    let after = |at: usize, side: usize| if at + 1 == side { 0 } else { at + 1 };
    for (y, row) in new.chunks_mut(width).enumerate() {
        let [above, here, below] =
            [before(y, height), y, after(y, height)].map(|y| &old[y * width..][..width]);
        for (x, next) in row.iter_mut().enumerate() {
            let (west, east, cell) = (before(x, width), after(x, width), here[x]);
            let ring = [
                above[x],
                above[east],
                here[east],
                below[east],
                below[x],
                below[west],
                here[west],
                above[west],
            ];
            let (mut lit, mut alike) = (0, 0);
            for neighbour in ring {
                lit += u8::from(neighbour == LIT);
                alike += u8::from(neighbour == cell);
            }
            *next = match cell {
                DARK.. if alike == 8 => 0,
                DARK.. => cell ^ (DARK ^ LIT),
                _ if cell + 16 * lit >= 128 => LIT,
                _ => cell + 16 * lit,
            };
        }
    }
}

fn check(baseline: &str, states: impl Iterator<Item = u8>, expected: &Patch) -> Result<()> {
    if states.eq(expected.states().iter().copied()) {
        return Ok(());
    }
    Err(Error::run(format!("the {baseline} disagrees with the engine, so its rate means nothing")))
}

/// Copies `bytes` that hold `cells` from buffer to buffer, on the device or else on one core of the host.
pub(super) fn copy(gpu: Option<&Gpu>, bytes: u64, cells: u64) -> Result<Contender<'_>> {
    const COPIES: u64 = 8;
    let words = (bytes / 4).min(gpu.map_or(u32::MAX, Gpu::binding_words).into());
    let cells_copied = (COPIES * words * 4) as f64 * cells as f64 / bytes as f64;
    let mut copy: Box<dyn FnMut() -> Result<()>> = if let Some(gpu) = gpu {
        let sides = [gpu.storage("copy", words)?, gpu.storage("copy", words)?];
        Box::new(move || {
            let mut encoder = gpu.encoder();
            for copy in 0..COPIES as usize {
                encoder.copy_buffer_to_buffer(&sides[copy % 2], 0, &sides[1 - copy % 2], 0, words * 4);
            }
            gpu.wait_for(Some(gpu.submit(encoder)))
        })
    } else {
        let (mut one, mut other) = (vec![1u32; words as usize], vec![2u32; words as usize]);
        Box::new(move || {
            for _ in 0..COPIES {
                black_box(&mut other).copy_from_slice(&one);
                std::mem::swap(&mut one, &mut other);
            }
            Ok(())
        })
    };
    copy()?;
    Ok(Contender::new(cells_copied, move || seconds(&mut copy)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_one_cell_shader_is_portable() {
        super::one_cell_source(super::Size::new(9, 9)).assert_portable();
    }
}
