// `hunt --glob`: the largest glob on each root's board. src/search/hunt/globs.rs explains the board.
//
// A block takes a root, and a thread takes some of its lifts at a time. Of those it judges the one
// that bunches the disc's turns most, at a few rotations that bring the bunch into the arc. A warp then
// takes the best bunch of all its threads, and they judge that at four lifts and many rotations.
// `best` has a key for each root: a size, above the first chunk's bit, a lift and a rotation.

#include "hunt.cuh"

FROM_RUST(int, "search/hunt/gpu.rs", THREADS);
FROM_RUST(u32, "search/hunt/rotation.rs", LIFT_BITS, ROTATION_BITS, NOTCH);
FROM_RUST(u32, "search/hunt/windows.rs", COARSE_BITS);
FROM_RUST(int, "search/hunt/globs.rs", CHUNKS, CORE_ROW);
static_assert(THREADS == CHUNKS, "a thread sets up each chunk");
constexpr int WORDS = CHUNKS / 32;
// One lift is judged of so many. From 8 to 32 find about as much in a given time.
constexpr u32 RIVALS = 16;
// The lifts that differ only above COARSE_BITS.
constexpr u32 TOPS = 1 << LIFT_BITS - COARSE_BITS;
// The rotations that it is judged at, and the notches between them.
constexpr int TRIES = 3;
constexpr u32 SPREAD = 170;

MIRRORED struct GlobArgs {
    TargetArgs disc;
    ChunkPos corner;  // From a position to its board.
    Rect area;
};

struct Board {
    u32 words[WORDS];

    METHOD u32 count() const {
        u32 sum = 0;
#pragma unroll
        for (u32 word : words) sum += __popc(word);
        return sum;
    }

    METHOD u32 first() const {
        u32 bit = 0;
#pragma unroll
        for (int word = WORDS - 1; word >= 0; word--) bit = words[word] ? 32 * word + __ffs(words[word]) - 1 : bit;
        return bit;
    }

    // Takes out the glob of the first chunk in the core that has slime to its east or south.
    METHOD Board take_glob() {
        Board glob = {};
        bool has_start = false;
#pragma unroll
        for (int word = WORDS / 4; word < 3 * WORDS / 4; word++) {
            u32 own = words[word], starts = own & CORE_ROW * 0x10001 & (own >> 1 | __funnelshift_r(own, words[word + 1], 16));
            glob.words[word] = has_start ? 0 : starts & -starts;
            has_start |= starts != 0;
        }
        for (u32 grown = has_start; grown;) {
            grown = 0;
#pragma unroll
            for (int word = 0; word < WORDS; word++) {
                u32 own = glob.words[word], above = word > 0 ? glob.words[word - 1] : 0, below = word < WORDS - 1 ? glob.words[word + 1] : 0;
                glob.words[word] = (own | own << 1 | own >> 1 | __funnelshift_l(above, own, 16) | __funnelshift_r(own, below, 16)) & words[word];
                grown |= glob.words[word] ^ own;
            }
        }
#pragma unroll
        for (int word = 0; word < WORDS; word++) words[word] ^= glob.words[word];
        return glob;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS, 2) globs(GlobArgs job, const Root* roots, u32 len, u64* best) {
    // The high bits and bases of the board's chunks, and of the disc's even ones.
    __shared__ __align__(16) uint2 chunks[CHUNKS], disc[CHUNKS];
    __shared__ u32 evens[WORDS], disc_length;
    u64 key = job.disc.key;
    for (u32 item = blockIdx.x; item < len; item += gridDim.x) {
        Root root = roots[item];
        auto chunk_at = [&](u32 bit) { return ChunkPos{root.x + job.corner.x + (int)bit % 16, root.z + job.corner.z + (int)bit / 16}; };
        __syncthreads();
        if (threadIdx.x == 0) disc_length = 0, best[item] = 0;
        u64 sum = root.low + term(chunk_at(threadIdx.x));
        chunks[threadIdx.x] = make_uint2(high_of(sum), base_of(key, sum));
        u32 even = __ballot_sync(ALL_LANES, is_even(key, sum) && threadIdx.x % 16 < 15);
        if (lane() == 0) evens[warp()] = even;
        __syncthreads();
        if (threadIdx.x < job.disc.count) {
            sum = root.low + term_of(job.disc, threadIdx.x, root.x, root.z);
            if (is_even(key, sum)) disc[atomicAdd(&disc_length, 1u)] = make_uint2(high_of(sum), base_of(key, sum));
        }
        __syncthreads();

        u64 own_best = 0;
        u32 stride = (1 << COARSE_BITS) / RIVALS, length = disc_length;
        // The best lift of the warp, below the size of its bunch.
        u32 leader = 0;
#pragma unroll 1
        for (u32 round = 0; round < 2 * stride / THREADS; round++) {
            bool is_close = round % 2;
            u32 first = is_close ? leader % (1 << COARSE_BITS) | lane() % TOPS << COARSE_BITS : round / 2 * THREADS + threadIdx.x;
            // The turns added up as unit vectors, with triangle waves for sines.
            float3 longest = make_float3(0, 0, -1);
            u32 lift = 0;
            for (u32 rival = first; rival < first + (is_close ? 1 : RIVALS * stride); rival += stride) {
                int cosine = length << 22, sine = cosine;
#pragma unroll 4
                for (u32 cell = 0; cell < length; cell++) {
                    u32 turn = turn_of(key, disc[cell].x + rival, disc[cell].y);
                    cosine -= abs((int)turn >> 8), sine -= abs((int)(turn - (1 << 30)) >> 8);
                }
                float square = (float)cosine * cosine + (float)sine * sine;
                if (square > longest.z) longest = make_float3(cosine, sine, square), lift = rival;
            }
            u32 middle = (u32)(int)(atan2f(longest.y, longest.x) * ((1 << ROTATION_BITS) / 6.2831853f));
            u32 least_rotation = (ARC / 2 >> NOTCH) - middle - TRIES / 2 * SPREAD;
            if (is_close) least_rotation += lane() / TOPS * SPREAD / (32 / TOPS) - SPREAD / 2;
            leader = __float_as_uint(longest.z) >> COARSE_BITS << COARSE_BITS | lift;

            Board boards[TRIES];
#pragma unroll
            for (int word = 0; word < WORDS; word++) {
                Bits slime[TRIES];
#pragma unroll
                for (int bit = 0; bit < 32; bit++) {
                    if (bit % 16 == 15) continue;
                    uint2 chunk = chunks[32 * word + bit];
                    u32 turn = turn_of(key, chunk.x + lift, chunk.y);
#pragma unroll
                    for (int own = 0; own < TRIES; own++) slime[own].set(bit, turn + ((least_rotation + own * SPREAD) << NOTCH) < ARC);
                }
#pragma unroll
                for (int own = 0; own < TRIES; own++) boards[own].words[word] = slime[own].word() & evens[word];
            }
#pragma unroll
            for (int own = 0; own < TRIES; own++) {
                u32 rotation = (least_rotation + own * SPREAD) % (1 << ROTATION_BITS);
                while (boards[own].count() > own_best >> 40) {
                    Board glob = boards[own].take_glob();
                    u32 size = glob.count(), bit = glob.first();
                    if (size == 0) break;
                    ChunkPos at = chunk_at(bit);
                    if (at.x < job.area.min.x || at.x > job.area.max.x || at.z < job.area.min.z || at.z > job.area.max.z) continue;
                    own_best = max(own_best, (u64)(size << 8 | bit) << 32 | lift << ROTATION_BITS | rotation);
                }
            }
            for (int gap = 16; gap > 0; gap /= 2) {
                own_best = max(own_best, __shfl_xor_sync(ALL_LANES, own_best, gap));
                leader = max(leader, __shfl_xor_sync(ALL_LANES, leader, gap));
            }
        }
        if (lane() == 0) atomicMax(best + item, own_best);
    }
}
