// `cluster`: the centres whose count of slime chunks under a mask is within a range.
//
// blockIdx.y picks a rectangle and blockIdx.x one of its pieces, which the block walks from north
// to south. A word is 4 columns by 8 rows of chunks, row by row, and each thread makes one word
// a step. The 5 by 3 words around it hold the masks of its own 32 centres.
//
// One count bounds 16 of them at once. Where a bound is in range, the warp counts those 32 exactly,
// a lane each. A report's `detail` is its count.

#include "queue.cuh"

constexpr int THREADS = 256;
constexpr int PIECE_WIDTH = 4 * (THREADS - 4), PIECE_HEIGHT = 512;
constexpr int WINDOW = 5 * 3;

MIRRORED struct ClusterArgs {
    u64 key, seed;
    const u32* masks;  // By word of the window, then by centre.
    // For the north and the south 16 centres: the union of their masks, or the intersection.
    u32 bounds[2][WINDOW];
    u32 least, span;
};

extern "C" __global__ void __launch_bounds__(THREADS) sweep(ClusterArgs job, const Rect* rects, Queue<Report> reports) {
    __shared__ __align__(16) u64 rows[PIECE_HEIGHT + 16];
    // The last four steps' words, between two spare columns on each side.
    __shared__ u32 words[4][THREADS + 4];
    Rect rect = rects[blockIdx.y];
    int across = (rect.max.x - rect.min.x) / PIECE_WIDTH + 1;
    int west = rect.min.x + blockIdx.x % across * PIECE_WIDTH - 8;
    int north = rect.min.z + blockIdx.x / across * PIECE_HEIGHT;
    if (north > rect.max.z) return;
    for (int row = threadIdx.x; row < PIECE_HEIGHT + 16; row += THREADS) rows[row] = raised(job.seed + z_term(north - 8 + row));
    __syncthreads();

    int x = west + 4 * threadIdx.x;
    u64 columns[4];
#pragma unroll
    for (int column = 0; column < 4; column++) columns[column] = raised(x_term(x + column));
    bool has_centres = threadIdx.x >= 2 && threadIdx.x < THREADS - 2 && x <= rect.max.x;
    int steps = min(PIECE_HEIGHT - 1, rect.max.z - north) / 8 + 3;
    u32 window[WINDOW] = {};
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const u64* own_rows = rows + 8 * step;
        words[step % 4][threadIdx.x + 2] = slime_word<4>(job.key, columns, own_rows);
        __syncthreads();
        u32 counts[2] = {};
#pragma unroll
        for (int word = 0; word < WINDOW; word++) {
            window[word] = word < 10 ? window[word + 5] : words[step % 4][threadIdx.x + word - 10];
            counts[0] += __popc(window[word] & job.bounds[0][word]);
            counts[1] += __popc(window[word] & job.bounds[1][word]);
        }
        bool passes = has_centres && step >= 2 && min(counts[0] - job.least, counts[1] - job.least) <= job.span;

        for (u32 lanes = __ballot_sync(ALL_LANES, passes); lanes; lanes &= lanes - 1) {
            int thread = warp() * 32 + __ffs(lanes) - 1;
            u32 count = 0;
#pragma unroll
            for (int word = 0; word < WINDOW; word++) {
                count += __popc(words[(step - 2 + word / 5) & 3][thread + word % 5] & __ldg(job.masks + word * 32 + lane()));
            }
            ChunkPos center = {west + 4 * thread + (int)lane() % 4, north + 8 * (step - 2) + (int)lane() / 4};
            if (count - job.least <= job.span && center.x <= rect.max.x && center.z <= rect.max.z) reports.push({center, count});
        }
    }
}
