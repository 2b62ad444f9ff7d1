//! Lets an engine that wraps another hand calls on to it.

/// Within an `impl Engine` or `impl Field`, defines each named method as the same call on the engine in a field:
/// `forward!(inner: rule, step)`.
macro_rules! forward {
    ($inner:ident: $($method:ident),+ $(,)?) => { $($crate::engine::forward::forward!(@ $inner $method);)+ };

    (@ref $inner:ident $method:ident($($name:ident: $type:ty),*) -> $result:ty) => {
        fn $method(&self, $($name: $type),*) -> $result {
            self.$inner.$method($($name),*)
        }
    };

    (@ $i:ident sizes) => { forward!(@ref $i sizes() -> &[$crate::field::Size]); };
    (@ $i:ident wormholes) => { forward!(@ref $i wormholes() -> &$crate::field::Wormholes); };
    (@ $i:ident topology) => { forward!(@ref $i topology() -> $crate::field::Topology); };
    (@ $i:ident background) => { forward!(@ref $i background() -> u8); };
    (@ $i:ident read) => {
        forward!(@ref $i read(world: u32, rect: $crate::field::Rect) -> Result<$crate::field::Patch>);
    };
    (@ $i:ident read_at) => {
        forward!(@ref $i read_at(world: u32, corner: $crate::field::Point, size: $crate::field::Size)
            -> Result<$crate::field::Patch>);
    };
    (@ $i:ident occupied) => { forward!(@ref $i occupied(world: u32) -> Result<Vec<$crate::field::Rect>>); };
    (@ $i:ident areas) => { forward!(@ref $i areas(world: u32) -> Result<Vec<$crate::field::Area>>); };
    (@ $i:ident tree) => { forward!(@ref $i tree() -> Option<$crate::field::quadtree::Tree<'_>>); };
    (@ $i:ident well_tree) => { forward!(@ref $i well_tree() -> Option<$crate::field::quadtree::Tree<'_>>); };

    (@ $i:ident rule) => { forward!(@ref $i rule() -> &$crate::rule::Rule); };
    (@ $i:ident step) => { forward!(@ref $i step() -> u64); };
    (@ $i:ident next_row) => { forward!(@ref $i next_row() -> Option<u32>); };
    (@ $i:ident tally) => { forward!(@ref $i tally() -> Result<$crate::rule::Tally>); };
    (@ $i:ident population) => { forward!(@ref $i population() -> Result<u128>); };
    (@ $i:ident checkpoint_bytes) => { forward!(@ref $i checkpoint_bytes() -> u64); };
    (@ $i:ident checkpoint_room) => { forward!(@ref $i checkpoint_room() -> Option<u64>); };
    (@ $i:ident spacing) => { forward!(@ref $i spacing() -> $crate::engine::Spacing); };
    (@ $i:ident is_settled) => { forward!(@ref $i is_settled() -> bool); };
    (@ $i:ident wait) => { forward!(@ref $i wait() -> Result<()>); };
    (@ $i:ident traffic) => { forward!(@ref $i traffic() -> $crate::engine::Traffic); };
    (@ $i:ident kernel) => { forward!(@ref $i kernel() -> String); };
    (@ $i:ident current_backend) => {
        forward!(@ref $i current_backend() -> Option<$crate::engine::Backend>);
    };
    (@ $i:ident planes) => { forward!(@ref $i planes() -> Option<$crate::engine::Planes<'_>>); };
    (@ $i:ident planes_corner) => { forward!(@ref $i planes_corner() -> $crate::field::Point); };
    (@ $i:ident gpu) => {
        #[cfg(feature = "gpu")]
        forward!(@ref $i gpu() -> Option<&$crate::gpu::Gpu>);
    };
}

pub(super) use forward;
