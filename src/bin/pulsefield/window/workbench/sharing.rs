//! Links and pages, and the report of a check-up.

use pulsefield::film::{Framing, Keyframe, Script};
use pulsefield::is_permalink;

use super::{Shell, Workbench};
use crate::window::command::{Command, Departure, Source};
use crate::window::dialog::{CheckUp, Dialog};
use crate::window::worker::Job;

impl Workbench {
    /// The camera and the look, as a link holds them.
    pub fn view(&self) -> String {
        self.present_keyframe(&Script::default()).to_view()
    }

    pub(super) fn show_view(&mut self, keyframe: Keyframe) {
        self.set_following(keyframe.view == Framing::Follow && self.state.allows(&Command::ToggleFollow));
        self.state.viewport.show_once_sized(keyframe);
    }

    pub(super) fn copy_permalink(&mut self, end: &str, shell: &mut dyn Shell) {
        let link = format!("{}{end}", shell.site());
        self.note(format!("Copied a link of {} characters.", indicatif::HumanCount(link.len() as u64)));
        shell.set_clipboard(link);
    }

    pub(super) fn save_page(&mut self) {
        match self.state.allows(&Command::SavePage) {
            true => self.send(Job::MakePage(self.view())),
            false => self.note("Only the browser version can save a page. Copy a link, and paste it there."),
        }
    }

    /// A link is a whole field, so it is opened and not placed.
    pub(super) fn paste(&mut self, shell: &mut dyn Shell) {
        match self.clipboard(shell) {
            Some(link) if is_permalink(&link) => {
                self.ask_to_leave(Departure::Open(Source::Permalink(link)), shell)
            }
            Some(text) => self.send(Job::Paste(text)),
            None => {}
        }
    }

    pub(super) fn follow_check_up(&mut self, news: CheckUp) {
        if let Some(Dialog::CheckUp(check_up)) = &mut self.state.dialog {
            *check_up = news;
        }
    }
}
