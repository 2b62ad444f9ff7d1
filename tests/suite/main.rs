//! Tests of the built program. They share one binary, since each takes long to link.

mod cells;
mod golly;
mod language;
mod record;
mod run;
mod run_faults;
mod snapshots;
mod support;
mod window;
