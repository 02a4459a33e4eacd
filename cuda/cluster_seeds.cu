// `cluster` in several Java worlds. blockIdx.y picks a batch: one rectangle in a run of seeds.
//
// A narrow rectangle would leave most of a block idle, so the seeds stand side by side. Each takes
// `slots` threads: one for every 4 columns of centres, and two on each side for their margins. That
// row of slots is cut into `bands`, which overlap by those four, and blockIdx.x picks a piece of one.
//
// Rows are the same in every seed, so a thread adds its seed to its columns' terms, once.

FROM_RUST(int, "search/cluster/gpu.rs", THREADS, PIECE_WIDTH, PIECE_HEIGHT);
#include "cluster.cuh"

MIRRORED struct BatchArgs {
    Rect rect;
    u64 first_index;
    u32 seed_count, slots, bands;
};

// Without a `list`, the seeds count up from the map's.
extern "C" __global__ void __launch_bounds__(THREADS)
    in_seeds(ClusterArgs job, const BatchArgs* batches, const u64* list, Queue<Report> reports) {
    __shared__ Words words;
    BatchArgs batch = batches[blockIdx.y];
    u32 down = blockIdx.x / batch.bands;
    if (down > (u32)(batch.rect.max.z - batch.rect.min.z) / PIECE_HEIGHT) return;
    int north = batch.rect.min.z + down * PIECE_HEIGHT;

    u32 place = blockIdx.x % batch.bands * (THREADS - 4) + threadIdx.x;
    u32 seed = place / batch.slots, slot = place % batch.slots;
    bool has_centres = threadIdx.x >= 2 && threadIdx.x < THREADS - 2 && slot >= 2 && slot < batch.slots - 2 &&
                       seed < batch.seed_count;
    int x = batch.rect.min.x - 8 + 4 * slot;
    Java::Ribbon<THREADS, PIECE_HEIGHT + 16> ribbon(job.map, x, north - 8);
    u64 index = batch.first_index + min(seed, batch.seed_count - 1);
    u64 beyond_map = list ? list[index] - job.map.seed : index;
#pragma unroll
    for (u64& column : ribbon.columns) column += raised(beyond_map);

    auto of_thread = [=](int thread) {
        return Owner{__shfl_sync(ALL_LANES, x, thread % 32), batch.first_index + __shfl_sync(ALL_LANES, seed, thread % 32)};
    };
    u32 window[WINDOW] = {};
    walk(job, words, window, ribbon, batch.rect, north, has_centres, of_thread, reports);
}
