// What the scheduler and the step kernels share. src/engine/packed/machine.rs tells when a tile is skipped.

struct Pass {
    clock: u32,
    finds_stable: u32,
    seeds_wells: u32,
    unused: u32,
}

struct Job {
    tile: u32,
    slab: u32,
}

// The tiles of one buffer, and those of them that are awake in this pass.
struct Work {
    groups: array<u32, 3>,
    count: u32,
    first_tile: u32,
    tiles: u32,
    jobs: array<Job>,
}
