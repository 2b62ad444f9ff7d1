//! Sheets of block averages, brought up to date when a picture needs them, for the tiles that have changed.
//!
//! From a *base* level up, sheets hold whole worlds, and each is made from the one before. The base is chosen to
//! keep them small beside the field. A finer sheet is made from the field, and holds only what is in sight, so
//! its size follows the picture's.
//!
//! Each of the engine's two sides has sheets of its own. A settled field still repeats only every two steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::FieldView;
use super::sheet::{self, Windows};
use super::toolkit::{LANES, Toolkit};
use crate::colour::shades::{Shades, shade_by_code};
use crate::error::{Fault, Result};
use crate::field::Size;
use crate::field::layout::Layout;
use crate::gpu::shader::{Shader, wgsl};

/// The most bits that index a table of means.
const TABLE_BITS: u32 = 16;
const TABLE_WIDTH: u32 = 256;

/// What a sheet's texels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    /// The shade of one cell.
    Shades,
    /// The mean light of a block of this level.
    Light(u32),
}

impl Content {
    pub fn level(self) -> u32 {
        match self {
            Self::Shades => 0,
            Self::Light(level) => level,
        }
    }
}

/// A sheet on the device. It is cheap to clone.
#[derive(Clone)]
pub(super) struct Sheet {
    pub texture: wgpu::TextureView,
    pub windows: Arc<Windows>,
    window_buffer: wgpu::Buffer,
    /// The field's clock when it was filled.
    clock: Option<u32>,
    /// The table of means that it is filled through, unless it is made from a finer sheet.
    means: Option<wgpu::TextureView>,
}

/// All that sheets are made of, but the cells.
#[derive(PartialEq)]
struct Basis {
    epoch: u64,
    layout: Arc<Layout>,
    light_by_code: Vec<[u16; 3]>,
    shade_by_code: Vec<u16>,
}

/// The sheets of one side of a field.
#[derive(Default)]
pub(super) struct Pyramid {
    basis: Option<Basis>,
    sheets: BTreeMap<Content, Sheet>,
}

impl Pyramid {
    /// Forgets every sheet, unless only stamped tiles can look different. It must come before [`Self::sheet`].
    pub fn adopt(&mut self, field: &FieldView, shades: &Shades) {
        let basis = Some(Basis {
            epoch: field.epoch,
            layout: field.layout.clone(),
            light_by_code: shades.light_by_code(&field.encoding),
            shade_by_code: shade_by_code(&field.encoding).collect(),
        });
        if self.basis != basis {
            *self = Self { basis, sheets: BTreeMap::new() };
        }
    }

    /// Frees the sheets below the base, except those listed.
    pub fn keep_fine(&mut self, kept: &[Content]) {
        let base = self.basis.as_ref().map_or(0, |basis| base_level(&basis.layout));
        self.sheets.retain(|content, _| content.level() >= base || kept.contains(content));
    }

    /// A sheet that holds at least the `needed` windows, once the encoder's work is done. When a view has moved
    /// off its sheet, it is likely to move on, and gets the `roomy` ones.
    pub fn sheet(
        &mut self,
        kit: &mut Toolkit,
        encoder: &mut wgpu::CommandEncoder,
        field: &FieldView,
        content: Content,
        needed: Windows,
        roomy: impl FnOnce() -> Windows,
    ) -> Result<Sheet> {
        let (sizes, level, base) = (&field.layout.sizes, content.level(), base_level(&field.layout));
        if level >= base {
            let mut sheet = None;
            for level in base..=level {
                let windows = Arc::new(Windows::whole(sizes, level));
                sheet = Some(self.refresh(kit, encoder, field, Content::Light(level), windows, sheet)?);
            }
            return Ok(sheet.expect("the range holds the base"));
        }
        let windows = match self.sheets.get(&content) {
            Some(held) if !held.windows.cover(&needed, sizes, level) => {
                Arc::new(Some(roomy()).filter(|roomy| roomy.texels <= sheet::MAX_TEXELS).unwrap_or(needed))
            }
            Some(held) if held.clock == Some(field.clock) || held.windows.texels <= 2 * needed.texels => {
                held.windows.clone()
            }
            _ => Arc::new(needed),
        };
        self.refresh(kit, encoder, field, content, windows, None)
    }

    /// Fills a sheet's stale tiles, from the `finer` one if there is one and else from the field.
    fn refresh(
        &mut self,
        kit: &mut Toolkit,
        encoder: &mut wgpu::CommandEncoder,
        field: &FieldView,
        content: Content,
        windows: Arc<Windows>,
        finer: Option<Sheet>,
    ) -> Result<Sheet> {
        let mut sheet = match self.sheets.remove(&content) {
            Some(held) if held.windows == windows => held,
            held => Sheet::new(kit, windows, held)?,
        };
        if sheet.clock != Some(field.clock) {
            let level = content.level();
            let tiles = tiles_shader(field, level);
            let group = group(field, content);
            let (fill, source) = match &finer {
                Some(finer) => (
                    tiles("halve")
                        .constant("LANES", lanes(field, level, 32 >> level.min(5)))
                        .include(wgsl!("render/halve.wgsl")),
                    finer.texture.clone(),
                ),
                None => {
                    let means = sheet.means.take().map_or_else(|| self.means(kit, content, group), Ok)?;
                    (
                        average_shader(
                            tiles("average").constant("LANES", lanes(field, level, 1)),
                            content,
                            group,
                        ),
                        sheet.means.insert(means).clone(),
                    )
                }
            };
            let find_stale = tiles("stale").constant("LANES", LANES).include(wgsl!("render/stale.wgsl"));
            let since = sheet.clock.map_or(0, |clock| clock.saturating_add(1));
            let most_tiles = field.layout.buffers.iter().map(|plan| plan.tiles.len()).max().unwrap_or(0);
            let stale = kit.gpu.storage("stale tiles", most_tiles as u64)?;
            let common =
                [&field.slabs, &field.tile_slabs, &sheet.window_buffer].map(wgpu::Buffer::as_entire_binding);

            for (plan, cells) in field.layout.buffers.iter().zip(&field.buffers) {
                let count = plan.tiles.len() as u32;
                let request = kit.gpu.uniform_with("a request", &[plan.tiles.start, count, since])?;
                let dispatch = kit.indirect([0, 1, 1, 0])?;
                let own = [&field.stamps, &request, &stale, &dispatch].map(wgpu::Buffer::as_entire_binding);
                kit.compute(encoder, &find_stale, &[&common[..], &own].concat()).dispatch_workgroups(
                    count.div_ceil(LANES),
                    1,
                    1,
                );

                let own = [
                    stale.as_entire_binding(),
                    BindingResource::TextureView(&sheet.texture),
                    finer.as_ref().map_or(cells, |finer| &finer.window_buffer).as_entire_binding(),
                    BindingResource::TextureView(&source),
                ];
                kit.compute(encoder, &fill, &[&common[..], &own].concat())
                    .dispatch_workgroups_indirect(&dispatch, 0);
                // A whole huge field in one submission could take long enough for a driver to reset the device.
                if field.buffers.len() > 1 && finer.is_none() {
                    kit.gpu.submit(std::mem::replace(encoder, kit.gpu.encoder()));
                }
            }
            sheet.clock = Some(field.clock);
        }
        self.sheets.insert(content, sheet.clone());
        Ok(sheet)
    }

    /// The table that `shaders/render/average.wgsl` looks up `group` cells at a time in.
    fn means(&self, kit: &Toolkit, content: Content, group: u32) -> Result<wgpu::TextureView> {
        let basis = self.basis.as_ref().expect("a field is adopted before it is drawn");
        let planes = basis.layout.planes;
        let mean = |index: u32| {
            let mut sum = [group / 2; 4];
            for cell in 0..group {
                let code = (0..planes)
                    .map(|plane| (index >> (plane * group + cell) & 1) << plane)
                    .sum::<u32>() as usize;
                let value = if content == Content::Shades {
                    [basis.shade_by_code[code]; 3]
                } else {
                    basis.light_by_code[code]
                };
                sum.iter_mut().zip(value).for_each(|(sum, part)| *sum += u32::from(part));
            }
            sum.map(|sum| (sum / group) as u16)
        };
        let means: Vec<_> = (0..TABLE_WIDTH.max(1 << (planes * group))).map(mean).collect();
        kit.gpu.texture_with("a table of colours", TABLE_WIDTH, TextureFormat::Rgba16Uint, &means)
    }
}

impl Sheet {
    /// An unfilled sheet, which takes what it can from the one that it replaces.
    fn new(kit: &Toolkit, windows: Arc<Windows>, replaced: Option<Self>) -> Result<Self> {
        if windows.texels > sheet::MAX_TEXELS {
            return Err(Fault::run("the field is too large to draw whole: the limit is 68 billion cells"));
        }
        let rows = (windows.texels.div_ceil(sheet::WIDTH.into()) as u32).max(1);
        let (texture, means) = replaced.map_or((None, None), |old| (Some(old.texture), old.means));
        let texture = match texture.filter(|texture| (rows..=2 * rows).contains(&texture.texture().height()))
        {
            Some(texture) => texture,
            None => {
                let size = Size::new(sheet::WIDTH, rows);
                kit.gpu.texture("a sheet", size, 1, TextureFormat::R32Uint, TextureUsages::STORAGE_BINDING)?
            }
        };
        Ok(Self {
            texture,
            window_buffer: kit.gpu.storage_with("windows", &windows.each)?,
            windows,
            clock: None,
            means,
        })
    }
}

/// The finest level that is kept for whole worlds: from 3 to 5, where a block is as wide as a word. With those
/// above it, it takes at most a quarter of the field's memory, if that matters.
pub(super) fn base_level(layout: &Layout) -> u32 {
    const SMALL_TEXELS: u64 = 1 << 20;
    let allowed = (layout.bytes() * 3 / 4 / 4 / 4).clamp(SMALL_TEXELS, sheet::MAX_TEXELS);
    (3..5).find(|&level| Windows::whole(&layout.sizes, level).texels <= allowed).unwrap_or(5)
}

/// How many cells are looked up at once.
fn group(field: &FieldView, content: Content) -> u32 {
    1 << (TABLE_BITS / field.layout.planes).ilog2().min(content.level()).min(3)
}

/// Invocations for a tile: no more than it has work for, at so many for each word of a row of blocks.
fn lanes(field: &FieldView, level: u32, in_word: u32) -> u32 {
    let shape = field.layout.tiling;
    (shape.tile_words * in_word * shape.tile_rows.div_ceil(1 << level)).min(LANES)
}

/// Begins shaders that work on a field's tiles at a level.
fn tiles_shader(field: &FieldView, level: u32) -> impl Fn(&'static str) -> Shader {
    move |label| {
        sheet::with_sheet(Shader::new(label))
            .layout(&field.encoding, field.layout.tiling)
            .constant("LEVEL", level)
            .include(wgsl!("render/tiles.wgsl"))
    }
}

fn average_shader(tiles: Shader, content: Content, group: u32) -> Shader {
    let block = 1 << content.level();
    tiles
        .constants([("GROUP", group), ("GROUPS_IN_BLOCK", block / group), ("BLOCKS_IN_WORD", 32 / block)])
        .constants([("SHADES", (content == Content::Shades).into()), ("TABLE_WIDTH", TABLE_WIDTH)])
        .include(wgsl!("render/average.wgsl"))
}
