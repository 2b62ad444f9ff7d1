//! The most common shape of rule, described by a few masks, so that one kernel can run any rule of that shape.

use super::COUNT_BITS;

/// A bit for each count of neighbours.
const ALL_COUNTS: u16 = (1 << 9) - 1;

/// A rule of up to four codes that counts one kind of neighbour. The rule has two tests on that count. Each code
/// takes one of them, and has one next code if it passes and another if it fails. Life, Brian's Brain and WireWorld
/// are such rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counting {
    /// Bit `n` is set if a count of `n` passes. A count of 0 never does. With two codes, each has its own test.
    pub tests: [u16; 2],
    pub codes: [Transition; 4],
}

/// What the rule says of one code.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Transition {
    pub is_counted: bool,
    pub takes_second_test: bool,
    /// The next code if the test fails, and if it passes.
    pub next: [u8; 2],
}

impl Counting {
    /// For a rule with only two codes, the counts after which each has code 1.
    pub fn birth_and_survival(&self) -> [u16; 2] {
        [0, 1].map(|code| self.tests[code] ^ (ALL_COUNTS * u16::from(self.codes[code].next[0] == 1)))
    }

    /// `None` if the rule does not have this shape. `table` has the next code for each code and count, with the count
    /// in the low bits of the index. `kinds` is 1 for each code that is counted.
    pub(super) fn new(table: &[Option<u8>], kinds: &[usize]) -> Option<Self> {
        let mut counting = Self::default();
        for (code, (row, &kind)) in table.chunks(1 << COUNT_BITS).zip(kinds).enumerate() {
            let by_count: Vec<u8> = row.iter().copied().flatten().collect();
            let failed = *by_count.first()?;
            let passed = by_count.iter().copied().find(|&next| next != failed).unwrap_or(failed);
            if by_count.iter().any(|&next| next != failed && next != passed) {
                return None;
            }
            let test: u16 = (0..).zip(by_count).map(|(count, next)| u16::from(next != failed) << count).sum();
            let test_index = match kinds.len() {
                2 => code,
                _ if test == 0 => 0,
                _ => counting.tests.iter().position(|&taken| taken == test || taken == 0)?,
            };
            counting.tests[test_index] |= test;
            *counting.codes.get_mut(code)? = Transition {
                is_counted: kind == 1,
                takes_second_test: test_index == 1,
                next: [failed, passed],
            };
        }
        Some(counting)
    }
}
