//! Tests of the built program. They share one binary, since each takes long to link.

mod language;
mod support;
mod window;
