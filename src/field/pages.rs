//! An open plane as *pages*: rectangles of one size on a grid, of which only those in use are stored.
//!
//! Each page is a world of a [`Layout`](super::layout::Layout), so whatever reads bit planes can read pages. This tells
//! where each of those worlds lies.

use rustc_hash::FxHashMap;

use super::{Area, Point, Size};

/// A column and a row of the grid.
pub(crate) type Slot = [i64; 2];

/// The grid of pages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageGrid {
    /// Both sides are multiples of 32.
    pub size: Size,
    /// The top left cell of slot 0, 0.
    pub origin: Point,
}

impl PageGrid {
    pub fn area(self, [column, row]: Slot) -> Area {
        let offset = Point::new(column * i64::from(self.size.width), row * i64::from(self.size.height));
        Area::at(self.origin.plus(offset), self.size)
    }

    pub fn slot_at(self, cell: Point) -> Slot {
        let Point { x, y } = cell.minus(self.origin);
        [x.div_euclid(self.size.width.into()), y.div_euclid(self.size.height.into())]
    }

    /// The slots that hold any cell of an area, in row order.
    pub fn slots_in(self, area: Area) -> impl Iterator<Item = Slot> {
        let [left, top] = self.slot_at(area.corner());
        let [right, bottom] = self.slot_at(Point::new(area.right() - 1, area.bottom() - 1));
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [column, row]))
    }
}

/// Which page lies in which slot. A slot with no page is empty, and so is a page with no slot, which is *spare*.
#[derive(Clone, Debug)]
pub(crate) struct Pages {
    pub grid: PageGrid,
    slots: Vec<Option<Slot>>,
    pages: FxHashMap<Slot, u32>,
    spares: Vec<u32>,
}

impl Pages {
    /// One page for each of these slots, which differ.
    pub fn new(grid: PageGrid, slots: &[Slot]) -> Self {
        let pages = slots.iter().copied().zip(0..).collect();
        Self { grid, slots: slots.iter().copied().map(Some).collect(), pages, spares: Vec::new() }
    }

    pub fn in_slot(&self, slot: Slot) -> Option<u32> {
        self.pages.get(&slot).copied()
    }

    /// The slot that lies so many columns and rows from a page's.
    pub fn slot_beside(&self, page: u32, [across, down]: [i64; 2]) -> Option<Slot> {
        self.slots[page as usize].map(|[column, row]| [column + across, row + down])
    }

    /// The page in that slot.
    pub fn beside(&self, page: u32, offset: [i64; 2]) -> Option<u32> {
        self.in_slot(self.slot_beside(page, offset)?)
    }

    /// The cells of a page that is not spare.
    pub fn area(&self, page: u32) -> Option<Area> {
        self.slots[page as usize].map(|slot| self.grid.area(slot))
    }

    /// Each page that is not spare, with its cells.
    pub fn in_use(&self) -> impl Iterator<Item = (u32, Area)> {
        (0..self.slots.len() as u32).filter_map(|page| Some((page, self.area(page)?)))
    }

    pub fn count_in_use(&self) -> usize {
        self.pages.len()
    }

    pub fn count_spares(&self) -> usize {
        self.spares.len()
    }

    /// Adds spares, which are numbered after all other pages.
    pub fn add_spares(&mut self, count: usize) {
        let first = self.slots.len();
        self.slots.resize(first + count, None);
        self.spares.extend((first as u32..self.slots.len() as u32).rev());
    }

    /// Puts a spare in a slot that has no page. There must be one.
    pub fn fill(&mut self, slot: Slot) {
        let page = self.spares.pop().expect("there is a spare");
        self.slots[page as usize] = Some(slot);
        self.pages.insert(slot, page);
    }

    /// Makes an empty page spare.
    pub fn release(&mut self, page: u32) {
        if let Some(slot) = self.slots[page as usize].take() {
            self.pages.remove(&slot);
            self.spares.push(page);
        }
    }
}
