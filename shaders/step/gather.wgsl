// Copies scattered regions of a buffer out, one after another. An invocation takes up to CHUNK words of each run of
// one region.

struct Request {
    offset: u32,
    words: u32,
    runs: u32,
    stride: u32,
    destination: u32,
}

struct Requests {
    count: u32,
    entries: array<Request>,
}

@group(0) @binding(0) var<storage> requests: Requests;
@group(0) @binding(1) var<storage> field: array<u32>;
@group(0) @binding(2) var<storage, read_write> gathered: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= requests.count {
        return;
    }
    let request = requests.entries[id.x];
    for (var run = 0u; run < request.runs; run++) {
        for (var word = id.y * CHUNK; word < min(request.words, (id.y + 1u) * CHUNK); word++) {
            gathered[request.destination + run * request.words + word] = field[request.offset + run * request.stride + word];
        }
    }
}
