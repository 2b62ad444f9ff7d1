//! What engines take for granted, checked before it reaches them.

use crate::error::{Fault, Result, Setting, message};
use crate::field::{Link, Size, StateSet};
use crate::rule::Rule;
use crate::setup::Setup;

pub(super) fn setup(setup: &Setup, max_worlds: u32) -> Result<()> {
    if setup.worlds.len() > max_worlds as usize {
        let worlds = setup.worlds.len();
        return Err(Fault::input(message![
            format!("the input has {worlds} worlds, and "),
            Setting::named("max_worlds"),
            format!(" is {max_worlds}")
        ]));
    }
    if setup.topology != crate::field::Topology::TORUS {
        return Err(Fault::input("the engines step only tori"));
    }
    sizes(&setup.rule, setup.worlds.iter().map(|world| world.size))?;
    setup.cell_kinds().states.iter().try_for_each(|number| state(&setup.rule, number))
}

pub(super) fn sizes(rule: &Rule, mut sizes: impl Iterator<Item = Size>) -> Result<()> {
    sizes.try_for_each(|size| {
        Size::checked(size.width.into(), size.height.into())?;
        if rule.link_states() != StateSet::default() && size.width.max(size.height) > Size::MAX_LINKED_SIDE {
            return Err(Fault::input(format!(
                "a world of {size} is past the limit for rules with links: {} cells a side",
                Size::MAX_LINKED_SIDE
            )));
        }
        Ok(())
    })
}

pub(crate) fn state(rule: &Rule, state: u8) -> Result<()> {
    if usize::from(state) < rule.state_count() {
        return Ok(());
    }
    Err(Fault::input(format!("rule {} has {} states, so no state {state}", rule.name(), rule.state_count())))
}

/// The link, with its first vector reduced.
pub(super) fn link(link: Link, size: Size) -> Result<Link> {
    if link.second.is_some_and(|second| second.dx == i16::MIN || second.dy == i16::MIN) {
        return Err(Fault::input(format!("each part of a vector is from -{0} to {0}", i16::MAX)));
    }
    Ok(Link { first: size.reduce(link.first.dx.into(), link.first.dy.into()), ..link })
}
