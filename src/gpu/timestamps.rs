//! Timing compute passes by the device's own clock, which leaves out the host's work and the gaps between submissions.

use std::sync::{MutexGuard, PoisonError};

use wgpu::{BufferUsages, CommandEncoder, ComputePass, QUERY_SET_MAX_QUERIES};

use super::Gpu;
use crate::error::Result;

/// Two for each pass: its start and its end.
#[derive(Debug)]
pub(super) struct Timestamps {
    set: wgpu::QuerySet,
    /// It may pass the size of the set, whose times then tell nothing.
    wanted: u32,
}

impl Gpu {
    /// Begins a pass that [`Self::time_passes`] counts.
    pub(crate) fn begin_timed_pass<'a>(&self, encoder: &'a mut CommandEncoder) -> ComputePass<'a> {
        let mut timestamps = self.timestamps();
        let timestamp_writes = timestamps.as_mut().and_then(|Timestamps { set, wanted }| {
            *wanted = wanted.saturating_add(2);
            (*wanted <= QUERY_SET_MAX_QUERIES).then(|| wgpu::ComputePassTimestampWrites {
                query_set: set,
                beginning_of_pass_write_index: Some(*wanted - 2),
                end_of_pass_write_index: Some(*wanted - 1),
            })
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }

    /// Also gives the seconds that the device spent in the timed passes of `work`, unless it has no clock or there were too many.
    pub(crate) fn time_passes<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(T, Option<f64>)> {
        if self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let (ty, count) = (wgpu::QueryType::Timestamp, QUERY_SET_MAX_QUERIES);
            let set = self.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
            *self.timestamps() = Some(Timestamps { set, wanted: 0 });
        }
        let done = work();
        let taken =
            self.timestamps().take().filter(|taken| (1..=QUERY_SET_MAX_QUERIES).contains(&taken.wanted));
        Ok((done?, taken.map(|taken| self.seconds_in(&taken)).transpose()?))
    }

    fn seconds_in(&self, Timestamps { set, wanted }: &Timestamps) -> Result<f64> {
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let (resolved, mut encoder) =
            (self.buffer("timestamps", u64::from(*wanted) * 8, usage)?, self.encoder());
        encoder.resolve_query_set(set, 0..*wanted, &resolved, 0);
        let ticks: Vec<[u64; 2]> =
            bytemuck::pod_collect_to_vec(&self.read(encoder, &[(&resolved, 0..2 * wanted)])?);
        let ticks: u64 = ticks.iter().map(|&[start, end]| end.saturating_sub(start)).sum();
        Ok(ticks as f64 * f64::from(self.queue.get_timestamp_period()) * 1e-9)
    }

    fn timestamps(&self) -> MutexGuard<'_, Option<Timestamps>> {
        self.timestamps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
