//! Making a film: its keyframes, its preview, its script and its recording.

use pulsefield::film::{Framing, Keyframe, Script};

use super::{Shell, Workbench};
use crate::window::command::{FilmCommand, Question};
use crate::window::film::Film;
use crate::window::forms::Purpose;
use crate::window::worker::Job;

pub(super) const NO_KEYFRAMES: &str =
    "The film has no keyframes yet. Add the present view as one, from the Film menu.";

/// A keyframe's input that changes a little at a time. All that it does in a row is undone at once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    Time(usize),
    Caption(usize),
}

impl Workbench {
    pub fn open_film(&mut self, film: Film) {
        if let Some(first) = film.script.keyframes.first() {
            self.state.viewport.set_look(first.look.clone());
        }
        self.state.film = film;
    }

    pub(super) fn apply_to_film(&mut self, command: FilmCommand, shell: &mut dyn Shell) {
        let (present, film) = (self.present_keyframe(&self.state.film.script), &self.state.film);
        let script = film.script.clone();
        match command {
            FilmCommand::Add => {
                if self.edit_film(None, |film| film.add(present)) {
                    self.note(format!("Added keyframe {}.", script.keyframes.len() + 1));
                }
            }
            FilmCommand::Retake(index) => {
                if let Some(Keyframe { time, caption, ease, .. }) = script.keyframes.get(index).cloned() {
                    self.edit_film(None, |film| film.set(index, Keyframe { time, caption, ease, ..present }));
                }
            }
            FilmCommand::Set(index, keyframe) => {
                let input = script.keyframes.get(index).and_then(|old| {
                    let time = (old.time != keyframe.time).then_some(Input::Time(index));
                    time.or((old.caption != keyframe.caption).then_some(Input::Caption(index)))
                });
                self.edit_film(input, |film| film.set(index, *keyframe));
            }
            FilmCommand::Remove(index) => _ = self.edit_film(None, |film| film.remove(index)),
            FilmCommand::Show(index) => self.show_keyframe(&script, index),
            FilmCommand::SetFormat(resolution, rate) => {
                self.edit_film(None, |film| (film.script.resolution, film.script.rate) = (resolution, rate));
            }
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
            FilmCommand::DiscardAndLeave(departure) => self.ask_about_edits(departure, shell),
        }
    }

    /// The worker hears of every change, since it keeps the order of Undo and the recovery copy. False if there is none.
    fn edit_film(&mut self, input: Option<Input>, edit: impl FnOnce(&mut Film)) -> bool {
        let mut film = self.state.film.clone();
        edit(&mut film);
        let job = Job::SetFilm {
            script: film.script.clone(),
            continues: input.is_some() && input == self.film_input,
        };
        if film.script == self.state.film.script || self.refuses(&job) {
            return false;
        }
        (self.state.film, self.film_input) = (film, input);
        self.send(job);
        true
    }

    /// If the script lacks something, the user gets to read that before anything is lost.
    pub(super) fn script_saved(&mut self, script: Option<Script>, shell: &mut dyn Shell) {
        self.state.film.saved = script;
        if let Some(departure) = self.after_script.take().filter(|_| self.state.film.saved.is_some()) {
            self.ask_to_leave(departure, shell);
        }
    }

    pub(super) fn present_keyframe(&self, script: &Script) -> Keyframe {
        let keyframe = self.state.viewport.keyframe(script);
        Keyframe { view: if self.state.following { Framing::Follow } else { keyframe.view }, ..keyframe }
    }

    fn show_keyframe(&mut self, script: &Script, index: usize) {
        let Some(keyframe) = script.keyframes.get(index) else { return };
        self.halt(Job::GoTo(keyframe.step));
        let is_found = self.state.viewport.show(keyframe, script);
        self.set_following(!is_found);
    }
}
