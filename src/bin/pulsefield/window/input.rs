//! Keeping input in order when a frame holds much of it.

use egui::Event;

/// Cuts a frame's events so that each action is handled after those before it have had their effect. However
/// slow frames get, a click and then a key, or a key and then typing, do what they would have.
pub(super) fn one_action_each(events: Vec<Event>) -> Vec<Vec<Event>> {
    let mut groups: Vec<Vec<Event>> = Vec::new();
    for event in events {
        match groups.last_mut() {
            Some(group) if group.last().is_some_and(|last| goes_with(last, &event)) => group.push(event),
            _ => groups.push(vec![event]),
        }
    }
    if groups.is_empty() { vec![Vec::new()] } else { groups }
}

fn goes_with(last: &Event, next: &Event) -> bool {
    match (last, next) {
        (Event::PointerButton { .. }, _) | (_, Event::PointerButton { .. }) => false,
        (_, Event::Key { pressed: true, .. } | Event::Copy | Event::Cut | Event::Paste(_)) => false,
        // egui knows only where the pointer ended up, and scrolling zooms at where it was.
        (Event::MouseWheel { .. }, Event::PointerMoved(_) | Event::PointerGone) => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers, PointerButton, Pos2};

    use super::*;

    #[test]
    fn buttons_stand_alone_and_a_key_keeps_its_text() {
        let (pos, modifiers) = (Pos2::ZERO, Modifiers::NONE);
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let key = Event::Key { key: Key::G, physical_key: None, pressed: true, repeat: false, modifiers };
        let groups = [
            vec![button(true)],
            vec![Event::PointerMoved(pos), Event::PointerMoved(pos)],
            vec![button(false)],
            vec![key.clone(), Event::Text("g".into())],
            vec![key],
        ];
        assert_eq!(one_action_each(groups.concat()), groups);
        assert_eq!(one_action_each(Vec::new()), [[]]);
    }
}
