//! STUB: `pulsefield run`.
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn execute(args: Args) -> Result<()> {
    todo!()
}
