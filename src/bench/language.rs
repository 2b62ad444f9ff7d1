//! The workloads that measure rules files: the fallback to the CPU, and the compiler.

use super::session::{Session, Trial};
use super::timing::{Figure, Timing};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::field::start::{DEFAULT_SEED, Generated, Start};
use crate::field::{Cell, CellKinds, Link, Patch, Rect, Size, Source, World};
use crate::rule::language::{RulesFile, random};
use crate::rule::{Rule, RuleInfo};
use crate::setup::Setup;

/// Life, in which mirrors show far cells, and `L` and `M` follow whether their target lives.
const LIFE_WITH_LINKS: &str = "
!links L M
!mirror o
!states A o L
xA-A-A&~A-A-A-A:A
AA-A-A-A:x
A~A-A:x
L%_A:M
M%_x:L
";

/// Every cell takes the other state if its target has the same as it.
const ALL_CHAINS: &str = "
!links L M
!background L
!states M
L%_L:M
M%_M:L
";

pub(super) fn parse(text: &str) -> Result<RulesFile> {
    RulesFile::parse("bench", "bench.rules", text)
}

/// A soup of the rule's first state, in which every `spacing`th cell is one of `linked` and points far away.
struct Sprinkled {
    soup: Generated,
    size: Size,
    spacing: u64,
    linked: Vec<u8>,
}

impl Sprinkled {
    fn setup(rules_file: &RulesFile, size: Size, linked: &[u8], count: u64) -> Result<Setup> {
        let rule = Rule::new(rules_file.clone());
        let mut seeds = rule.family().seeds(1)?;
        seeds.soup.truncate(1);
        let soup = Generated::new(Start::Soup(0.35), size, DEFAULT_SEED, seeds)?;
        let spacing = size.cells().checked_div(count).map_or(u64::MAX, |spacing| spacing | 1);
        Ok(Setup::new(rule, World::new(size, Self { soup, size, spacing, linked: linked.to_vec() })))
    }
}

impl Source for Sprinkled {
    fn cell_kinds(&self) -> CellKinds {
        self.soup.cell_kinds().union(CellKinds::of_states(self.linked.iter().copied()))
    }

    fn band(&self, band: Rect) -> Result<Option<Patch>> {
        let Some(mut patch) = self.soup.band(band)? else { return Ok(None) };
        let width = u64::from(self.size.width);
        let first = u64::from(band.y) * width;
        for cell in (first..first + band.size.cells()).filter(|cell| cell % self.spacing == self.spacing - 1)
        {
            let number = cell / self.spacing;
            let link = Link::direct(self.size.reduce(number as i64 * 7919 + 5, number as i64 * 104_729 + 3));
            let state = self.linked[(number + number / 3) as usize % self.linked.len()];
            patch.set((cell % width) as u32, ((cell - first) / width) as u32, Cell::linked(state, link));
        }
        Ok(Some(patch))
    }
}

pub(super) fn mirrors(session: &mut Session) -> Result<()> {
    let rules_file = parse(LIFE_WITH_LINKS)?;
    let linked = &rules_file.numbered_states()[2..];
    let (large, steps) = (session.size_or(4096), session.steps(6));
    let small = Size::new(large.width.div_ceil(4), large.height.div_ceil(4));
    let count = if session.quick { 10 } else { 1000 };
    let setup = |size, count| Sprinkled::setup(&rules_file, size, linked, count);
    let setups = [setup(small, count)?, setup(large, count)?, setup(large, 0)?];
    let [small_trial, large_trial, with_none] = setups.each_ref().map(|setup| Trial {
        workload: "mirrors",
        setup,
        steps,
        skip: false,
        is_steady: false,
    });
    let on_small = session.time(small_trial, &|_| Ok(Vec::new()))?;
    let on_large =
        session.time(large_trial, &|backend| Ok(vec![("no_mirrors", session.rival(with_none, backend)?)]))?;
    for (on_small, on_large) in on_small.iter().zip(&on_large) {
        for outcome in [on_small, on_large].into_iter().filter(|outcome| outcome.backend == Backend::Gpu) {
            let name =
                |what| format!("{count} mirror and chain cells on {}, gpu: {what} a step", outcome.rate.size);
            session.report.figures.extend([
                Figure::count(name("fallback"), outcome.traffic.fallback_cells / steps, "cells"),
                Figure::count(name("transfer"), outcome.traffic.transfer_bytes / steps, "bytes"),
            ]);
        }
    }
    session.record(on_large);
    Ok(())
}

/// A field in which every cell needs the matcher.
pub(super) fn chains(session: &mut Session) -> Result<()> {
    let (rules_file, size) = (parse(ALL_CHAINS)?, session.size_or(512));
    let setup = Sprinkled::setup(&rules_file, size, &rules_file.numbered_states(), size.cells())?;
    let trial =
        Trial { workload: "chains", setup: &setup, steps: session.steps(4), skip: false, is_steady: false };
    let outcomes =
        session.time(trial, &|_| Ok(vec![("reference", session.rival(trial, Backend::Reference)?)]))?;
    session.record(outcomes);
    Ok(())
}

pub(super) fn compile(session: &mut Session) -> Result<()> {
    let count = if session.quick { 20 } else { 2000 };
    for (name, text) in [
        (format!("{count} random rules"), random::local_rules(count, 1)),
        ("**-?*:*".into(), "**-?*:*".into()),
    ] {
        let timing = Timing::of(session.runs, || {
            std::hint::black_box(parse(&text)?.table());
            Ok::<_, Error>(())
        })?;
        session.report.figures.push(Figure::time(format!("parsing and compiling {name}"), &timing));
    }
    Ok(())
}
