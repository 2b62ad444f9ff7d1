//! The film that is being made in the window.

use pulsefield::film::{Keyframe, Script};

#[derive(Clone, Debug, Default)]
pub(super) struct Film {
    pub script: Script,
    /// The script as it was last opened or saved.
    pub saved: Option<Script>,
    /// While it is being recorded: the frames that are written, and how many there will be.
    pub recording: Option<(u64, u64)>,
}

impl Film {
    /// Seconds from a keyframe to one that is added after it, and the fewest that they can be apart.
    const USUAL_GAP: f64 = 3.0;
    const LEAST_GAP: f64 = 0.1;

    pub fn of(script: Script) -> Self {
        Self { saved: Some(script.clone()), script, recording: None }
    }

    pub fn is_empty(&self) -> bool {
        self.script.keyframes.is_empty()
    }

    pub fn is_unsaved(&self) -> bool {
        !self.is_empty() && self.saved.as_ref() != Some(&self.script)
    }

    pub fn add(&mut self, keyframe: Keyframe) {
        let time = self.script.keyframes.last().map_or(0.0, |last| last.time + Self::USUAL_GAP);
        self.script.keyframes.push(Keyframe { time, ..keyframe });
    }

    /// If the keyframe's time changes, all later ones move with it.
    pub fn set(&mut self, index: usize, keyframe: Keyframe) {
        let keyframes = &mut self.script.keyframes;
        let Some(old_time) = keyframes.get(index).map(|old| old.time) else { return };
        let time = match index.checked_sub(1) {
            Some(before) if keyframe.time != old_time => {
                keyframe.time.max(keyframes[before].time + Self::LEAST_GAP)
            }
            _ => old_time,
        };
        keyframes[index] = Keyframe { time: old_time, ..keyframe };
        self.shift(index, time - old_time);
    }

    pub fn remove(&mut self, index: usize) {
        if index < self.script.keyframes.len() {
            self.script.keyframes.remove(index);
        }
        self.shift(0, self.script.keyframes.first().map_or(0.0, |first| -first.time));
    }

    /// Times are kept to a millionth of a second, so that a script does not fill with the traces of rounding.
    fn shift(&mut self, from: usize, seconds: f64) {
        for keyframe in self.script.keyframes[from..].iter_mut().filter(|_| seconds != 0.0) {
            keyframe.time = ((keyframe.time + seconds) * 1e6).round() / 1e6;
        }
    }
}
