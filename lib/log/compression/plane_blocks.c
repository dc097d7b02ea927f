#include "log/compression/plane_blocks.h"

#include "log/bytes.h"

enum {
    BLOCK_SIZE = 0xfff8, /* fits a stored block */
    WORD = sizeof(uint64_t),
    HEADER_ROOM = 512,
    /* A block is stored unless coding saves one part in this many, since it reads much faster. */
    LEAST_SAVING = 10,
    NOISE_SAMPLE = 1024,

    END_OF_BLOCK = 256,
    SYMBOL_COUNT = 286,
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    LONGEST_CODE = 12 /* so that four fit a word, and their lengths a code of four bits */
};

/* Bytes that repeat the one before them. */
typedef struct run {
    uint16_t start, length;
} run;

typedef struct block {
    const uint8_t *bytes;
    size_t size;
    run runs[BLOCK_SIZE / WORD + 1]; /* the last is empty, and at the end */
    size_t run_count;
    uint32_t counts[SYMBOL_COUNT];
    uint8_t lengths[SYMBOL_COUNT + 2]; /* then those of the two distance codes */
    uint16_t codes[SYMBOL_COUNT];
} block;

/* ---- Bits ---- */

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} bit_writer;

static inline void add_bits(bit_writer *out, uint64_t bits, unsigned count) {
    out->bits |= bits << out->count;
    out->count += count;
}

static inline void store_bits(bit_writer *out) {
    p2_put_le(out->at, out->bits, WORD);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7U;
    out->count %= 8;
}

static inline void put_bits(bit_writer *out, uint64_t bits, unsigned count) {
    add_bits(out, bits, count);
    store_bits(out);
}

static uint16_t reverse_bits(unsigned code, unsigned length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)code) >> (16 - length));
}

/* ---- Symbols ---- */

typedef struct match {
    unsigned symbol, extra, extra_bits;
} match;

static inline match match_of(size_t length) {
    if (length == LONGEST_MATCH) {
        return (match){SYMBOL_COUNT - 1, 0, 0};
    }
    unsigned above = (unsigned)length - SHORTEST_MATCH;
    unsigned extra_bits = 29 - (unsigned)__builtin_clz(above | 4);
    return (match){END_OF_BLOCK + 1 + 4 * extra_bits + (above >> extra_bits),
                   above & ((1U << extra_bits) - 1), extra_bits};
}

/* Looks a word at a time, so it finds every run of two words and some shorter ones. */
static void find_runs(block *work) {
    const uint8_t *bytes = work->bytes;
    size_t covered = 1; /* a run needs a byte before it */
    work->run_count = 0;
    for (size_t at = covered; at + WORD <= work->size; at += WORD) {
        if (memcmp(bytes + at - 1, bytes + at, WORD) != 0) {
            continue;
        }
        size_t start = at;
        while (start > covered && at - start < WORD && bytes[start - 2] == bytes[at]) {
            start--;
        }
        size_t limit = start + LONGEST_MATCH < work->size ? start + LONGEST_MATCH : work->size;
        while (at + WORD <= limit && memcmp(bytes + at - 1, bytes + at, WORD) == 0) {
            at += WORD;
        }
        while (at < limit && bytes[at] == bytes[start]) {
            at++;
        }
        work->runs[work->run_count++] = (run){(uint16_t)start, (uint16_t)(at - start)};
        covered = at;
        at -= WORD;
    }
    work->runs[work->run_count] = (run){(uint16_t)work->size, 0};
}

static void count_symbols(block *work) {
    uint16_t tallies[4][END_OF_BLOCK] = {{0}}; /* apart, so that equal bytes do not queue */
    memset(work->counts, 0, sizeof work->counts);
    const uint8_t *at = work->bytes;
    for (const run *next = work->runs; next <= work->runs + work->run_count; at += next++->length) {
        const uint8_t *end = work->bytes + next->start;
        for (; end - at >= 4; at += 4) {
            tallies[0][at[0]]++;
            tallies[1][at[1]]++;
            tallies[2][at[2]]++;
            tallies[3][at[3]]++;
        }
        for (; at < end; at++) {
            tallies[0][*at]++;
        }
        work->counts[next->length > 0 ? match_of(next->length).symbol : END_OF_BLOCK]++;
    }
    for (size_t i = 0; i < END_OF_BLOCK; i++) {
        work->counts[i] = (uint32_t)tallies[0][i] + tallies[1][i] + tallies[2][i] + tallies[3][i];
    }
}

/* ---- Huffman codes ---- */

/* A stable sort by one byte. */
static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t count, unsigned shift) {
    uint16_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(uint8_t)(from[i] >> shift) + 1]++;
    }
    for (size_t digit = 1, sum = 0; digit <= UINT8_MAX; digit++) {
        starts[digit] = (uint16_t)(sum += starts[digit]);
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(uint8_t)(from[i] >> shift)]++] = from[i];
    }
}

/* Each symbol that occurs, below its count; rarest first. Returns how many there are. */
static size_t rank_symbols(const block *work, uint32_t ranks[SYMBOL_COUNT]) {
    size_t count = 0;
    for (uint32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
        ranks[count] = work->counts[symbol] << 16 | symbol;
        count += work->counts[symbol] > 0;
    }
    uint32_t spare[SYMBOL_COUNT];
    sort_by_byte(ranks, spare, count, 16);
    sort_by_byte(spare, ranks, count, 24);
    return count;
}

/* Counts below `least` are raised to it, which flattens the tree. False if it is still too deep. */
static bool try_lengths(block *work, const uint32_t *ranks, size_t count, uint32_t least) {
    uint32_t weights[2 * SYMBOL_COUNT] = {0};
    uint16_t links[2 * SYMBOL_COUNT] = {0}; /* a node's parent, and then its depth */
    for (size_t i = 0; i < count; i++) {
        weights[i] = ranks[i] >> 16 > least ? ranks[i] >> 16 : least;
    }
    /* Leaves and inner nodes both come in rising order, so the lightest heads one of two queues. */
    size_t root = 2 * count - 2;
    for (size_t made = count, leaf = 0, inner = count; made <= root; made++) {
        for (int child = 0; child < 2; child++) {
            bool takes_leaf =
                (leaf < count) & ((inner == made) | (weights[leaf] <= weights[inner]));
            size_t node = takes_leaf ? leaf : inner;
            leaf += takes_leaf;
            inner += !takes_leaf;
            weights[made] += weights[node];
            links[node] = (uint16_t)made;
        }
    }
    for (size_t node = root; node-- > 0;) {
        links[node] = links[links[node]] + 1;
    }
    for (size_t i = 0; i < count; i++) {
        work->lengths[ranks[i] & UINT16_MAX] = (uint8_t)links[i];
    }
    return links[0] <= LONGEST_CODE;
}

/* Returns about how many bytes the coded block takes. */
static size_t choose_codes(block *work) {
    uint32_t ranks[SYMBOL_COUNT];
    size_t count = rank_symbols(work, ranks);
    memset(work->lengths, 0, SYMBOL_COUNT);
    work->lengths[SYMBOL_COUNT] = work->lengths[SYMBOL_COUNT + 1] = 1;
    for (uint32_t least = (uint32_t)(work->size >> LONGEST_CODE) + 1;
         !try_lengths(work, ranks, count, least);) {
        least *= 2;
    }
    unsigned next_codes[LONGEST_CODE + 2] = {0};
    size_t bits = 4 * count + 6 * work->run_count;
    for (size_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
        next_codes[work->lengths[symbol] + 1] += work->lengths[symbol] > 0;
        bits += (size_t)work->lengths[symbol] * work->counts[symbol];
    }
    for (size_t length = 1; length <= LONGEST_CODE; length++) {
        next_codes[length] = 2 * (next_codes[length - 1] + next_codes[length]);
    }
    for (size_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
        work->codes[symbol] =
            reverse_bits(next_codes[work->lengths[symbol]]++, work->lengths[symbol]);
    }
    return bits / 8;
}

/* ---- Blocks ---- */

/* The lengths 0 to 12 and the three symbols that repeat all get codes of four bits. */
static void put_code_lengths(bit_writer *out, const block *work) {
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    const unsigned many_zeros = 15; /* the code of symbol 18 */
    const size_t fewest_zeros = 11;
    const size_t most_zeros = 138;
    put_bits(out, 2 << 1, 3); /* not the last; coded by what follows */
    put_bits(out, SYMBOL_COUNT - 257, 5);
    put_bits(out, 2 - 1, 5);
    put_bits(out, sizeof order - 4, 4);
    for (size_t i = 0; i < sizeof order; i++) {
        put_bits(out, order[i] <= LONGEST_CODE || order[i] > 15 ? 4 : 0, 3);
    }
    for (size_t i = 0; i < sizeof work->lengths;) {
        size_t zeros = 0;
        while (zeros < most_zeros && work->lengths[i + zeros] == 0) {
            zeros++;
        }
        if (zeros >= fewest_zeros) {
            put_bits(out, many_zeros | (zeros - fewest_zeros) << 4, 4 + 7);
            i += zeros;
        } else {
            put_bits(out, reverse_bits(work->lengths[i++], 4), 4);
        }
    }
}

static bit_writer put_symbols(bit_writer out, const block *work) {
    const uint8_t *at = work->bytes;
    for (const run *next = work->runs; next <= work->runs + work->run_count; at += next++->length) {
        const uint8_t *end = work->bytes + next->start;
        for (; end - at >= 4; at += 4) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                add_bits(&out, work->codes[at[i]], work->lengths[at[i]]);
            }
            store_bits(&out);
        }
        for (; at < end; at++) {
            put_bits(&out, work->codes[*at], work->lengths[*at]);
        }
        match repeat = next->length > 0 ? match_of(next->length) : (match){END_OF_BLOCK, 0, 0};
        add_bits(&out, work->codes[repeat.symbol], work->lengths[repeat.symbol]);
        put_bits(&out, repeat.extra,
                 repeat.extra_bits + (next->length > 0)); /* a distance of 1 is a 0 */
    }
    return out;
}

/* Whether a sample finds hardly more equal bytes than chance would, and few runs. */
static bool looks_like_noise(const block *work) {
    const size_t random_pairs = NOISE_SAMPLE * (NOISE_SAMPLE - 1) / 2 / (UINT8_MAX + 1);
    uint16_t seen[UINT8_MAX + 1] = {0};
    size_t equal_pairs = 0;
    size_t repeats = 0;
    for (size_t i = 0; i < NOISE_SAMPLE; i++) {
        const uint8_t *byte = &work->bytes[i * (work->size - 1) / NOISE_SAMPLE];
        equal_pairs += seen[*byte]++;
        repeats += byte[0] == byte[1];
    }
    return equal_pairs < random_pairs * 3 / 2 && repeats < NOISE_SAMPLE / LEAST_SAVING;
}

static bool is_worth_coding(block *work) {
    if (looks_like_noise(work)) {
        return false;
    }
    find_runs(work);
    count_symbols(work);
    return choose_codes(work) < work->size - work->size / LEAST_SAVING;
}

/* Every block ends in a stored one, which is empty if the bytes were coded. */
static uint8_t *put_block(uint8_t *at, block *work) {
    bit_writer out = {at, 0, 0};
    size_t stored = work->size;
    if (is_worth_coding(work)) {
        put_code_lengths(&out, work);
        out = put_symbols(out, work);
        stored = 0;
    }
    put_bits(&out, 0, 3 + (8 - (out.count + 3) % 8) % 8);
    at = p2_put_le(p2_put_le(out.at, stored, 2), ~stored, 2);
    return (uint8_t *)memcpy(at, work->bytes, stored) + stored;
}

bool p2_deflate_plane(const uint8_t *bytes, size_t size, p2_byte_array *output) {
    block work;
    for (size_t left = size; left > 0; left -= work.size) {
        work.bytes = bytes + size - left;
        work.size = left / ((left - 1) / BLOCK_SIZE + 1);
        if (!p2_array_reserve(output, output->count + work.size + HEADER_ROOM)) {
            return false;
        }
        output->count = (size_t)(put_block(output->items + output->count, &work) - output->items);
    }
    return true;
}
