// What `cluster`'s kernels share: finding the centres whose count of slime chunks under a mask is
// within a range.
//
// A block walks a piece from north to south. A word is 4 columns by 8 rows of chunks, column by
// column, and each thread makes one word a step. The 5 by 3 words around it hold the masks of its
// own 32 centres.
//
// One count bounds 16 of them at once. Where a bound is in range, the warp counts those 32 exactly,
// a lane each. For a ring of blocks it then bounds each that passes by its patches, a lane each.
// A report's `detail` is its seed's index, above its count.
//
// THREADS and PIECE_HEIGHT must be defined first.
#pragma once

#include "map.cuh"
#include "queue.cuh"

FROM_RUST(int, "search/cluster/gpu.rs", WINDOW, COUNT_BITS);
FROM_RUST(int, "game/ring.rs", REACH);
constexpr int SIDE = 2 * REACH + 1, PATCHES = 16;

// The counts from `least` to `least + span`.
MIRRORED struct Span {
    u32 least, span;
};

MIRRORED struct ClusterArgs {
    MapArgs map;
    const u32* masks;  // By word of the window, then by centre.
    // By chunk of the square, column by column, then by patch. Null for the ring of chunks.
    const unsigned short* patch_adds;
    // For the north and the south 16 centres: the union of their masks, or the intersection.
    u32 bounds[2][WINDOW];
    Span masked, by_patch;
};

DEVICE bool is_within(u32 count, Span span) {
    return count - span.least <= span.span;
}

// The last four steps' words, between two spare columns on each side.
typedef u32 Words[4][THREADS + 4];

// Whether a patch of one of a thread's centres is in range. The whole warp must call it.
static __device__ __noinline__ bool has_patch(
    const Words& words, int step, int thread, int center, const unsigned short* adds, Span wanted) {
    // Each half of the warp takes every other column of the square.
    u32 total = 0;
    for (int column = lane() / PATCHES; column < SIDE; column += 2) {
        int across = center % 4 + column;
        u32 rows = 0;
        for (int part = 0; part < 3; part++) {
            rows |= (words[(step - 2 + part) & 3][thread + across / 4] >> across % 4 * 8 & 0xFF) << 8 * part;
        }
        for (rows = rows >> center / 4 & (1 << SIDE) - 1; rows; rows &= rows - 1) {
            total += __ldg(adds + (column * SIDE + __ffs(rows) - 1) * PATCHES + lane() % PATCHES);
        }
    }
    return __any_sync(ALL_LANES, is_within(total + __shfl_xor_sync(ALL_LANES, total, PATCHES), wanted));
}

// Where a thread's words lie: their first column, and the index of their seed.
struct Owner {
    int x;
    u64 index;
};

// Whether either bound on a thread's centres is in range.
DEVICE bool has_bound(const ClusterArgs& job, const u32 (&window)[WINDOW]) {
    u32 counts[2] = {};
#pragma unroll
    for (int word = 0; word < WINDOW; word++) {
        counts[0] += __popc(window[word] & job.bounds[0][word]);
        counts[1] += __popc(window[word] & job.bounds[1][word]);
    }
    return min(counts[0] - job.masked.least, counts[1] - job.masked.least) <= job.masked.span;
}

// Counts the centres of the threads that pass, and reports those of `rect` that are in range. The
// piece's first row of centres is `north`. The whole warp must call it, and calls `of_thread` for
// the owner of one of its threads.
template <class OfThread>
DEVICE void count_exactly(const ClusterArgs& job, const Words& words, int step, const Rect& rect, int north, bool passes,
                          OfThread of_thread, const Queue<Report>& reports) {
    for (u32 lanes = __ballot_sync(ALL_LANES, passes); lanes; lanes &= lanes - 1) {
        int thread = warp() * 32 + __ffs(lanes) - 1;
        u32 count = 0;
#pragma unroll
        for (int word = 0; word < WINDOW; word++) {
            count += __popc(words[(step - 2 + word / 5) & 3][thread + word % 5] & __ldg(job.masks + word * 32 + lane()));
        }
        Owner owner = of_thread(thread);
        ChunkPos center = {owner.x + (int)lane() % 4, north + 8 * (step - 2) + (int)lane() / 4};
        bool is_kept = is_within(count, job.masked) && center.x <= rect.max.x && center.z >= rect.min.z && center.z <= rect.max.z;
        for (u32 left = job.patch_adds ? __ballot_sync(ALL_LANES, is_kept) : 0; left; left &= left - 1) {
            u32 own = __ffs(left) - 1;
            if (!has_patch(words, step, thread, own, job.patch_adds, job.by_patch) && own == lane()) is_kept = false;
        }
        if (is_kept) reports.push({center, owner.index << COUNT_BITS | count});
    }
}

DEVICE int steps_of(const Rect& rect, int north) {
    return min(PIECE_HEIGHT - 1, rect.max.z - north) / 8 + 3;
}

// Reports the centres of `rect` in one piece.
template <class Ribbon, class OfThread>
DEVICE void walk(const ClusterArgs& job, Words& words, u32 (&window)[WINDOW], Ribbon& ribbon, const Rect& rect,
                 int north, bool has_centres, OfThread of_thread, const Queue<Report>& reports) {
    int steps = steps_of(rect, north);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        words[step % 4][threadIdx.x + 2] = ribbon.word(job.map, step);
        __syncthreads();
#pragma unroll
        for (int word = 0; word < WINDOW; word++) {
            window[word] = word < 10 ? window[word + 5] : words[step % 4][threadIdx.x + word - 10];
        }
        count_exactly(job, words, step, rect, north, has_bound(job, window) && has_centres && step >= 2, of_thread, reports);
    }
}
