//! Where a film stands at each frame: its step, its look, its caption, and how far its camera has come.

use super::Script;
use super::keyframe::{Ease, Keyframe};
use crate::colour::Look;
use crate::render::Caption;

/// Seconds in which a caption fades in or out.
const CAPTION_FADE: f64 = 0.4;
/// Seconds for which the last keyframe is held if it brings a new caption, so that there is time to read it.
const LAST_CAPTION: f64 = 3.0;

/// One frame of a script.
pub(in crate::record) struct FramePosition<'a> {
    pub seconds: f64,
    pub step: u64,
    /// The keyframes that it lies between, and the eased share of the way from one to the other.
    pub from: &'a Keyframe,
    pub to: &'a Keyframe,
    pub share: f64,
    pub caption: Option<Caption>,
}

impl FramePosition<'_> {
    pub fn look(&self) -> Look {
        self.from.look.towards(&self.to.look, self.share as f32)
    }

    /// A number that each keyframe has, as it is now.
    pub fn between(&self, value: fn(&Keyframe) -> f64) -> f64 {
        value(self.from) + (value(self.to) - value(self.from)) * self.share
    }
}

impl Script {
    /// The first frame shows the first keyframe, and the last frame the last.
    pub fn frames(&self) -> u64 {
        let gaps = self.length() / self.rate.time_of(1);
        self.cadence.map_or((gaps - 1e-6).ceil() as u64 + 1, |cadence| cadence.frames())
    }

    pub(in crate::record) fn moment(&self, frame: u64) -> FramePosition<'_> {
        let (keyframes, seconds) = (&self.keyframes, self.rate.time_of(frame));
        if let (Some(cadence), [from, to]) = (self.cadence, &keyframes[..]) {
            let (step, share) =
                (from.step + cadence.steps_before(frame), to.ease.apply(cadence.share_before(frame)));
            return FramePosition { seconds, step, from, to, share, caption: None };
        }
        // A frame that falls on a keyframe must not be taken for one just before it.
        let index = keyframes.partition_point(|keyframe| keyframe.time <= seconds + 1e-7).max(1) - 1;
        let (from, caption) = (&keyframes[index], self.caption(index, seconds));
        let Some(to) = keyframes.get(index + 1) else {
            return FramePosition { seconds, step: from.step, from, to: from, share: 0.0, caption };
        };
        let share = ((seconds - from.time) / (to.time - from.time)).max(0.0);
        let way = from.step.abs_diff(to.step);
        // Steps that fall exactly on frames must not be lost to rounding either.
        let taken = ((way as f64 * self.share_of_steps(index, share) + 1e-6) as u64).min(way);
        let step = if to.step > from.step { from.step + taken } else { from.step - taken };
        FramePosition { seconds, step, from, to, share: to.ease.apply(share), caption }
    }

    /// Seconds from the first frame to the last.
    fn length(&self) -> f64 {
        match &self.keyframes[..] {
            [.., before, last] if before.caption == last.caption => last.time,
            [.., last] if !last.caption.is_empty() => last.time + LAST_CAPTION,
            keyframes => keyframes.last().map_or(0.0, |last| last.time),
        }
    }

    /// The share of the steps after a keyframe that have been taken after a `share` of their time.
    ///
    /// The smooth way is a monotone cubic, as Fritsch and Butland give it. Its speed has no jumps, is 0 where time pauses or
    /// turns round, and never carries it past a keyframe's step.
    fn share_of_steps(&self, index: usize, share: f64) -> f64 {
        // The seconds and the mean speed of the way that begins at a keyframe.
        let way = |index: usize| {
            let [from, to] =
                self.keyframes.get(index..)?.first_chunk().filter(|[_, to]| to.ease != Ease::Cut)?;
            Some((
                to.time - from.time,
                (i128::from(to.step) - i128::from(from.step)) as f64 / (to.time - from.time),
            ))
        };
        let ease = self.keyframes[index + 1].ease;
        let Some((seconds, speed)) = way(index).filter(|&(_, speed)| ease == Ease::Smooth && speed != 0.0)
        else {
            return ease.apply(share);
        };
        // The speed where this way meets another, as a multiple of its own mean.
        let meeting = |other: Option<(f64, f64)>| match other {
            None => 1.0,
            Some((_, other_speed)) if other_speed * speed <= 0.0 => 0.0,
            Some((other_seconds, other_speed)) => {
                let (own, others) = (2.0 * other_seconds + seconds, other_seconds + 2.0 * seconds);
                (own + others) / (own + others * speed / other_speed)
            }
        };
        let (first, last) = (meeting(index.checked_sub(1).and_then(way)), meeting(way(index + 1)));
        let rest = 1.0 - share;
        share * rest * (first * rest - last * share) + ease.apply(share)
    }

    /// A caption fades in after its keyframe and out before the next one that has another, but not at the film's ends.
    fn caption(&self, index: usize, seconds: f64) -> Option<Caption> {
        let text = &self.keyframes[index].caption;
        let differs = |keyframe: &Keyframe| keyframe.caption != *text;
        let start =
            self.keyframes[..index].iter().rposition(differs).map(|before| self.keyframes[before + 1].time);
        let end = self.keyframes[index..].iter().find(|keyframe| differs(keyframe)).map(|next| next.time);
        let margins = [start.map(|start| seconds - start), end.map(|end| end - seconds)];
        let opacity = margins.into_iter().flatten().fold(CAPTION_FADE, f64::min) / CAPTION_FADE;
        (!text.trim().is_empty() && opacity > 0.0)
            .then(|| Caption { text: text.clone(), opacity: opacity as f32 })
    }
}
