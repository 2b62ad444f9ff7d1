//! Turns patches into stored rows and back.
