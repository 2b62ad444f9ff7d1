//! Sequences in which a tile only seems to repeat.

use std::sync::Arc;

use super::start;
use crate::engine::Backend;
use crate::field::{Cell, Patch, Place, Size};
use crate::rule::Rule;
use crate::rule::language::RulesFile;
use crate::setup::Setup;

#[test]
fn a_cell_that_repeats_across_a_dissolving_wormhole_goes_on() {
    let rules_file = RulesFile::parse("test", "test.rules", "!wormhole W w\nW$a:b\nb:W\nW$d:c").unwrap();
    let rule = Rule::RulesFile(Arc::new(rules_file));
    let cell = |name| Cell::new((0..104).find(|&state| rule.state_name(state) == name).unwrap());
    let ends = [Place::new(0, 40, 40), Place::new(0, 40, 300)];
    let mut cells = Patch::filled(Size::new(512, 512), rule.background());
    for (end, neighbour) in ends.into_iter().zip(["a", "d"]) {
        cells.set(end.x, end.y, cell("W"));
        cells.set(end.x + 1, end.y, cell(neighbour));
    }
    let mut setup = Setup::new(rule.clone(), cells.into());
    setup.wormholes.join(ends[0], ends[1]);
    for backend in [Backend::Reference, Backend::Cpu, Backend::Gpu] {
        // The second end goes W, b, W as the first does, and only then by its own ring.
        let mut run = start(&setup, backend);
        run.advance(2).unwrap();
        assert_eq!(run.field().cell(ends[1]), Ok(cell("W")));
        run.advance(30).unwrap();
        assert_eq!(run.field().cell(ends[1]), Ok(cell("c")), "{backend:?}");
    }
}
