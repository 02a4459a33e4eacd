// The steps of `fft` around cuFFT; src/questions/fft/transform.rs explains the layout.
//
// A slice is a batch of complex transforms. Each holds 2 * digits windows: those of the real
// parts, then those of the imaginary. `place` says where each window lies. In the other kernels a
// thread owns the same points of every one of them, and `read` queues the positions with low
// counts, with the index of the seed in `detail`.

#include "queue.cuh"

constexpr int THREADS = 256;

MIRRORED struct PatchArgs {
    Rect rect;
    u64 first_window;
    u32 first_seed;  // In the list of seeds.
};

MIRRORED struct __align__(16) WindowArgs {
    u64 seed;
    ChunkPos corner;
    u32 columns, rows;  // Of positions; none if the window only fills up a transform.
    u64 seed_index;
};

// The positions that a window decides.
MIRRORED struct Step {
    u32 columns, rows;
};

MIRRORED struct Slice {
    u64 key;
    float4* points;  // Two complex numbers each.
    WindowArgs* windows;
    u32 transforms, length_bits, height_bits, digits;
    float base, top_weight, middle, bias, threshold;
};

DEVICE u32 thread_index() {
    return blockIdx.x * THREADS + threadIdx.x;
}

// A thread places window `first + index`, unless that is `end` or later.
extern "C" __global__ void __launch_bounds__(THREADS)
place(Slice slice, const PatchArgs* patches, u32 patch_count, const u64* seeds, Step step, u64 first, u64 end) {
    if (thread_index() >= slice.transforms * 2 * slice.digits) return;
    u64 index = first + thread_index();
    WindowArgs window = {};
    if (index < end) {
        u32 low = 0;
        for (u32 high = patch_count; high - low > 1;) {
            u32 middle = (low + high) / 2;
            (patches[middle].first_window <= index ? low : high) = middle;
        }
        PatchArgs patch = patches[low];
        Rect rect = patch.rect;
        u32 across = (rect.max.x - rect.min.x) / step.columns + 1, tiles = across * ((rect.max.z - rect.min.z) / step.rows + 1);
        u32 own = index - patch.first_window, tile = own % tiles, seed = patch.first_seed + own / tiles;
        ChunkPos corner = {rect.min.x + (int)(tile % across * step.columns), rect.min.z + (int)(tile / across * step.rows)};
        window = {seeds[seed], corner, min(step.columns, rect.max.x - corner.x + 1), min(step.rows, rect.max.z - corner.z + 1), seed};
    }
    slice.windows[thread_index()] = window;
}

// Four points in a column of a transform.
struct Quad {
    u32 transform, column, row;
};

DEVICE Quad own_quad(const Slice& slice) {
    u32 point = thread_index() * 4, within = point & ((1u << slice.length_bits) - 1);
    return {point >> slice.length_bits, within >> slice.height_bits, within & ((1u << slice.height_bits) - 1)};
}

extern "C" __global__ void __launch_bounds__(THREADS) fill(Slice slice) {
    Quad quad = own_quad(slice);
    if (quad.transform >= slice.transforms) return;
    const WindowArgs* window = slice.windows + quad.transform * 2 * slice.digits;
    float values[2][4];
#pragma unroll
    for (int part = 0; part < 2; part++) {
#pragma unroll
        for (int row = 0; row < 4; row++) values[part][row] = -slice.middle;
        float weight = 1;
        for (u32 digit = 0; digit < slice.digits; digit++, window++, weight *= slice.base) {
            ChunkPos corner = window->corner;
            u64 without_z = window->seed + x_term(corner.x + quad.column);
#pragma unroll
            for (int row = 0; row < 4; row++) {
                if (is_slime(slice.key, without_z + z_term(corner.z + quad.row + row))) values[part][row] += weight;
            }
        }
    }
    slice.points[thread_index() * 2] = make_float4(values[0][0], values[1][0], values[0][1], values[1][1]);
    slice.points[thread_index() * 2 + 1] = make_float4(values[0][2], values[1][2], values[0][3], values[1][3]);
}

extern "C" __global__ void __launch_bounds__(THREADS) multiply(Slice slice, const float4* factors) {
    if (thread_index() >> (slice.length_bits - 1) >= slice.transforms) return;
    float4 a = slice.points[thread_index()], b = __ldg(factors + (thread_index() & ((1u << (slice.length_bits - 1)) - 1)));
    slice.points[thread_index()] =
        make_float4(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w, a.z * b.w + a.w * b.z);
}

extern "C" __global__ void __launch_bounds__(THREADS) read(Slice slice, Queue<Report> reports) {
    Quad quad = own_quad(slice);
    if (quad.transform >= slice.transforms) return;
    float4 north = slice.points[thread_index() * 2], south = slice.points[thread_index() * 2 + 1];
    float rests[8] = {north.x, north.y, north.z, north.w, south.x, south.y, south.z, south.w};
#pragma unroll
    for (int value = 0; value < 8; value++) rests[value] = floorf(rests[value] + slice.bias) + 0.5f;
    float weight = slice.top_weight;
    for (int digit = slice.digits - 1; digit >= 0; digit--, weight = rintf(weight / slice.base)) {
        float inverse = 1 / weight;
        u32 low_counts = 0;
#pragma unroll
        for (int value = 0; value < 8; value++) {
            float count = floorf(rests[value] * inverse);
            rests[value] -= count * weight;
            if (count <= slice.threshold) low_counts |= 1u << value;
        }
        for (; low_counts; low_counts &= low_counts - 1) {
            u32 value = __ffs(low_counts) - 1, row = quad.row + value / 2;
            WindowArgs window = slice.windows[(quad.transform * 2 + value % 2) * slice.digits + digit];
            if (quad.column < window.columns && row < window.rows) {
                reports.push({{window.corner.x + (int)quad.column, window.corner.z + (int)row}, window.seed_index});
            }
        }
    }
}
