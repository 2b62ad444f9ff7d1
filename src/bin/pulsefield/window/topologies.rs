//! What the window calls the ways in which sides are joined.

use pulsefield::{Seam, Topology};

/// The topologies that the window offers, by name.
pub(super) const TOPOLOGIES: [(&str, Topology); 8] = {
    const TWIST: Seam = Seam::Joined { twisted: true, shift: 0 };
    [
        ("Torus", Topology::TORUS),
        ("Dead edges", Topology::DEAD),
        ("Open plane", Topology::PLANE),
        ("Klein bottle", Topology::Opposite { top_bottom: TWIST, left_right: Seam::WRAP }),
        ("Cross-surface", Topology::Opposite { top_bottom: TWIST, left_right: TWIST }),
        ("Sphere", Topology::Sphere),
        ("Horizontal tube", Topology::Opposite { top_bottom: Seam::WRAP, left_right: Seam::Open }),
        ("Vertical tube", Topology::Opposite { top_bottom: Seam::Open, left_right: Seam::WRAP }),
    ]
};

/// A name for any topology, also one that only a file can give.
pub(super) fn name_of(topology: Topology) -> &'static str {
    let Topology::Opposite { top_bottom, left_right } = topology else { return "Sphere" };
    match (TOPOLOGIES.iter().find(|(_, offered)| *offered == topology), [top_bottom, left_right]) {
        (Some((name, _)), _) => name,
        (_, [Seam::Joined { twisted: true, .. }, _] | [_, Seam::Joined { twisted: true, .. }]) => {
            "Klein bottle (as in the file)"
        }
        _ if topology.is_open() => "Strip",
        _ => "Shifted torus",
    }
}
