// `hensel`'s lift for one position at a time. A warp takes a root.
//   lift  A lane takes all the steps of a run.
//   scan  Tries each seed above the root in a narrow slice.

#include "hensel_lift.cuh"

// Cells after the anchor that are applied to every lower part.
constexpr int LEAD = 15;

// Puts them in the order in which they cross, lofted. The whole warp must call it, each half with the anchor and them.
DEVICE void sort_lead(Run run, Spoke own, Spoke* lead) {
    u32 key = run.head(own.distance) * 16 + lane() % 16, rank = 0;
#pragma unroll
    for (int other = 0; other < 8; other++) rank += __shfl_sync(ALL_LANES, key, lane() / 16 * 8 + other) > key;
    rank += __shfl_xor_sync(ALL_LANES, rank, 16);
    if (lane() < 16) lead[rank] = lofted(own);
    __syncwarp();
}

extern "C" __global__ void __launch_bounds__(THREADS, 3) lift(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    __shared__ u64 near[TABLE_LENGTH];
    __shared__ KnownCells all_known[THREADS / 32];
    __shared__ __align__(16) Spoke all_leads[THREADS / 32][16];
    load_table(near, work);
    KnownCells* known = all_known + warp();
    Spoke *spokes = known->spokes, *lead = all_leads[warp()];
    Run run = {work.run};
    CellArgs cell = job.cells[min(lane(), job.cell_count - 1)];
    u64 count = 0;

    auto lift_run = [&](ChunkPos position, u32 low, u32 first) {
        View before(job, first, spokes[0].angle), after(job, run.last(first), spokes[0].angle);
        // By stretch, which is the number of cells that have crossed.
        u64 masks[LEAD + 1], crossed = ~0ULL, any = 0;
        masks[LEAD] = ~0ULL;
#pragma unroll
        for (int own = LEAD - 1; own >= 0; own--) masks[own] = masks[own + 1] & look_up(near, before.place(lead[own]));
#pragma unroll
        for (int own = 0; own <= LEAD; own++) {
            any |= masks[own] &= crossed;
            if (own < LEAD) crossed &= look_up(near, after.place(lead[own]));
        }
        if (!any) return;
        volatile u64 indexed[LEAD + 1];
        u32 left = 0;
#pragma unroll
        for (int own = 0; own <= LEAD; own++) {
            if (masks[own]) indexed[own] = masks[own], left |= 1 << own;
        }
        auto crossing = [&](u32 own) { return run.crossing(first, lead[own].distance / lofted(1)); };
        for (u32 own, step = 0, end = 0; step < end || left;) {
            if (step == end) {
                own = __ffs(left) - 1, left &= left - 1;
                step = own ? crossing(own - 1) : 0, end = crossing(own);
            }
            if (step == end) continue;
            count += solve_mask(job, work, near, position, low, first + (step++ << run.start), indexed[own], 1 + LEAD,
                                [&](u32 cell) { return spokes[cell]; }, known, reports);
        }
    };

    for (u32 index = blockIdx.x * (THREADS / 32) + warp(); index < work.root_count; index += gridDim.x * (THREADS / 32)) {
        RootArgs root = work.roots[index];
        for (int column = 0; column < root.columns; column++) {
            for (int row = 0; row < root.rows; row++) {
                ChunkPos position = copy_of(root.position, column, row);
                u64 own = term(under(cell, position));
                own = root.low + own - __shfl_sync(ALL_LANES, own, 0);
                spokes[lane()] = spoke_of(job.key, own);
                known->even = __ballot_sync(ALL_LANES, lane() < job.cell_count && is_even(job.key, own));
                __syncwarp();
                sort_lead(run, spokes[lane() % 16 < job.slime_count ? lane() % 16 : 0], lead);
                for (u32 own = lane(); own < run.count(); own += 32) lift_run(position, root.low, run.first(own));
                __syncwarp();
            }
        }
    }
    if (work.total) add_up(work.total, count);
}

extern "C" __global__ void __launch_bounds__(THREADS) scan(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    for (u32 index = blockIdx.x * (THREADS / 32) + warp(); index < work.root_count; index += gridDim.x * (THREADS / 32)) {
        RootArgs root = work.roots[index];
        u64 low = (root.low - term(under(job.cells[0], root.position))) & LOW_MASK;
        for (u64 step = lane() << LOW_BITS; step < job.seed_count; step += 32 << LOW_BITS) {
            u64 seed = job.first_seed + step + low;
            u32 fitting = 0;
            for (; fitting < job.cell_count; fitting++) {
                CellArgs cell = job.cells[fitting];
                if (divides_by_ten(first_draw(job.key, seed + term(under(cell, root.position)))) != cell.slime) break;
            }
            if (fitting == job.cell_count) reports.push({root.position, seed});
        }
    }
}
