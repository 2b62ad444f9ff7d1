//! The rules as plain code.
