// `cluster` in one world. blockIdx.y picks a rectangle and blockIdx.x one of its pieces, whose threads
// stand side by side.

FROM_RUST(int, "search/cluster/gpu.rs", THREADS, PIECE_WIDTH, PIECE_HEIGHT);
#include "cluster.cuh"

template <class Map>
DEVICE void sweep(const ClusterArgs& job, const Rect* rects, const Queue<Report>& reports) {
    __shared__ Words words;
    Rect rect = rects[blockIdx.y];
    int across = (rect.max.x - rect.min.x) / PIECE_WIDTH + 1;
    int west = rect.min.x + blockIdx.x % across * PIECE_WIDTH - 8;
    int north = (rect.min.z & -Map::ALIGNMENT) + blockIdx.x / across * PIECE_HEIGHT;
    if (north > rect.max.z) return;

    int x = west + 4 * threadIdx.x;
    typename Map::template Ribbon<THREADS, PIECE_HEIGHT + 16> ribbon(job.map, x, north - 8);
    bool has_centres = threadIdx.x >= 2 && threadIdx.x < THREADS - 2 && x <= rect.max.x;
    auto of_thread = [=](int thread) { return Owner{west + 4 * thread, 0}; };
    u32 window[WINDOW] = {};
    walk(job, words, window, ribbon, rect, north, has_centres, of_thread, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS) in_java(ClusterArgs job, const Rect* rects, Queue<Report> reports) {
    sweep<Java>(job, rects, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS) in_bedrock(ClusterArgs job, const Rect* rects, Queue<Report> reports) {
    sweep<Bedrock>(job, rects, reports);
}
