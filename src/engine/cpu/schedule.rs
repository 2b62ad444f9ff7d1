//! Which tiles a pass computes. `shaders/step/prepare.wgsl` decides the same by looking at every tile; here the work
//! follows the tiles that are awake, so empty space and idle worlds cost nothing.

use crate::engine::packed::machine::Flag;
use crate::field::layout::Layout;

/// A set of tiles that can be listed and emptied in time proportional to its size.
#[derive(Default)]
struct TileSet {
    members: Vec<u32>,
    is_member: Vec<bool>,
}

impl TileSet {
    fn insert(&mut self, tile: u32) {
        if !std::mem::replace(&mut self.is_member[tile as usize], true) {
            self.members.push(tile);
        }
    }

    fn clear(&mut self) {
        self.members.drain(..).for_each(|tile| self.is_member[tile as usize] = false);
    }
}

/// `engine/packed/machine.rs` defines *stable* and *quiet*.
#[derive(Default)]
pub(super) struct Scheduler {
    unstable: TileSet,
    /// The tiles that were not quiet before the last pass.
    restless: TileSet,
    watched: Vec<bool>,
}

impl Scheduler {
    /// Makes room for more tiles, which are quiet.
    pub fn resize(&mut self, tiles: u32) {
        for flags in [&mut self.unstable.is_member, &mut self.restless.is_member, &mut self.watched] {
            flags.resize(tiles as usize, false);
        }
    }

    pub fn flag(&mut self, flag: Flag) {
        match flag {
            Flag::Wake(tiles) => tiles.iter().for_each(|&tile| self.wake(tile)),
            Flag::Watch(tiles) => tiles.iter().for_each(|&tile| self.watched[tile as usize] = true),
            Flag::Unwatch(tiles) => tiles.iter().for_each(|&tile| self.watched[tile as usize] = false),
            Flag::Reset => {
                (0..self.watched.len() as u32).for_each(|tile| self.wake(tile));
                self.watched.fill(false);
            }
        }
    }

    pub fn wake(&mut self, tile: u32) {
        self.unstable.insert(tile);
    }

    pub fn is_watched(&self, tile: u32) -> bool {
        self.watched[tile as usize]
    }

    /// The tiles that the next pass must compute, in rising order. If the pass finds stable tiles, they all count as
    /// stable from now on, until the pass wakes those that have changed.
    pub fn begin_pass(&mut self, layout: &Layout, finds_stable: bool) -> Vec<u32> {
        let mut awake = self.restless.members.clone();
        self.restless.clear();
        for &tile in &self.unstable.members {
            layout.tiles_near(tile).for_each(|near| self.restless.insert(near));
        }
        self.unstable.clear();
        if !finds_stable {
            self.restless.members.iter().for_each(|&tile| self.unstable.insert(tile));
        }
        awake.retain(|&tile| !self.restless.is_member[tile as usize]);
        awake.extend(&self.restless.members);
        awake.sort_unstable();
        awake
    }
}
