//! Handing a field and its view to someone else, and taking on a view that came that way.

use pulsefield::Result;
use pulsefield::film::Keyframe;

use super::messages::{Report, SavedPage};
use super::session::Session;

impl Session {
    /// The field is of use without its view, so a bad one gets only a note.
    pub fn read_view(&self, view: &str) {
        match Keyframe::from_view(view, &(&self.document.run).into()) {
            Ok(keyframe) => self.reporter.send(Report::View(Box::new(keyframe))),
            Err(error) => self.reporter.note(error),
        }
    }

    pub fn make_permalink(&self, view: &str) -> Result<()> {
        self.reporter.send(Report::Busy("Making the link…"));
        self.document.run.permalink_with_view(view).map(|link| self.reporter.send(Report::Permalink(link)))
    }

    pub fn make_page(&self, view: String) -> Result<()> {
        self.reporter.send(Report::Busy("Making the page…"));
        let (name, snapshot) = (self.document.name.clone(), self.document.run.to_bytes("pfs")?);
        self.reporter.send(Report::Page(Box::new(SavedPage { name, view, snapshot })));
        Ok(())
    }
}
