//! Sets of the store's slots.

/// One bit per slot.
pub(super) struct SlotSet {
    words: Vec<u64>,
}

impl SlotSet {
    /// An empty set with room for so many slots.
    pub fn new(slots: usize) -> Self {
        Self { words: vec![0; slots.div_ceil(64)] }
    }

    pub fn grow(&mut self, slots: usize) {
        self.words.resize(slots.div_ceil(64), 0);
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.words[slot / 64] >> (slot % 64) & 1 == 1
    }

    pub fn insert(&mut self, slot: usize) {
        self.insert_if(slot, true);
    }

    /// It has no branch to mispredict.
    #[inline(always)]
    pub fn insert_if(&mut self, slot: usize, condition: bool) {
        self.words[slot / 64] |= u64::from(condition) << (slot % 64);
    }

    /// The members, in rising order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> {
        let filled = self.words.iter().enumerate().filter(|&(_, &word)| word != 0);
        filled.flat_map(|(index, _)| index * 64..(index + 1) * 64).filter(|&slot| self.contains(slot))
    }

    /// A function that tells how many members are below a slot.
    pub fn ranks(&self) -> impl Fn(usize) -> u32 {
        let running = |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        let before: Vec<u32> = self.words.iter().scan(0, running).collect();
        move |slot| before[slot / 64] + (self.words[slot / 64] & ((1 << (slot % 64)) - 1)).count_ones()
    }
}
