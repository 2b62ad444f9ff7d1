//! The thread that keeps one document's recovery copy up to date.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pulsefield::film::Script;
use pulsefield::platform::{self, JoinHandle, Receiver, Sender};
use pulsefield::{Error, JournalEntry, Message, Result};

use super::{Folder, Start, Summary};
use crate::window::worker::messages::Report;
use crate::window::worker::reporter::Reporter;

/// All of a document's unsaved work but its journal.
pub(in crate::window::worker) struct Work {
    pub start: Arc<Start>,
    pub summary: Summary,
    pub film: Script,
}

enum Order {
    /// What a timeline's journal has gained, and what is unsaved now.
    Keep(u32, Vec<JournalEntry>, Option<Box<Work>>),
    Discard,
}

/// Dropping it waits until the copy is complete, and leaves it to be offered if any work is unsaved.
pub(in crate::window::worker) struct Keeper {
    thread: Option<(Sender<Order>, JoinHandle<()>)>,
    has_root: bool,
}

impl Keeper {
    /// If the document was recovered, the copy that it came from stays until this one can take its place.
    pub fn new(root: Option<PathBuf>, recovered_from: Option<Folder>, reporter: Reporter) -> Self {
        let (orders, inbox) = platform::channel();
        let has_root = root.is_some();
        let writer = Writer { root, recovered_from, ..Writer::default() };
        let for_thread = reporter.clone();
        let thread = platform::spawn("recovery", move || writer.serve(&inbox, &for_thread));
        Self {
            thread: thread.map(|thread| (orders, thread)).map_err(|error| report(&reporter, error)).ok(),
            has_root,
        }
    }

    /// Whether there is any place for copies.
    pub fn has_root(&self) -> bool {
        self.has_root
    }

    pub fn keep(&self, timeline: u32, journal: Vec<JournalEntry>, unsaved: Option<Work>) {
        self.order(Order::Keep(timeline, journal, unsaved.map(Box::new)));
    }

    /// The user has given the work up.
    pub fn discard(&self) {
        self.order(Order::Discard);
    }

    fn order(&self, order: Order) {
        // The thread has ended if the copy is discarded already.
        if let Some((orders, _)) = &self.thread {
            orders.send(order).ok();
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.thread.take() {
            drop(orders);
            thread.join().ok();
        }
    }
}

#[derive(Default)]
struct Writer {
    root: Option<PathBuf>,
    recovered_from: Option<Folder>,
    /// It is made when there first is unsaved work.
    folder: Option<Folder>,
    timelines: BTreeMap<u32, Timeline>,
    /// The threads that write snapshots.
    snapshots: Vec<JoinHandle<()>>,
    unsaved: Option<Box<Work>>,
    /// What the folder holds.
    film: Option<Script>,
    summary: Option<Summary>,
}

/// How much of a timeline is in the folder.
#[derive(Default)]
struct Timeline {
    has_start: bool,
    journal_bytes: u64,
    unwritten: Vec<JournalEntry>,
}

impl Writer {
    fn serve(mut self, inbox: &Receiver<Order>, reporter: &Reporter) {
        let mut is_failing = false;
        while let Ok(first) = inbox.recv() {
            // Whatever came during the last write is written at once, so a slow disk falls no further behind.
            for order in [first].into_iter().chain(inbox.try_iter()) {
                let Order::Keep(timeline, journal, unsaved) = order else { return self.remove() };
                self.timelines.entry(timeline).or_default().unwritten.extend(journal);
                self.unsaved = unsaved;
            }
            // Each change tries again, but the user hears only of the first failure in a row.
            let failure = self.write(reporter).err();
            let is_news = !std::mem::replace(&mut is_failing, failure.is_some());
            failure.filter(|_| is_news).into_iter().for_each(|error| report(reporter, error));
        }
        if self.unsaved.is_none() { self.remove() } else { self.wait_for_snapshots() }
    }

    fn write(&mut self, reporter: &Reporter) -> Result<()> {
        let folder = match (&mut self.folder, &self.unsaved, &self.root) {
            (Some(folder), ..) => folder,
            (None, None, _) => return Ok(()),
            (none, Some(_), Some(root)) => none.insert(Folder::create_in(root)?),
            (None, Some(_), None) => return Err(Error::run("there is no place for it here")),
        };
        for (&number, timeline) in
            self.timelines.iter_mut().filter(|(_, timeline)| !timeline.unwritten.is_empty())
        {
            timeline.journal_bytes =
                folder.extend_journal(number, timeline.journal_bytes, &timeline.unwritten)?;
            timeline.unwritten.clear();
        }
        if let Some(Work { start, film, .. }) = self.unsaved.as_deref() {
            let timeline = self.timelines.entry(start.timeline).or_default();
            if !timeline.has_start {
                self.snapshots.extend(write_start(start, folder, reporter)?);
                timeline.has_start = true;
            }
            if self.film.as_ref() != Some(film) {
                folder.set_film(film)?;
                self.film = Some(film.clone());
            }
        }
        let summary = self.unsaved.as_ref().map(|work| &work.summary);
        if self.summary.as_ref() != summary {
            folder.set_summary(summary)?;
            self.summary = summary.cloned();
            reporter.send(Report::Kept(folder.path().into()));
        }
        self.recovered_from.take().map_or(Ok(()), Folder::remove)
    }

    fn wait_for_snapshots(&mut self) {
        self.snapshots.drain(..).for_each(|thread| _ = thread.join());
    }

    /// A copy that cannot be removed is only offered once more.
    fn remove(mut self) {
        self.wait_for_snapshots();
        self.folder.into_iter().chain(self.recovered_from).for_each(|folder| drop(folder.remove()));
    }
}

/// A snapshot of a huge field takes minutes. If a recipe can stand in for it, it is left to a thread of its own, so that
/// the edits are safe meanwhile.
fn write_start(start: &Arc<Start>, folder: &Folder, reporter: &Reporter) -> Result<Option<JoinHandle<()>>> {
    let snapshot = Start::snapshot_in(folder, start.timeline);
    let Some(recipe) = &start.recipe else { return start.write_snapshot(&snapshot).map(|()| None) };
    recipe.write(folder, start.timeline)?;
    let (own_start, reporter) = (start.clone(), reporter.clone());
    let write = move || own_start.write_snapshot(&snapshot).unwrap_or_else(|error| report(&reporter, error));
    (!recipe.lasts).then(|| platform::spawn("recovery", write)).transpose()
}

fn report(reporter: &Reporter, cause: Error) {
    reporter
        .fail(Error::run(Message::from("The recovery copy cannot be kept, so save your work: ").then(cause)));
}
