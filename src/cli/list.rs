//! `pulsefield list`: the built-in scenes and rules.

use super::console;
use crate::error::Result;
use crate::format::load::{self, SceneInfo};
use crate::rule::language::BUILT_IN;

pub(super) fn execute() -> Result<()> {
    let scenes = load::scenes();
    let width = scenes.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    console::print("Scenes, to open with `pulsefield NAME`:")?;
    for SceneInfo { name, about, .. } in scenes {
        console::print(format_args!("  {name:<width$}  {about}"))?;
    }
    let rules: Vec<_> = BUILT_IN.iter().map(|built_in| built_in.name).collect();
    console::print(format_args!("\nRules, for `--rule NAME`:\n  pulse, {}", rules.join(", ")))?;
    console::print("  or a rulestring such as B36/S23, or a .rules or .rule file")
}
