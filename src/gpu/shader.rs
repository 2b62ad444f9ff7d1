//! Putting shaders together from `.wgsl` files and the constants that Rust supplies.

use super::Gpu;
use crate::field::Encoding;
use crate::field::layout::Tiling;

/// The text of a file under `shaders/`.
macro_rules! wgsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path))
    };
}
pub(crate) use wgsl;

/// A shader's source as it is being put together.
///
/// Files are plain WGSL, with two additions. Lines between `#for i in N` and `#end` are repeated with
/// `$i` standing for 0 to `N - 1`, where `N` is a number or a constant given before. Drivers keep an array in
/// registers only if every index is a constant, and do not all unroll loops to find that out.
/// Lines between `#if N` and `#end` are left out if `N` is 0, which saves the time to compile them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shader {
    label: &'static str,
    source: String,
    constants: Vec<(&'static str, u32)>,
    pub(super) has_finite_loops: bool,
    pub(super) has_proved_indices: bool,
}

/// Marks a buffer through which the invocations of a workgroup hand data to each other.
const COHERENT: &str = "@coherent";

impl Shader {
    pub fn new(label: &'static str) -> Self {
        Self { label, ..Self::default() }
    }

    /// Declares a `u32` constant.
    pub fn constant(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        let value = value.into();
        self.source += &format!("const {name}: u32 = {value}u;\n");
        self.constants.push((name, value));
        self
    }

    pub fn constants(self, constants: impl IntoIterator<Item = (&'static str, u32)>) -> Self {
        constants.into_iter().fold(self, |shader, (name, value)| shader.constant(name, value))
    }

    /// Declares a constant array of `u32`. WGSL has no empty arrays, so an empty list becomes a single 0.
    pub fn array(mut self, name: &str, values: impl IntoIterator<Item = u32>) -> Self {
        let values: Vec<_> = values.into_iter().map(|value| format!("{value}u")).collect();
        let values = if values.is_empty() { "0u".into() } else { values.join(", ") };
        self.source += &format!("const {name} = array({values});\n");
        self
    }

    /// Adds `common/layout.wgsl`, with the constants that describe a field's buffers.
    pub fn layout(self, encoding: &Encoding, tiling: Tiling) -> Self {
        self.constants([
            ("STATE_PLANES", encoding.state_planes()),
            ("WELL_PLANES", encoding.wells.into()),
            ("PLANES", encoding.planes()),
            ("LINK_WORDS", encoding.link_words),
            ("TILE_WORDS", tiling.tile_words),
            ("TILE_ROWS", tiling.tile_rows),
            ("GHOST_WIDTH", tiling.ghost_width),
        ])
        .include(wgsl!("common/layout.wgsl"))
    }

    pub fn include(mut self, text: &str) -> Self {
        self.source += &self.unrolled(text);
        self
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn label(&self) -> &'static str {
        self.label
    }

    /// Vouches that every loop ends, so that naga need not add a counter to each. Those cost registers.
    pub fn with_finite_loops(self) -> Self {
        Self { has_finite_loops: true, ..self }
    }

    /// Vouches that no index is out of bounds and no divisor is 0, so that naga need not check them. The shader must say why.
    pub fn with_proved_indices(self) -> Self {
        Self { has_proved_indices: true, ..self }
    }

    pub fn shares_storage(&self) -> bool {
        self.source.contains(COHERENT)
    }

    pub(super) fn without_coherent(&self) -> String {
        self.source.replace(COHERENT, "")
    }

    pub fn compile(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        // A device that lacks the feature refuses the attribute. `Gpu::can_share_storage` says whether it can do without.
        let source = match gpu.device.features().contains(wgpu::Features::MEMORY_DECORATION_COHERENT) {
            true => self.source.as_str().into(),
            false => self.without_coherent().into(),
        };
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(self.label),
            source: wgpu::ShaderSource::Wgsl(source),
        };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: !self.has_finite_loops,
            bounds_checks: !self.has_proved_indices,
            int_div_checks: !self.has_proved_indices,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: a check is left out only if `with_finite_loops` or `with_proved_indices` has vouched for it.
        unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) }
    }

    fn unrolled(&self, text: &str) -> String {
        let mut output = String::new();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some((name, count)) = loop_header(line) else {
                output.extend([line, "\n"]);
                continue;
            };
            let mut depth = 1;
            let body: Vec<_> = lines
                .by_ref()
                .take_while(|line| {
                    depth += i32::from(loop_header(line).is_some()) - i32::from(line.trim() == "#end");
                    depth > 0
                })
                .collect();
            let constant = self.constants.iter().find(|(name, _)| *name == count).map(|&(_, value)| value);
            let count = constant.or(count.parse().ok()).expect("a #for counts to a number or a constant");
            for index in 0..if name == CONDITION { count.min(1) } else { count } {
                output += &self.unrolled(&body.join("\n").replace(&format!("${name}"), &index.to_string()));
            }
        }
        output
    }
}

/// An `#if` is taken for a loop with this variable, which runs at most once.
const CONDITION: &str = "if";

fn loop_header(line: &str) -> Option<(&str, &str)> {
    let condition = line.trim().strip_prefix("#if ").map(|count| (CONDITION, count));
    condition.or_else(|| line.trim().strip_prefix("#for ")?.split_once(" in "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_keeps_its_lines_once_or_not_at_all() {
        let shader = Shader::new("test").include("#if 0\na\n#end\n#if 3\nb\n#for i in 2\n$i\n#end\n#end");
        assert_eq!(shader.source, "b\n0\n1\n");
    }

    #[test]
    fn nested_loops_unroll() {
        let shader =
            Shader::new("test").constant("N", 2u32).include("#for i in N\n#for j in 2\n$i$j\n#end\n#end\nx");
        assert_eq!(shader.source, "const N: u32 = 2u;\n00\n01\n10\n11\nx\n");
    }
}
