//! Fields that are read from an array or a picture.

use super::loaded::Loaded;
use crate::error::{Error, Message, Result, Setting, message, quoted};
use crate::field::{Area, Point, Size};
use crate::format::array::ArrayCells;
use crate::format::array::indexed::OwnPicture;
use crate::format::array::picture::Picture;
use crate::rule::Rule;
use crate::rule::edges::B0Cells;
use crate::rule::golly::WolframForm;
use crate::rule::pulse::Pulse;
use crate::settings::Settings;
use crate::setup::Setup;

/// The field is as large as the array. If the settings give a larger size, the array lies at its centre.
pub(super) fn from_array(
    settings: &Settings,
    file: &str,
    read: impl FnOnce(&Rule) -> Result<ArrayCells>,
) -> Result<Loaded> {
    let own_rule = settings.own_rule()?;
    let has_no_rule = own_rule.is_none();
    let (rule, rule_file) = own_rule.unwrap_or((Pulse::default().into(), None));
    let (rule, grid) = (settings.adjust_for_file(file, rule)?, settings.own_grid()?);
    let ArrayCells { size, cells } = read(&rule)?;
    let is_pulser = |state| rule.phases(state).is_some();
    if has_no_rule && !cells.cell_kinds().states.iter().any(is_pulser) {
        return Err(needs_rule(format!(
            "{file} names no rule, and under the pulse rule none of its cells is live"
        )));
    }
    let field = grid.size_or(size);
    if size.width > field.width || size.height > field.height {
        return Err(Error::input(format!("{file} is {size}, so it does not fit a field of {field}")));
    }
    let (of_field, of_array) = (Point::centring(field), Point::centring(size));
    let world = cells.world(Point::new(of_field.x - of_array.x, of_field.y - of_array.y), field);
    let mut setup = Setup { topology: grid.topology, ..Setup::new(rule, world) };
    if settings.golly_b0 {
        setup.b0_cells = B0Cells::Golly.on(grid.topology, &setup.rule);
        if setup.b0_cells.differs_from(B0Cells::Golly, &setup.rule, 0) {
            setup.worlds[0] = setup.worlds[0].complemented();
        }
    }
    let notes = has_no_rule.then(|| no_rule_note(file)).into_iter().collect();
    Ok(Loaded { notes, ..Loaded::new(setup, rule_file) })
}

/// As [`from_array`], but a picture that is larger than the field is scaled down to fit.
pub(super) fn from_picture(settings: &Settings, file: &str, bytes: &[u8]) -> Result<Loaded> {
    let own = OwnPicture::open(bytes);
    let has_no_rule = settings.rule.is_none() && settings.rule_text.is_none();
    if let Some(rule) = own.as_ref().and_then(OwnPicture::other_rule_than_pulse).filter(|_| has_no_rule) {
        return Err(needs_rule(format!(
            "{file} was saved under rule {}, and holds only its cells",
            quoted(rule)
        )));
    }
    let (mut note, mut is_whole) = (None, false);
    let mut loaded = from_array(settings, file, |rule| {
        let (rule, grid) = (&rule.in_wolfram_form(WolframForm::Picture), settings.own_grid()?);
        let fits = |size: Size| Area::from(grid.size_or(size)).contains(size.into());
        if let Some(own) = own.filter(|own| fits(own.size()) && own.has_states_of(rule)) {
            is_whole = !own.shows_wells();
            return own.into_cells(rule).map_err(|error| error.located(file, None));
        }
        let mut picture = Picture::read(file, bytes, rule)?;
        let size = picture.size();
        picture.shrink_to_fit(grid.size_or(size));
        note =
            (picture.size() != size).then(|| format!("{file} is scaled from {size} to {}", picture.size()));
        picture.into_cells(rule)
    })?;
    loaded.notes.extend(note.map(Message::from));
    Ok(Loaded { only_in_input: (!is_whole).then_some("its own pixels"), ..loaded })
}

fn needs_rule(cause: String) -> Error {
    Error::input(message![cause, ": say which rule it is for, with ", Setting::named("rule")])
}

fn no_rule_note(file: &str) -> Message {
    message![
        format!("{file} names no rule, so it runs under the pulse rule; "),
        Setting::named("rule"),
        " gives another"
    ]
}
