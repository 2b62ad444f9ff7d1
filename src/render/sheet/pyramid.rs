//! The sheets that are kept of a field in bit planes, so that only the tiles which have changed are read again.
//!
//! From a *base* level up, sheets hold whole worlds, and each is made from the one before. The base is chosen to
//! keep them small beside the field. A finer sheet is made from the field, and holds only what is in sight, so
//! its size follows the picture's.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::colour::shades::Shades;
use crate::engine::Planes;
use crate::error::Result;
use crate::field::layout::Layout;
use crate::render::commands::Commands;
use crate::render::texels::cutout::Cutouts;
use crate::render::texels::texel::{CodeColours, Content};
use crate::render::texels::texture::MAX_TEXELS;

/// A sheet's texels, kept and computed in the same memory as the planes: the host's or the device's.
pub(super) trait Texels: Sized {
    /// The planes' buffers and stamps.
    type Memory<'a>;

    /// Room for these cutouts, not yet filled. It may take over parts of the sheet that it replaces.
    fn new(commands: &Commands, cutouts: &Cutouts, replaced: Option<Self>) -> Result<Self>;

    /// Computes the texels of the stale tiles: from the `finer` sheet if there is one, or else from the planes.
    fn fill(
        &mut self,
        commands: &mut Commands,
        memory: &Self::Memory<'_>,
        fill: Fill,
        finer: Option<&Sheet<Self>>,
    ) -> Result<()>;

    /// A texture that holds the texels by the time that commands recorded from now on run.
    fn texture(&mut self, commands: &Commands) -> Result<wgpu::TextureView>;
}

/// What is to be filled into a sheet.
#[derive(Clone, Copy)]
pub(super) struct Fill<'a> {
    pub planes: &'a Planes<'a>,
    pub colours: &'a CodeColours,
    pub content: Content,
    pub cutouts: &'a Cutouts,
    /// A tile is *stale* if its stamp is at least this. So 0 fills the whole sheet.
    pub since: u32,
}

pub(super) struct Sheet<T> {
    pub texels: T,
    pub cutouts: Arc<Cutouts>,
    /// The field's clock when the sheet was last filled.
    clock: Option<u32>,
}

/// All that sheets are made from, apart from the cells.
#[derive(PartialEq)]
struct Basis {
    epoch: u64,
    layout: Arc<Layout>,
    colours: CodeColours,
}

/// The sheets of one of the engine's two sides. Each side has its own, since a field that has settled may still
/// repeat only every two steps.
pub(super) struct Pyramid<T> {
    basis: Basis,
    sheets: BTreeMap<Content, Sheet<T>>,
}

impl<T: Texels> Pyramid<T> {
    /// The pyramid in `slot`. It is begun afresh if more than the stamped tiles may look different.
    pub fn kept_in<'a>(slot: &'a mut Option<Self>, planes: &Planes, shades: &Shades) -> &'a mut Self {
        let colours = CodeColours::new(&planes.encoding, shades);
        let basis = Basis { epoch: planes.version.epoch, layout: planes.layout.clone(), colours };
        slot.take_if(|kept| kept.basis != basis);
        slot.get_or_insert(Self { basis, sheets: BTreeMap::new() })
    }

    /// Frees the sheets below the base, except those listed.
    pub fn keep_fine(&mut self, kept: &[Content]) {
        let base = base_level(&self.basis.layout);
        self.sheets.retain(|content, _| content.level() >= base || kept.contains(content));
    }

    /// The texture and the cutouts of the [`Self::refreshed`] sheet.
    pub fn sheet(
        &mut self,
        commands: &mut Commands,
        field: (&Planes, &T::Memory<'_>),
        content: Content,
        needed: Cutouts,
        roomy: impl FnOnce() -> Cutouts,
    ) -> Result<(wgpu::TextureView, Arc<Cutouts>)> {
        let sheet = self.refreshed(commands, field, content, needed, roomy)?;
        Ok((sheet.texels.texture(commands)?, sheet.cutouts.clone()))
    }

    /// A sheet that is up to date and holds at least the `needed` cutouts. A view that has moved off its sheet is
    /// likely to move on, so it gets the `roomy` ones.
    pub fn refreshed(
        &mut self,
        commands: &mut Commands,
        (planes, memory): (&Planes, &T::Memory<'_>),
        content: Content,
        needed: Cutouts,
        roomy: impl FnOnce() -> Cutouts,
    ) -> Result<&mut Sheet<T>> {
        let (sizes, level, base) = (&planes.layout.sizes, content.level(), base_level(&planes.layout));
        if level >= base {
            for level in base..=level {
                let (whole, finer) =
                    (Cutouts::whole(sizes, level), (level > base).then(|| Content::Light(level - 1)));
                self.refresh(commands, (planes, memory), Content::Light(level), whole.into(), finer)?;
            }
        } else {
            let cutouts = match self.sheets.get(&content) {
                Some(held) if !held.cutouts.cover(&needed, sizes, level) => {
                    Some(roomy()).filter(|roomy| roomy.texels <= MAX_TEXELS).unwrap_or(needed).into()
                }
                Some(held)
                    if held.clock == Some(planes.version.clock)
                        || held.cutouts.texels <= 2 * needed.texels =>
                {
                    held.cutouts.clone()
                }
                _ => needed.into(),
            };
            self.refresh(commands, (planes, memory), content, cutouts, None)?;
        }
        Ok(self.sheets.get_mut(&content).expect("it has just been refreshed"))
    }

    fn refresh(
        &mut self,
        commands: &mut Commands,
        (planes, memory): (&Planes, &T::Memory<'_>),
        content: Content,
        cutouts: Arc<Cutouts>,
        finer: Option<Content>,
    ) -> Result<()> {
        let mut sheet = match self.sheets.remove(&content) {
            Some(held) if held.cutouts == cutouts => held,
            held => Sheet {
                texels: T::new(commands, &cutouts, held.map(|held| held.texels))?,
                cutouts,
                clock: None,
            },
        };
        if sheet.clock != Some(planes.version.clock) {
            let since = sheet.clock.map_or(0, |clock| clock.saturating_add(1));
            let fill = Fill { planes, colours: &self.basis.colours, content, cutouts: &sheet.cutouts, since };
            sheet.texels.fill(commands, memory, fill, finer.map(|finer| &self.sheets[&finer]))?;
            sheet.clock = Some(planes.version.clock);
        }
        self.sheets.insert(content, sheet);
        Ok(())
    }
}

/// The finest level that is kept for whole worlds: from 3 up to 5, where a block is as wide as a word. Together
/// with the levels above, it takes at most a quarter of a large field's memory.
pub(in crate::render) fn base_level(layout: &Layout) -> u32 {
    const SMALL_TEXELS: u64 = 1 << 20;
    let allowed = (layout.bytes() * 3 / 4 / 4 / 4).clamp(SMALL_TEXELS, MAX_TEXELS);
    (3..5).find(|&level| Cutouts::whole(&layout.sizes, level).texels <= allowed).unwrap_or(5)
}
