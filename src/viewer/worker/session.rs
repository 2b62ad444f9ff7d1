//! The worker's loop: do the jobs, take a batch of steps, tell the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::canvas::Canvas;
use super::document::Document;
use super::motion::{Course, Motion, Trace};
use super::pace::Chore;
use super::{Change, Inspection, Job, Opening, Report, Status, Turnstile, editing};
use crate::engine::Options;
use crate::error::{Fault, Result};
use crate::field::Place;
use crate::format::{load, lookup};
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::viewer::shapes::Region;
use crate::viewer::watch::FileWatch;

/// How long a batch of steps takes on a GPU: half a frame.
const SLICE: Duration = Duration::from_millis(8);
/// A frame costs a software adapter so much that shorter batches would leave little time to step.
const SOFTWARE_SLICE: Duration = Duration::from_millis(30);

pub(super) struct Session {
    document: Document,
    options: Options,
    rule_paths: Vec<PathBuf>,
    motion: Motion,
    canvas: Canvas,
    watch: Option<FileWatch>,
    /// Whether the rule has yet to take its first step, which compiles its shaders.
    cold: bool,

    counting: bool,
    count: Chore,
    inspected: Option<Place>,
    inspection: Option<Inspection>,
    inspect: Chore,

    /// Whether the window's status is out of date.
    news: bool,
    mark: Option<u64>,
    /// For the file watch to send jobs with.
    jobs: Sender<Job>,
    report: Box<dyn Fn(Report) + Send>,
}

impl Session {
    pub fn new(
        gpu: &Gpu,
        document: Document,
        options: Options,
        rule_paths: Vec<PathBuf>,
        jobs: Sender<Job>,
        report: Box<dyn Fn(Report) + Send>,
    ) -> Self {
        let mut session = Self {
            document,
            options,
            rule_paths,
            motion: Motion::new(if gpu.is_software() { SOFTWARE_SLICE } else { SLICE }),
            canvas: Canvas::new(gpu),
            watch: None,
            cold: true,
            counting: false,
            count: Chore::new(),
            inspected: None,
            inspection: None,
            inspect: Chore::new(),
            news: false,
            mark: None,
            jobs,
            report,
        };
        session.watch_rule();
        session
    }

    /// While the run is still, this sleeps until a job comes.
    pub fn serve(mut self, inbox: &Receiver<Job>, turnstile: &Turnstile) {
        loop {
            let first = match self.motion.due(Instant::now()) {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            // Jobs that come later wait for the next round, or a long stroke would never be drawn.
            for job in first.into_iter().chain(inbox.try_iter()).collect::<Vec<_>>() {
                if matches!(job, Job::Finish) {
                    return;
                }
                turnstile.pass();
                self.attempt(job);
            }
            turnstile.pass();
            self.publish();
            let now = Instant::now();
            if self.motion.due(now).is_some_and(|due| due <= now) {
                self.advance();
                // The queue is empty now, so this waits for no drawing.
                self.measure().unwrap_or_else(|error| self.fail(&error));
                self.publish();
            }
        }
    }

    /// The window waits for the outcome of an open or a save, so it hears of that either way.
    fn attempt(&mut self, job: Job) {
        let if_failed = match job {
            Job::Open(_) => Some(Report::NotOpened),
            Job::Save(..) => Some(Report::NotSaved),
            _ => None,
        };
        if let Err(error) = self.perform(job) {
            self.fail(&error);
            if_failed.into_iter().for_each(&self.report);
        }
    }

    fn perform(&mut self, job: Job) -> Result<()> {
        self.news |= !matches!(job, Job::Frame(_) | Job::Mark(_));
        if !matches!(job, Job::Frame(_) | Job::Mark(_) | Job::Inspect(_) | Job::Count(_)) {
            self.motion.abandon_search(&mut self.document.run)?;
        }
        match job {
            Job::Run(speed) => self.motion.set(Course::Running(speed)),
            Job::Stop | Job::Finish => self.motion.set(Course::Still),
            Job::Step => {
                self.announce_first_step();
                self.halt_and(|document| document.run.advance(1))?;
            }
            Job::Back if self.document.run.step() == self.document.run.first_step() => {}
            Job::Back => self.halt_and(|document| document.run.back(1))?,
            Job::GoTo(step) => self.motion.set(Course::To(step.max(self.document.run.first_step()))),
            Job::Reset => self.halt_and(Document::reset)?,
            Job::LastChange(place) => {
                (self.report)(Report::Busy("Looking back…"));
                self.motion.set(Course::Tracing(Trace::new(&self.document.run, place)?));
            }

            Job::Change(change) => self.alter(|document| document.change(change))?,
            Job::Undo if self.halt_and(Document::undo)? => {}
            Job::Undo => self.note("There is nothing to undo at or before this step."),
            Job::Pick(place) if !editing::exists(self.document.run.field(), place) => {}
            Job::Pick(place) => (self.report)(Report::Picked(self.document.run.field().cell(place)?.state)),
            Job::Copy(region) => self.copy(region)?,
            Job::Cut(region) => {
                self.copy(region)?;
                self.alter(|document| document.change(Change::Clear(region)))?;
            }
            Job::Paste(text) => (self.report)(Report::Pasted(self.document.paste(&text)?)),

            Job::SetPulse(pulse) => drop(self.set_rule(Rule::Pulse(pulse))?),
            Job::UseRule(name) => self.use_rule(&name)?,
            Job::ReloadRule => self.reload_rule(),

            Job::Open(opening) => self.open(opening)?,
            Job::Save(path, world) => self.save(path, world)?,
            Job::Screenshot(path, shot) => {
                self.canvas.save(&self.document.run, &shot, &path)?;
                self.note(format!("Saved {}.", path.display()));
            }

            Job::Frame(shot) => self.canvas.want(shot),
            Job::Inspect(place) => {
                self.inspected = place;
                self.inspect.outdate();
            }
            Job::Count(counting) => self.counting = counting,
            Job::Mark(mark) => self.mark = Some(mark),
        }
        Ok(())
    }

    fn advance(&mut self) {
        self.announce_first_step();
        self.outdate();
        match self.motion.advance(&mut self.document.run) {
            Ok(news) => news.into_iter().for_each(|news| self.note(news)),
            Err(error) => {
                self.motion.set(Course::Still);
                (self.report)(Report::Stopped);
                self.fail(&error);
            }
        }
    }

    fn announce_first_step(&mut self) {
        if std::mem::take(&mut self.cold) {
            (self.report)(Report::Busy("Compiling the rule…"));
        }
    }

    fn outdate(&mut self) {
        self.news = true;
        self.canvas.outdate();
        self.count.outdate();
        self.inspect.outdate();
    }

    /// Does something that changes the field.
    fn alter<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.outdate();
        self.motion.field_changed();
        work(&mut self.document)
    }

    fn halt_and<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.motion.set(Course::Still);
        self.alter(work)
    }

    fn copy(&mut self, region: Region) -> Result<()> {
        (self.report)(Report::Copied(self.document.copy(region)?));
        self.note(format!("Copied {} as RLE.", region.size));
        Ok(())
    }

    fn set_rule(&mut self, rule: Rule) -> Result<bool> {
        (self.report)(Report::Busy("Compiling the rule…"));
        let changed = self.alter(|document| document.set_rule(rule))?;
        self.cold |= changed;
        Ok(changed)
    }

    fn use_rule(&mut self, name: &str) -> Result<()> {
        let (rule, file) = load::find_rule(name, &self.rule_paths)?;
        self.set_rule(rule)?;
        (self.document.rule_file, self.document.rule_error) = (file, None);
        self.watch_rule();
        Ok(())
    }

    /// A file with errors leaves the old rule in use.
    fn reload_rule(&mut self) {
        let Some(file) = self.document.rule_file.clone() else { return };
        let reloaded = lookup::read_rule(&file).and_then(|rule| self.set_rule(rule));
        if reloaded == Ok(true) {
            self.note(format!("Reloaded {}.", file_name(&file)));
            if let Rule::RulesFile(rules_file) = self.document.run.rule() {
                rules_file.warnings().into_iter().for_each(|warning| self.note(warning));
            }
        }
        self.document.rule_error = reloaded.err().map(|error| error.to_string());
    }

    fn watch_rule(&mut self) {
        let jobs = self.jobs.clone();
        let saved = move || drop(jobs.send(Job::ReloadRule));
        let watch = self.document.rule_file.as_deref().map(|file| FileWatch::new(file, saved));
        self.watch = watch.and_then(|watch| watch.inspect_err(|error| self.fail(error)).ok());
    }

    /// The field that is open stays if the other cannot be opened.
    fn open(&mut self, opening: Opening) -> Result<()> {
        (self.report)(Report::Busy("Opening…"));
        let (document, notes) = Document::open(opening, &self.options, &self.rule_paths)?;
        self.motion.set(Course::Still);
        (self.document, self.cold, self.inspected, self.inspection) = (document, true, None, None);
        self.outdate();
        (self.report)(Report::Opened(Box::new(self.status())));
        notes.into_iter().for_each(|note| self.note(note));
        self.watch_rule();
        Ok(())
    }

    fn save(&mut self, path: PathBuf, world: u32) -> Result<()> {
        (self.report)(Report::Busy("Saving…"));
        let (notes, whole) = self.document.save(&path, world)?;
        self.note(format!("Saved {}.\n{}", path.display(), notes.join("\n")).trim_end());
        (self.report)(Report::Saved { path, whole });
        Ok(())
    }

    fn publish(&mut self) {
        if !self.motion.is_searching() {
            self.show().unwrap_or_else(|error| self.fail(&error));
        }
        if let Some(mark) = self.mark.take() {
            (self.report)(Report::CaughtUp(mark));
        }
    }

    /// A still field's picture goes first, since measuring can take as long as a step.
    fn show(&mut self) -> Result<()> {
        self.tell();
        if let Some(picture) = self.canvas.draw(&self.document.run)? {
            (self.report)(Report::Picture(picture));
        }
        if self.motion.has_time_to_spare() {
            self.measure()?;
        }
        self.tell();
        Ok(())
    }

    fn tell(&mut self) {
        if std::mem::take(&mut self.news) {
            (self.report)(Report::Status(Box::new(self.status())));
        }
    }

    fn measure(&mut self) -> Result<()> {
        if self.motion.is_searching() {
            return Ok(());
        }
        let (document, hurried) = (&self.document, !self.motion.has_time_to_spare());
        if self.inspected.is_none() {
            self.news |= self.inspection.take().is_some();
        } else if let Some(found) =
            self.inspect.run(hurried, || self.inspected.map(|at| document.inspect(at)))
        {
            (self.inspection, self.news) = (found.transpose()?.flatten(), true);
        }
        if self.counting
            && let Some(counts) = self.count.run(hurried, || document.run.counts())
        {
            (self.report)(Report::Counted(document.run.step(), counts?));
        }
        Ok(())
    }

    pub fn status(&self) -> Status {
        let Document { run, name, rule_file, rule_error, unsaved, .. } = &self.document;
        Status {
            name: name.clone(),
            step: run.step(),
            first_step: run.first_step(),
            last_step: run.last_step(),
            goal: self.motion.goal(),
            rate: self.motion.rate(),
            sizes: run.field().sizes().into(),
            rule: run.rule().clone(),
            rule_file: rule_file.clone(),
            rule_error: rule_error.clone(),
            rule_is_old: self.document.rule_is_old(),
            can_undo: run.can_undo(),
            unsaved: *unsaved,
            inspection: self.inspection.clone(),
        }
    }

    fn note(&self, text: impl Into<String>) {
        (self.report)(Report::Note(text.into()));
    }

    fn fail(&self, error: &Fault) {
        (self.report)(Report::Failed(crate::flags::spell(error.message())));
    }
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()
}
