//! The values of `--seeds` and `--spins`.

use std::ops::RangeInclusive;

/// The most spins in a range. The weights are whole numbers, so only 33 spins differ in their effect.
const MAX_SPINS: u32 = 10_000;
/// Spins are rounded to this many parts of 1, so that a row says 0.3 and not 0.30000000000000004.
const SPIN_PARTS: f64 = 1e12;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spins(pub Vec<f64>);

pub(super) fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("give the smaller seed first"),
        _ => Err("give the first and the last seed as whole numbers, as in 1..100"),
    }
}

pub(super) fn spins(text: &str) -> Result<Spins, String> {
    let parts = || {
        let (range, count) = text.split_once(':')?;
        let (first, last) = range.split_once("..")?;
        Some((
            first.trim().parse::<f64>().ok()?,
            last.trim().parse::<f64>().ok()?,
            count.trim().parse::<u32>().ok()?,
        ))
    };
    let (first, last, count) =
        parts().ok_or("give the first spin, the last, and their number, as in -1..1:9")?;
    if let Some(spin) = [first, last].iter().find(|spin| !(-1.0..=1.0).contains(*spin)) {
        return Err(format!("spin is from -1 to 1, not {spin}"));
    }
    if !(1..=MAX_SPINS).contains(&count) {
        return Err(format!("the number of spins is from 1 to {MAX_SPINS}, not {count}"));
    }
    let spin = |index: u32| {
        let exact = first + (last - first) * f64::from(index) / f64::from((count - 1).max(1));
        // Adding 0 turns -0 into 0.
        (exact * SPIN_PARTS).round() / SPIN_PARTS + 0.0
    };
    Ok(Spins((0..count).map(spin).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!([seeds("3..5"), seeds("7")], [Ok(3..=5), Ok(7..=7)]);
        assert_eq!(spins("-0.3..0.3:7"), Ok(Spins(vec![-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3])));
        assert_eq!(spins("1..0:1"), Ok(Spins(vec![1.0])));
        assert!(["", "5..3", "-1..2", "1..", "1..=4"].iter().all(|text| seeds(text).is_err()));
        assert!(
            ["0..1", "0..2:3", "0..1:0", "nan..1:2", "0..1:99999"].iter().all(|text| spins(text).is_err())
        );
    }
}
