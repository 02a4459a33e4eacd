// `hensel`'s join; src/search/hensel/join.rs has the method. A block takes one late sum.
//
// It lists the coordinates at which the first lines fit, in parts if they are too many. Then it goes
// through the second lines' coordinates, and a warp pairs each that fits with the whole list.

#include "hensel_late.cuh"

FROM_RUST(int, "search/hensel/gpu/join.rs", THREADS);
FROM_RUST(u32, "search/hensel/join.rs", LIST_LENGTH);

MIRRORED struct Neighbour {
    u64 cells;
    int offset;
};

MIRRORED struct LinesArgs {
    const Neighbour* neighbours;
    u32 neighbour_count;
    int first, last;  // Coordinates.
    int period;       // If not zero, coordinates so far apart are taken together.
};

template <bool ALONG_Z>
DEVICE u64 term_along(int coordinate) {
    return ALONG_Z ? z_term(coordinate) : x_term(coordinate);
}

// Those of `cells` whose neighbours in their lines all pass, if they have `sum` at this coordinate.
template <bool ALONG_Z, class Test>
DEVICE u64 passing(const LinesArgs& lines, u64 sum, int coordinate, u64 cells, Test passes) {
    sum -= term_along<ALONG_Z>(coordinate);
#pragma unroll 1
    for (u32 index = 0; cells && index < lines.neighbour_count; index++) {
        Neighbour own = lines.neighbours[index];
        if (cells & own.cells && !passes(sum + term_along<ALONG_Z>(coordinate + own.offset))) cells &= ~own.cells;
    }
    return cells;
}

// The coordinates that stand for all, with their copies.
DEVICE int class_count(const LinesArgs& lines) {
    return lines.period ? lines.period : lines.last - lines.first + 1;
}

// For some classes, tells `take` of each coordinate and the cells whose lines may fit there. Whole warps call it.
template <bool ALONG_Z, class Take>
DEVICE void each_fit(const HenselArgs& job, const LinesArgs& lines, u64 sum, int from, int to, Take take) {
    auto fits = [&](u64 own) { return may_fit(job.key, {0, 0, true}, own); };
    for (int start = lines.first + from + 32 * warp(); start < lines.first + to; start += THREADS) {
        int coordinate = start + lane();
        u64 cells = coordinate < lines.first + to ? ~0ULL >> 64 - job.slime_count : 0;
        if (!lines.period) {
            take(coordinate, passing<ALONG_Z>(lines, sum, coordinate, cells, fits));
            continue;
        }
        // Copies have the same low bits, which rule out most classes. The warp takes the others in turn, a copy a lane.
        cells = passing<ALONG_Z>(lines, sum, coordinate, cells, [&](u32 low) { return is_even(job.key, low) || __ldg(job.late_masks + (low & LOW_MASK)); });
        for (u32 lanes = __ballot_sync(ALL_LANES, cells != 0); lanes; lanes &= lanes - 1) {
            u64 left = __shfl_sync(ALL_LANES, cells, __ffs(lanes) - 1);
            for (int first = start + __ffs(lanes) - 1; first <= lines.last; first += 32 * lines.period) {
                int copy = first + lane() * lines.period;
                take(copy, passing<ALONG_Z>(lines, sum, copy, copy <= lines.last ? left : 0, fits));
            }
        }
    }
}

template <bool Z_FIRST>
DEVICE void join(const HenselArgs& job, Rect rect, const LinesArgs& first, const LinesArgs& second, u64 sum, const Queue<Report>& reports) {
    __shared__ u64 listed_cells[LIST_LENGTH];
    __shared__ int listed[LIST_LENGTH];
    __shared__ u32 length;  // It counts those that did not fit too.
    auto list = [&](int along, u64 cells) {
        u32 slot = cells ? atomicAdd(&length, 1) : LIST_LENGTH;
        if (slot < LIST_LENGTH) listed[slot] = along, listed_cells[slot] = cells;
    };
    auto pair_up = [&](int coordinate, u64 own) {
        for (u32 lanes = __ballot_sync(ALL_LANES, own != 0); lanes; lanes &= lanes - 1) {
            int across = __shfl_sync(ALL_LANES, coordinate, __ffs(lanes) - 1);
            u64 others = __shfl_sync(ALL_LANES, own, __ffs(lanes) - 1);
            for (u32 slot = lane(); slot < length; slot += 32) {
                for (u64 cells = listed_cells[slot] & others; cells; cells &= cells - 1) {
                    LateCell late(job, __ffsll(cells) - 1, sum);
                    ChunkPos at = {(Z_FIRST ? across : listed[slot]) - late.cell.dx, (Z_FIRST ? listed[slot] : across) - late.cell.dz};
                    if (at.x >= rect.min.x && at.x <= rect.max.x && at.z >= rect.min.z && at.z <= rect.max.z) late.try_at(job, at, reports);
                }
            }
        }
    };
    for (int done = 0, part = class_count(first); done < class_count(first);) {
        int end = min(done + part, class_count(first));
        __syncthreads();
        if (threadIdx.x == 0) length = 0;
        __syncthreads();
        each_fit<Z_FIRST>(job, first, sum, done, end, list);
        __syncthreads();
        if (length > LIST_LENGTH) {
            part = max(1, (end - done) / (int)(2 * length / LIST_LENGTH));
            continue;
        }
        if (length > 0) each_fit<!Z_FIRST>(job, second, sum, 0, class_count(second), pair_up);
        done = end;
    }
}

extern "C" __global__ void __launch_bounds__(THREADS)
    join_rows_first(HenselArgs job, Rect rect, LinesArgs first, LinesArgs second, const u64* sums, Queue<Report> reports) {
    join<false>(job, rect, first, second, sums[blockIdx.x], reports);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    join_columns_first(HenselArgs job, Rect rect, LinesArgs first, LinesArgs second, const u64* sums, Queue<Report> reports) {
    join<true>(job, rect, first, second, sums[blockIdx.x], reports);
}
