//! Making a film: its keyframes, its preview, its script and its recording.

use super::{Desktop, Workbench};
use crate::record::{Framing, Keyframe, Script};
use crate::viewer::command::{FilmCommand, Question};
use crate::viewer::film::Film;
use crate::viewer::forms::Purpose;
use crate::viewer::worker::Job;

pub(super) const NO_KEYFRAMES: &str =
    "The film has no keyframes yet. Add the present view as one, from the Film menu.";

impl Workbench {
    pub fn open_film(&mut self, script: Script) {
        if let Some(first) = script.keyframes.first() {
            self.state.lens.set_look(first.look.clone());
        }
        self.state.film = Film::of(script);
    }

    pub(super) fn apply_to_film(&mut self, command: FilmCommand, desktop: &mut dyn Desktop) {
        let (present, film) = (self.present_keyframe(), &mut self.state.film);
        let script = film.script.clone();
        match command {
            FilmCommand::Add => {
                film.add(present);
                self.note(format!("Added keyframe {}.", script.keyframes.len() + 1));
            }
            FilmCommand::Retake(index) => {
                if let Some(Keyframe { time, caption, ease, .. }) = script.keyframes.get(index).cloned() {
                    film.set(index, Keyframe { time, caption, ease, ..present });
                }
            }
            FilmCommand::Set(index, keyframe) => film.set(index, *keyframe),
            FilmCommand::Remove(index) => film.remove(index),
            FilmCommand::Show(index) => self.show_keyframe(&script, index),
            FilmCommand::SetFormat(resolution, rate) => film.script = Script { resolution, rate, ..script },
            FilmCommand::Preview | FilmCommand::Save(_) | FilmCommand::Record(_) if film.is_empty() => {
                self.note(NO_KEYFRAMES)
            }
            FilmCommand::Preview if self.state.status.previewed.is_some() => self.halt(Job::Stop),
            FilmCommand::Preview => self.halt(Job::Preview(script)),
            FilmCommand::Save(path) => self.conclude(Job::SaveScript(script, path)),
            FilmCommand::Record(path) => {
                self.state.running = false;
                self.conclude(Job::Record(script, path));
            }
            FilmCommand::StopRecording => self.halt(Job::Stop),
            FilmCommand::SaveAndLeave(departure) => {
                self.after_script = Some(departure);
                self.ask(Question::File(Purpose::SaveScript));
            }
            FilmCommand::DiscardAndLeave(departure) => self.ask_about_edits(departure, desktop),
        }
    }

    pub(super) fn script_saved(&mut self, script: Script, desktop: &mut dyn Desktop) {
        self.state.film.saved = Some(script);
        if let Some(departure) = self.after_script.take() {
            self.ask_to_leave(departure, desktop);
        }
    }

    fn present_keyframe(&self) -> Keyframe {
        let keyframe = self.state.lens.keyframe(&self.state.film.script);
        Keyframe { view: if self.state.following { Framing::Follow } else { keyframe.view }, ..keyframe }
    }

    fn show_keyframe(&mut self, script: &Script, index: usize) {
        let Some(keyframe) = script.keyframes.get(index) else { return };
        self.halt(Job::GoTo(keyframe.step));
        let is_found = self.state.lens.show(keyframe, script);
        self.set_following(!is_found);
    }
}
