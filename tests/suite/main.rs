//! Tests of the built program. They share one binary, since each takes long to link.

mod bench;
mod cells;
mod docs;
mod golly;
mod language;
mod library;
mod record;
mod run;
mod run_faults;
mod snapshots;
mod support;
mod validation;
mod window;
