//! What a shader declares, as naga parses it. The host binds resources by these names, and checks its own
//! structs against these layouts.

use naga::{AddressSpace, ScalarKind, StorageAccess, TypeInner};
use wgpu::{VertexAttribute, VertexFormat};

use super::shader::Shader;
use crate::error::{Error, Result};

/// One resource of a shader's bind group 0.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    /// The name of its variable in the shader.
    pub name: String,
    pub number: u32,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    Uniform {
        bytes: u32,
    },
    Storage {
        read_only: bool,
    },
    /// A texture or a sampler.
    Handle,
}

impl Shader {
    pub(super) fn parse(&self) -> Result<naga::Module> {
        naga::front::wgsl::parse_str(self.source()).map_err(|cause| {
            Error::run(format!(
                "the {} shader is invalid: {}",
                self.label(),
                cause.emit_to_string(self.source())
            ))
        })
    }

    /// Every resource that the shader declares, whether or not this variant uses it.
    pub fn bindings(&self) -> Result<Vec<Binding>> {
        let module = self.parse()?;
        let binding = |variable: &naga::GlobalVariable| {
            let kind = match variable.space {
                AddressSpace::Uniform => {
                    BindingKind::Uniform { bytes: module.types[variable.ty].inner.size(module.to_ctx()) }
                }
                AddressSpace::Storage { access } => {
                    BindingKind::Storage { read_only: !access.contains(StorageAccess::STORE) }
                }
                _ => BindingKind::Handle,
            };
            Some(Binding { name: variable.name.clone()?, number: variable.binding.as_ref()?.binding, kind })
        };
        Ok(module.global_variables.iter().filter_map(|(_, variable)| binding(variable)).collect())
    }

    /// What the vertex shader takes for each instance, if anything: the length of its struct, and where the members lie in it.
    pub fn instance_layout(&self) -> Result<Option<(u64, Vec<VertexAttribute>)>> {
        let module = self.parse()?;
        let vertex = module.entry_points.iter().filter(|entry| entry.stage == naga::ShaderStage::Vertex);
        let attribute = |member: &naga::StructMember| {
            let Some(naga::Binding::Location { location, .. }) = member.binding else { return None };
            let format = vertex_format(&module.types[member.ty].inner)?;
            Some(VertexAttribute { format, offset: member.offset.into(), shader_location: location })
        };
        let mut arguments = vertex.flat_map(|entry| &entry.function.arguments);
        Ok(arguments.find_map(|argument| match &module.types[argument.ty].inner {
            TypeInner::Struct { members, span } => {
                Some(((*span).into(), members.iter().filter_map(attribute).collect()))
            }
            _ => None,
        }))
    }

    /// The name and offset of each member of a struct, and its size in bytes. A final array of no fixed length is
    /// left out, so the size is then where that array begins.
    #[cfg(test)]
    pub fn struct_layout(&self, name: &str) -> (Vec<(String, usize)>, usize) {
        use naga::ArraySize;
        let module = self.parse().unwrap();
        let found = module.types.iter().find(|(_, declared)| declared.name.as_deref() == Some(name));
        let Some(TypeInner::Struct { members, span }) = found.map(|(_, declared)| &declared.inner) else {
            panic!("the {} shader has no struct {name}", self.label());
        };
        let (open, fixed): (Vec<_>, Vec<_>) = members.iter().partition(|member| {
            matches!(module.types[member.ty].inner, TypeInner::Array { size: ArraySize::Dynamic, .. })
        });
        let offsets = fixed.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize));
        (offsets.collect(), open.first().map_or(*span, |array| array.offset) as usize)
    }
}

/// The format of a 32-bit scalar or vector.
fn vertex_format(declared: &TypeInner) -> Option<VertexFormat> {
    use VertexFormat::*;
    let (length, scalar) = declared.vector_size_and_scalar()?;
    let formats = match scalar.kind {
        ScalarKind::Float => [Float32, Float32x2, Float32x3, Float32x4],
        ScalarKind::Sint => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        _ => [Uint32, Uint32x2, Uint32x3, Uint32x4],
    };
    Some(formats[length.map_or(0, |length| length as usize - 1)])
}

/// Asserts that a Rust struct has the members, offsets and size of the shader's struct of the same name:
/// `assert_same_layout!(shader, Job { tile, slab })`. Padding that only Rust spells out is not listed.
#[cfg(test)]
macro_rules! assert_same_layout {
    ($shader:expr, $name:ident { $($member:ident),+ $(,)? }) => {
        assert_eq!(
            $shader.struct_layout(stringify!($name)),
            (
                vec![$((stringify!($member).to_owned(), std::mem::offset_of!($name, $member))),+],
                size_of::<$name>()
            ),
            stringify!($name)
        )
    };
}
#[cfg(test)]
pub(crate) use assert_same_layout;
