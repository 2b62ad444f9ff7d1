//! Films and posters.
