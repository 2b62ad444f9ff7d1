//! What the tests do with a shader that they cannot run on every platform's driver.

use super::shader::Shader;

impl Shader {
    fn validated(&self) -> (naga::Module, naga::valid::ModuleInfo) {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        let module = self.parse().unwrap_or_else(|error| panic!("{error}"));
        let info = Validator::new(
            ValidationFlags::all(),
            Capabilities::MEMORY_DECORATION_COHERENT | Capabilities::SUBGROUP,
        )
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(self.source())));
        (module, info)
    }

    /// The shader as wgpu compiles a kernel for a Vulkan driver that guards its buffers itself, as those of today's cards do.
    pub fn spirv(&self) -> Vec<u32> {
        use naga::back::spv;
        use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
        let (module, info) = self.validated();
        let options = spv::Options {
            lang_version: (1, 3),
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
            force_loop_bounding: !self.has_finite_loops,
            bounds_check_policies: BoundsCheckPolicies {
                index: if self.has_proved_indices {
                    BoundsCheckPolicy::Unchecked
                } else {
                    BoundsCheckPolicy::Restrict
                },
                ..Default::default()
            },
            ..Default::default()
        };
        spv::write_vec(&module, &info, &options, None).unwrap()
    }

    /// Translates the shader for DirectX, and has glslang compile that. Microsoft's own compilers are not packaged for Linux.
    fn assert_hlsl_compiles(&self) {
        use naga::back::hlsl;
        let (module, info) = self.validated();
        let options = hlsl::Options { force_loop_bounding: !self.has_finite_loops, ..Default::default() };
        let (mut text, pipeline) = (String::new(), Default::default());
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("shader.hlsl"), for_glslang(&text)).unwrap();
        for (entry, name) in module.entry_points.iter().zip(written.entry_point_names) {
            let stage = match entry.stage {
                naga::ShaderStage::Vertex => "vert",
                naga::ShaderStage::Fragment => "frag",
                _ => "comp",
            };
            let mut compiler = std::process::Command::new("glslangValidator");
            compiler.current_dir(&folder).args([
                "-D",
                "-V",
                "-Od",
                "--keep-uncalled",
                "-S",
                stage,
                "-e",
                &name.unwrap(),
                "shader.hlsl",
            ]);
            let output = compiler.output().expect("the tests need glslangValidator");
            assert!(output.status.success(), "{}: {}", self.label(), String::from_utf8_lossy(&output.stdout));
        }
    }

    /// Leaves the text where `web/tests/shaders.test.js` finds it, since Chrome's compiler refuses some that naga takes.
    fn keep_for_chrome(&self) {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("target/shaders");
        let name =
            format!("{}-{:x}.wgsl", self.label(), xxhash_rust::xxh3::xxh3_64(self.source().as_bytes()));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(name), self.without_coherent()).unwrap();
    }

    /// Validates the shader, and translates it for Vulkan, Metal and DirectX. It needs no adapter.
    pub fn assert_portable(&self) {
        use naga::back::msl;
        let (module, info) = self.validated();
        // wgpu offers no subgroups in a browser.
        if !self.source().contains("subgroupShuffle") {
            self.keep_for_chrome();
        }
        assert!(!self.spirv().is_empty());
        self.assert_hlsl_compiles();
        assert!(
            self.shares_storage() || !self.source().lines().any(|line| line.trim() == "storageBarrier();"),
            "{}",
            self.label()
        );
        let options = msl::Options {
            lang_version: if self.shares_storage() { (3, 2) } else { (2, 1) },
            ..Default::default()
        };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(
            metal.entry_point_names.iter().all(Result::is_ok),
            "{}: {:?}",
            self.label(),
            metal.entry_point_names
        );
    }
}

/// glslang cannot cast 0 to an array, and takes a call in a constant's value for one in the function before it. So zeroing is left
/// out, and an empty function is put before each constant.
fn for_glslang(hlsl: &str) -> String {
    let adapted = |(number, line): (usize, &str)| {
        let zeroed = line.strip_suffix(")0;").and_then(|rest| rest.rsplit_once('('));
        match zeroed.map(|(before, cast)| (before.trim(), cast.split_once('[').unwrap_or((cast, "")))) {
            Some(("return", (element, lengths))) if !lengths.is_empty() => {
                format!("{element} zero[{lengths}; return zero;\n")
            }
            Some((before, _)) if before.ends_with('=') => format!("{};\n", before.trim_end_matches('=')),
            _ if line.starts_with("static const ") => format!("void before_{number}() {{}}\n{line}\n"),
            _ => format!("{line}\n"),
        }
    };
    hlsl.lines().enumerate().map(adapted).collect()
}
