//! The notations and the neighbourhoods, and random rules for the tests of the engines.

use proptest::prelude::*;

use super::kind::LETTERS;
use super::*;

fn parsed(text: &str) -> WideRule {
    WideRule::from_rulestring(text).unwrap()
}

/// Rules of every kind of neighbourhood, whose counts for birth and survival come in many short intervals. A count that
/// is wrong by one then often shows in the cells.
pub(crate) fn rules(ranges: impl Strategy<Value = u32>) -> impl Strategy<Value = WideRule> {
    let letters: Vec<_> = LETTERS.iter().map(|&(letter, _)| letter).chain("MMC@WWW".chars()).collect();
    let states = prop_oneof![3 => Just(2usize), 2 => 3..6usize, 1 => Just(256)];
    (ranges, prop::sample::select(letters), states, any::<u64>()).prop_map(|(range, letter, states, seed)| {
        let mut draws =
            (0u64..).map(|draw| xxhash_rust::xxh3::xxh3_64_with_seed(&draw.to_le_bytes(), seed) as u32);
        let mut below = |limit: u32| draws.next().unwrap() % limit;
        // Neighbourhoods with a tap at almost every place are slow at a long range.
        let range = if "@WGBD".contains(letter) { range % 12 + 1 } else { range };
        let neighbourhood = random_neighbourhood(letter, range, states, &mut below);
        let blank = parsed(&format!("R{range},C{states},S,B,N{neighbourhood}"));
        let heaviest_state = u32::from(*blank.state_weights.iter().max().unwrap());
        let most =
            blank.neighbours().map(|neighbour| neighbour.weight.max(0) as u32).sum::<u32>() * heaviest_state;
        let (survivals, births) = (random_counts(0, most, &mut below), random_counts(1, most, &mut below));
        parsed(&format!("R{range},C{states},S{survivals},B{births},N{neighbourhood}"))
    })
}

fn random_neighbourhood(
    letter: char,
    range: u32,
    states: usize,
    below: &mut impl FnMut(u32) -> u32,
) -> String {
    let (places, variant) = ((2 * range as usize + 1).pow(2), below(4));
    let mut digits = |count| (0..count).map(|_| format!("{:X}", below(16))).collect::<String>();
    match (letter, variant) {
        ('@', _) => format!("@{}", digits(places / 4)),
        ('W', 0) => format!("W{}", digits(places)),
        ('W', 1) => format!("W{}", digits(2 * places)),
        ('W', 2) => format!("W{},0{}", digits(places), digits(states - 1)),
        ('W', _) => format!("W{},{}", digits(2 * places), digits(states)),
        _ => letter.into(),
    }
}

/// Intervals from `least` to `most`, which are densest at the low counts that most cells have.
fn random_counts(least: u32, most: u32, below: &mut impl FnMut(u32) -> u32) -> String {
    let mut interval = |_| {
        let scale = (most >> below(4)).max(1);
        let first = least + below(scale);
        let last = first + below(scale / 16 + 1);
        (last <= most).then(|| format!("{first}-{last}"))
    };
    (0..8).filter_map(&mut interval).collect::<Vec<_>>().join(",")
}

#[test]
fn the_three_notations_agree_and_are_spelled_as_golly_spells_them() {
    for (text, name) in [
        ("R5,C0,M1,S34..58,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r5, c2, m1, s34..58, b34..45, nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C1,M0,S33..57,B34..45", "R5,C0,M0,S33..57,B34..45,NM"),
        ("R5,C2,S33-57,B34-45", "R5,C2,S33-57,B34-45"),
        ("R5,C0,S50-57,33,34-52,B34-45,NM", "R5,C2,S33-57,B34-45"),
    ] {
        let rule = parsed(text);
        let Stencil { births, survivals, taps, .. } = &**rule.stencil();
        assert_eq!(
            (rule.name(), &births[..], &survivals[..], taps.len()),
            (name, &[34..=45][..], &[34..=58][..], 4)
        );
    }
    for name in [
        "R2,C3,S,B",
        "R3,C2,S0,7-12,27,B8,12,20-27,N2",
        "R2,C2,S2,B3,N@891891H",
        "R1,C4,S,B9,NW123401323,012A",
    ] {
        assert_eq!(parsed(name).name(), name);
    }
}

#[test]
fn each_neighbourhood_has_its_places() {
    for (neighbourhood, expected) in [
        ("M", "11111 11111 11.11 11111 11111"),
        ("N", "..1.. .111. 11.11 .111. ..1.."),
        ("C", ".111. 11111 11.11 11111 .111."),
        ("2", "..1.. .111. 11.11 .111. ..1.."),
        ("B", ".1.1. 1.1.1 .1.1. 1.1.1 .1.1."),
        ("D", "1.1.1 .1.1. 1...1 .1.1. 1.1.1"),
        ("+", "..1.. ..1.. 11.11 ..1.. ..1.."),
        ("X", "1...1 .1.1. ..... .1.1. 1...1"),
        ("*", "1.1.1 .111. 11.11 .111. 1.1.1"),
        ("#", ".1.1. 11111 .1.1. 11111 .1.1."),
        ("H", "111.. 1111. 11.11 .1111 ..111"),
        ("A", "1.1.. .11.. 11.11 ..11. ..1.1"),
        ("3", "..1.. ..1.. 11... ...1. ....1"),
        ("G", "12321 24642 36963 24642 12321"),
        ("@891890", "1...1 ..1.. .1.1. ..1.. 1...."),
        ("W1234500000007000000000008", "12345 ..... ..7.. ..... ....."),
    ] {
        let mut rows = vec![vec!['.'; 5]; 5];
        for Neighbour { dx, dy, weight } in parsed(&format!("R2,C2,S,B,N{neighbourhood}")).neighbours() {
            rows[(dy + 2) as usize][(dx + 2) as usize] = char::from_digit(weight as u32, 10).unwrap();
        }
        assert_eq!(
            rows.iter().map(String::from_iter).collect::<Vec<_>>().join(" "),
            expected,
            "{neighbourhood}"
        );
    }
    let weights = |text| parsed(text).neighbours().map(|neighbour| neighbour.weight).collect::<Vec<_>>();
    assert_eq!(weights("R1,C2,S,B,NW0810080A850AFF107F"), [8, 16, 8, 10, -5, 10, -127, 16, 127]);
    assert_eq!(weights("R1,C2,S,B,NW9F7000001"), [-1, -7, 7, 1]);
}

#[test]
fn taps_stay_four_for_moore_and_follow_the_range_for_other_convex_shapes() {
    for range in [1, 7, 100, 500] {
        let taps = |letter| parsed(&format!("R{range},C2,S,B1,N{letter}")).stencil().taps.len();
        assert_eq!(taps('M'), 4);
        assert!(['N', 'C', '2', 'H'].into_iter().all(|letter| taps(letter) <= 8 * range + 4), "{range}");
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_cause() {
    for (text, cause) in [
        ("R501,C0,M1,S1..2,B1..2,NM", "from 1 to 500: the range"),
        ("R0,C0,S1,B1", "from 1 to 500: the range"),
        ("R2,C257,S1,B1", "from 0 to 256: the number of states"),
        ("R2,C2,M2,S1..2,B1..2,NM", "from 0 to 1"),
        ("R2,C2,M1,S1,3,B1..2,NM", "one pair of limits"),
        ("R2,C2,S5-3,B1", "`5-3` run backward"),
        ("R2,C2,S3,B26", "26 is past the neighbourhood's highest count, 24"),
        ("R2,C2,S3,Bx", "`X` is no count"),
        ("R2,C2,S3,B99999999999", "no count"),
        ("R2,C2,B3", "needs `,S`"),
        ("R2,C2,S3,B3,NQ", "`Q` is no neighbourhood"),
        ("R2,C2,S3,B3,NL", "that family, rules on the triangular grid"),
        ("R2,C2,S3,B3,N@891891L", "triangular grid"),
        ("R2,C2,S3,B3,N@8918", "has 6 digits, not 4"),
        ("R1,C2,S3,B3,NW1111", "has 9 or 18 digits, not 4"),
        ("R1,C3,S3,B3,NW111111111,01", "one digit for each of the 3"),
        ("R51,C2,S3,B3,NG", "at most 50"),
        ("5,34,45,34", "five numbers"),
    ] {
        let refusal = WideRule::from_rulestring(text).unwrap_err().to_string();
        assert!(is_wide_notation(text) && refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn empty_space_changes_by_b0_or_by_the_weight_of_state_0() {
    let changes = |text| Rule::new(parsed(text)).changes_empty_space();
    assert!(changes("R2,C2,S,B0") && changes("R1,C2,S,B18,NW111111111,21"));
    assert!(!changes("R2,C2,S0,B1") && !changes("R1,C2,S,B0,NW111111111,21"));
}
