//! STUB: `pulsefield list`.
pub(super) fn execute() -> crate::error::Result<()> {
    todo!()
}
