//! Running, and how fast.

use super::Workbench;
use crate::window::speed::Speed;
use crate::window::stride::Stride;
use crate::window::worker::Job;

impl Workbench {
    pub fn run(&mut self) {
        self.state.running = true;
        self.send(Job::Run(self.state.speed, self.state.stride));
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.state.speed = speed;
        if self.state.running {
            self.run();
        }
    }

    pub(super) fn set_stride(&mut self, stride: Stride) {
        self.state.stride = stride;
        self.set_speed(self.state.speed);
    }

    pub(super) fn find_last_change(&mut self) {
        let Some(place) = self.state.cell_in_question() else { return self.note("Point at a cell first.") };
        self.state.pinned = Some(place);
        self.halt(Job::LastChange(place));
    }
}
