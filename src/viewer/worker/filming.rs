//! What the worker does with a film: it previews it, saves its script, and records it.

use std::cell::RefCell;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::messages::Report;
use super::motion::Course;
use super::preview::Preview;
use super::session::Session;
use crate::error::{Error, Result};
use crate::format::load::Request;
use crate::format::output::{PendingFile, unfinished_note};
use crate::format::{paths, save};
use crate::record::{Compression, Director, InitialState, Output, Recorded, Script, Video, record_film};
use crate::viewer::forms::Purpose;

impl Session {
    pub fn preview(&mut self, script: Script) -> Result<()> {
        self.prepare(&script)?;
        self.motion.set(Course::Previewing(Box::new(Preview::new(script))));
        Ok(())
    }

    /// The run comes back to where it stood.
    pub fn record(&mut self, script: &Script, path: &Path) -> Result<()> {
        self.prepare(script)?;
        let (output, size) = (Output::named(path)?, script.resolution);
        if let Output::Poster(_) | Output::Piped = output {
            return Err(Error::input(
                "a film is .mp4, .webm, .gif, .y4m, or numbered frames such as frames/%05d.png",
            ));
        }
        output.check_size(size)?;
        let video = Video { size, rate: script.rate, chroma: output.usual_chroma(size) };
        let sink = output.open(video, &Compression::default())?;

        let Self { document, canvas, reporter, inbox, device, .. } = self;
        let (origin, inbox) = (document.run.step(), RefCell::new(inbox));
        let progress = |frames| reporter.send(Report::Recording(Some((frames, script.frames()))));
        let stop = || {
            device.wait_until_free();
            inbox.borrow_mut().says_stop()
        };
        progress(0);
        let mut director = Director::default();
        let Recorded { frames, own_name, outcome } = record_film(
            &mut document.run,
            &mut canvas.capturer,
            (script, &mut director),
            sink,
            &progress,
            &stop,
        );
        reporter.send(Report::Recording(None));
        self.motion.set(Course::To(origin));
        match own_name {
            Some(own) => {
                self.reporter.note(format!("Recorded {frames} frames: {}.", unfinished_note(path, &own)))
            }
            None if frames > 0 => {
                self.reporter.note(format!("Recorded {frames} frames to {}.", path.display()))
            }
            None => {}
        }
        outcome.or_else(|error| if error.is_interruption() { Ok(()) } else { Err(error) })
    }

    pub fn save_script(&mut self, script: Script, path: &Path) -> Result<()> {
        script.check(&InitialState::of_run(&self.document.run))?;
        self.protect_inputs(path, Purpose::SaveScript)?;
        let (mut file, mut notes) = (PendingFile::create(path)?, vec![format!("Saved {}.", path.display())]);
        let (field, is_whole) = match self.document.unchanged_request() {
            Some(request) => (request.clone(), true),
            None => {
                let (snapshot, is_whole) = self.save_start(&script, path, &mut notes)?;
                (Request { input: Some(snapshot), ..Request::default() }, is_whole)
            }
        };
        let text = script.to_toml(&field, paths::folder(path));
        file.write_all(text.as_bytes()).map_err(|cause| file.failure(cause))?;
        file.commit()?;
        self.reporter.note(notes.join("\n"));
        let saved = is_whole.then_some(script);
        self.document.film.saved.clone_from(&saved);
        self.reporter.send(Report::ScriptSaved(saved));
        Ok(())
    }

    /// Saves a field that no file holds beside a script, as it is after the last edit before the film. Gives its path,
    /// and whether the film has no later edits.
    fn save_start(
        &mut self,
        script: &Script,
        path: &Path,
        notes: &mut Vec<String>,
    ) -> Result<(PathBuf, bool)> {
        let steps = || script.keyframes.iter().map(|keyframe| keyframe.step);
        let (run, first, last) =
            (&mut self.document.run, steps().min().unwrap_or(0), steps().max().unwrap_or(0));
        let start = run.edited_steps().filter(|&step| step <= first).last().unwrap_or(run.earliest_step());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| path.with_file_name(format!("{stem}-start-{number}.pfs")));
        let snapshot = names.find(|name| !name.exists()).expect("the numbers never end");

        let (origin, go_on) = (run.step(), &mut |_| ControlFlow::Continue(()));
        let saved = run.seek(start, go_on).and_then(|()| save::save(&snapshot, run.run_state()?, 0, None));
        run.seek(origin, go_on).and(saved)?;
        notes.push(format!("Its field is in {}.", snapshot.display()));
        let left_out = run.edited_steps().find(|&step| step > start && step <= last);
        if let Some(step) = left_out {
            notes.push(format!(
                "A script cannot hold the edits from step {step} on, so the film is still unsaved. Record it here."
            ));
        }
        Ok((snapshot, left_out.is_none()))
    }

    /// A film must not depend on what was on show before it.
    fn prepare(&mut self, script: &Script) -> Result<()> {
        self.motion.set(Course::Still);
        self.outdate();
        self.canvas.capturer.renderer.forget_ages();
        script.check(&InitialState::of_run(&self.document.run))
    }
}
