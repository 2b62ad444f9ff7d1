//! The conformance cases, whose results come from an implementation that shares no code with this one.

use std::path::Path;

use super::*;
use crate::engine::Tuning;
use crate::rule::language::random::samples::Worlds;
use crate::rule::language::syntax::{Effect, Reach};

/// Whether no chain, mirror or wormhole is in play.
fn is_local(setup: &Setup) -> bool {
    let crate::rule::Algorithm::Matcher(rules_file) = setup.rule.algorithm() else { return false };
    let states = setup.rule.family().encoding(setup.cell_kinds()).cell_kinds().states;
    let clauses = rules_file.clauses();
    let is_chain = |reach| !matches!(reach, Reach::Ring | Reach::Saved);
    !clauses.iter().flat_map(|clause| clause.terms()).any(|term| is_chain(term.reach))
        && !clauses.iter().any(|clause| matches!(clause.effect, Effect::Wormhole(_)))
        && !rules_file.file_settings().mirror.is_some_and(|mirror| states.contains(mirror))
        && setup.wormholes.is_empty()
        && !setup.cell_kinds().second_vectors
}

/// Runs a folder's cases, and counts them and the local ones.
fn run_cases(folder: &str) -> [usize; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut counts = [0; 2];
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rules")) {
        let [setup, end] = ["start.toml", "end.toml"].map(|extension| open(path.with_extension(extension)));
        // A circuit has two more geometries on hardware: resident, and cut into tiles.
        let hardware = Tuning { as_hardware: true, ..Tuning::default() };
        let forced = [hardware, Tuning { tile_rows: Some(16), buffer_words: Some(1), ..hardware }];
        let forced = forced.into_iter().filter(|_| start(&setup, Backend::Cpu).kernel().contains("circuit"));
        let usual =
            [Backend::Reference, Backend::Cpu, Backend::Gpu].map(|backend| (backend, Tuning::default()));
        for (backend, tuning) in usual.into_iter().chain(forced.map(|tuning| (Backend::Gpu, tuning))) {
            for skip in [true, false] {
                let context = format!("{} on {backend:?}, skip {skip}", path.display());
                let mut run = Simulation::new(&setup, &Options { skip, tuning, ..options(backend) }).unwrap();
                run.advance(end.step).unwrap();
                Worlds::of_field(run.field()).assert_is(&Worlds::of_setup(&end), &context);
                assert!(!is_local(&setup) || run.traffic().fallback_cells == 0, "{context} falls back");
            }
        }
        counts = [counts[0] + 1, counts[1] + usize::from(is_local(&setup))];
    }
    counts
}

#[test]
fn every_rules_case_passes_on_every_back_end() {
    assert_eq!(run_cases("rules"), [57, 28]);
}

#[test]
fn every_case_of_places_and_counts_passes_on_every_back_end() {
    assert_eq!(run_cases("extended"), [33, 19]);
}

#[test]
fn every_corner_case_passes_on_every_back_end() {
    assert_eq!(run_cases("corners"), [20, 4]);
}
