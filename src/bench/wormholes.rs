//! What wormholes cost while nothing happens at them.

use super::language::parse;
use super::session::{Session, Trial};
use super::timing::{Figure, in_turns};
use crate::error::Result;
use crate::field::{Cell, Patch, Place, Size};
use crate::rule::Rule;
use crate::setup::Setup;

/// A spark runs along a row of `c`, and leaves a wormhole to a new world wherever the row has a `d`.
const SPARK: &str = "!wormhole W w\n!world 8x8\n!states a b c d\nca:a\ncb:a\nda:b\na:x\nb@";
/// The steps from one new world to the next.
const SPACING: u32 = 4;
/// Nothing ever changes.
const STILL: &str = "!wormhole W w\n!states a\nab:b";

pub(super) fn measure(session: &mut Session) -> Result<()> {
    let (size, steps) = (session.size_or(2048), session.steps(10_000));
    let [with_one, with_none] = [true, false].map(|has_wormhole| still_field(size, has_wormhole));
    let name =
        format!("time for {steps} steps of a still {size} field with one wormhole, over that with none");
    compare(session, &name, [(&with_one?, steps), (&with_none?, steps)])?;

    let worlds = if session.quick { 2 } else { 125 };
    let name = format!("time per world to create {} worlds one by one, over that for {worlds}", 8 * worlds);
    compare(
        session,
        &name,
        [
            (&spark(8 * worlds)?, u64::from(8 * SPACING * worlds)),
            (&spark(worlds)?, u64::from(SPACING * worlds)),
        ],
    )
}

/// Reports the time per step of the first run over that of the second.
fn compare(session: &mut Session, name: &str, runs: [(&Setup, u64); 2]) -> Result<()> {
    for backend in session.backends.clone() {
        let trials = runs.map(|(setup, steps)| Trial {
            workload: "wormholes",
            setup,
            steps,
            skip: true,
            is_steady: false,
        });
        let mut contenders = [session.rival(trials[0], backend)?, session.rival(trials[1], backend)?];
        let rates = in_turns(session.runs.min(3), session.least_seconds(), &mut contenders)?;
        drop(contenders);
        let [first, second] =
            [0, 1].map(|index| runs[index].0.worlds[0].size.cells() as f64 / rates[index].median);
        session.report.figures.push(Figure::ratio(format!("{}: {name}", backend.name()), first / second));
    }
    Ok(())
}

fn still_field(size: Size, has_wormhole: bool) -> Result<Setup> {
    let rule = Rule::new(parse(STILL)?);
    let ends = [Place::new(0, 0, 0), Place::new(0, size.width / 2, size.height / 2)];
    let mut cells = Patch::filled(size, rule.background());
    let open = rule.wormhole_states().map_or(0, |[open, _]| open);
    ends.iter().for_each(|end| cells.set(end.x, end.y, Cell::new(open)));
    let mut setup = Setup::new(rule, cells.into());
    if has_wormhole && ends[0] != ends[1] {
        setup.wormholes.join(ends[0], ends[1]);
    }
    Ok(setup)
}

fn spark(worlds: u32) -> Result<Setup> {
    let rule = Rule::new(parse(SPARK)?);
    let [_, spark, _, fuse, trigger] = rule.numbered_states()[..] else {
        unreachable!("the rule lists four states")
    };
    let mut cells = Patch::filled(Size::new(SPACING * worlds + 2, 3), rule.background());
    (0..SPACING * worlds)
        .for_each(|x| cells.set(x, 1, Cell::new(if x % SPACING == SPACING / 2 { trigger } else { fuse })));
    cells.set(0, 1, Cell::new(spark));
    Ok(Setup::new(rule, cells.into()))
}
