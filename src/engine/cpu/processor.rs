//! How work is cut up for the CPU.

use fearless_simd::Level;

use super::grains::MAX_TILE_ROWS;
use super::{lookup, strip, wide};
use crate::engine::Tuning;
use crate::engine::packed::costs::Costs;
use crate::engine::packed::plan::{Pace, Processor, Strategy, Workload};
use crate::engine::packed::program::Compiled;
use crate::field::Size;
use crate::field::layout::{GHOST_WIDTH, Tiling};

/// The most words in a buffer. Offsets within one are `u32`, and sums of them must not overflow.
const BUFFER_WORDS: u32 = 1 << 28;
/// A page of an open plane is the largest tile.
pub(in crate::engine) const PAGE_SIZE: Size = Size::new(32 * strip::OWN_WORDS as u32, MAX_TILE_ROWS);

impl Processor for Level {
    fn costs(&self, _: Tuning) -> Costs {
        Costs::CPU
    }

    fn choose_strategy(&self, workload: Workload) -> Strategy {
        let Workload { program, tuning, .. } = workload;
        let (tile_words, tile_rows, fused_steps, words_in_batch) = match &program.compiled {
            Compiled::Wide(stencil) => {
                let (tile_words, tile_rows) = wide::tile_size(stencil, workload.largest_world());
                (tile_words, tile_rows, 1, (1 << 26) / (stencil.taps.len() as u64 + 8))
            }
            Compiled::Lookup(_) => (lookup::TILE_WORDS, 32, 1, 1 << 20),
            Compiled::Logic(_) => {
                // Tall tiles waste less on their margins, but every core needs a few.
                let most_rows =
                    if program.encoding.planes() <= 2 { MAX_TILE_ROWS } else { MAX_TILE_ROWS / 2 };
                // On a plane that is stored as pages, the cores take whole pages.
                let sharers = if workload.topology.is_open() { 1 } else { 2 * rayon::current_num_threads() };
                let share = workload.largest_world().height / sharers as u32;
                let fused_steps = tuning.fused_steps.unwrap_or(GHOST_WIDTH - 1);
                (strip::OWN_WORDS, share.clamp(64, most_rows).next_multiple_of(32), fused_steps, 1 << 23)
            }
        };
        let tile_words = tile_words as u32;
        let cells_in_batch = words_in_batch * 32 / u64::from(program.encoding.planes());
        Strategy {
            tiling: Tiling {
                tile_words,
                tile_rows,
                ghost_width: workload.ghost_width(),
                buffer_words: BUFFER_WORDS,
                buffer_tiles: u32::MAX,
            },
            geometry: None,
            lookup_rows: 1,
            generates_starts: false,
            pace: Pace { fused_steps, few_lengths: false, cells_in_batch },
        }
    }

    fn shares_memory(&self) -> bool {
        true
    }

    fn free_bytes(&self) -> Option<u64> {
        crate::platform::free_bytes()
    }
}
