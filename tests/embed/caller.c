/* Calls the exported object as a game would. Arrays come from standard input, and go to its output.
 *
 *   caller ranks
 *   caller checks
 *   caller solve OBJECTIVE SEAT ROWS_A_CALL | arrange PLAYER SEED ROWS_A_CALL | play 0 0 ROWS_A_CALL
 *
 * Four threads share the rows. The output starts with each thread's first code that was not 0.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "hazari.h"

enum { THREADS = 4, MOST_BYTES = 1 << 23, UNTOUCHED = 99 };

static const char *job;
static int choice;
static uint64_t number;
static size_t rows_a_call;
static int8_t given[MOST_BYTES], cards[MOST_BYTES];
static double expected[MOST_BYTES / 13];
static int32_t tricks[MOST_BYTES / 13], points[MOST_BYTES / 13];

typedef struct {
    size_t first, end;
    int code;
} Share;

static int call(void *work, size_t row, size_t count) {
    if (!strcmp(job, "solve"))
        return hazari_solve(work, given + 13 * row, count, choice, (int)number, cards + 13 * row,
                            expected + row);
    if (!strcmp(job, "arrange"))
        return hazari_arrange(work, given + 13 * row, count, choice, number, cards + 13 * row);
    return hazari_play(work, given + 52 * row, count, tricks + 4 * row, points + 4 * row);
}

/* The work block is misaligned and full of rubbish, and a part of it is spoilt between calls. */
static void *run_share(void *argument) {
    Share *share = (Share *)argument;
    size_t size = hazari_work_size(), offset = 1 + share->first % 61;
    unsigned char *block = (unsigned char *)malloc(offset + size);
    for (size_t place = 0; place < offset + size; place++)
        block[place] = (unsigned char)(share->first % 2 ? 255 : place * 2654435761u >> 13);
    for (size_t row = share->first; row < share->end && !share->code; row += rows_a_call) {
        size_t left = share->end - row;
        share->code = call(block + offset, row, left < rows_a_call ? left : rows_a_call);
        memset(block + offset, 0x55, 1 << 17);
    }
    free(block);
    return NULL;
}

static void run_job(void) {
    int is_play = !strcmp(job, "play");
    size_t count = fread(given, is_play ? 52 : 13, MOST_BYTES / 52, stdin);
    pthread_t threads[THREADS];
    Share shares[THREADS];
    memset(cards, UNTOUCHED, 13 * count);
    for (size_t thread = 0; thread < THREADS; thread++) {
        Share share = {count * thread / THREADS, count * (thread + 1) / THREADS, 0};
        shares[thread] = share;
        pthread_create(&threads[thread], NULL, run_share, &shares[thread]);
    }
    for (size_t thread = 0; thread < THREADS; thread++) {
        pthread_join(threads[thread], NULL);
        fwrite(&shares[thread].code, sizeof(int), 1, stdout);
    }
    if (is_play) {
        fwrite(tricks, sizeof *tricks, 4 * count, stdout);
        fwrite(points, sizeof *points, 4 * count, stdout);
    } else {
        fwrite(expected, sizeof *expected, count, stdout);
        fwrite(cards, 13, count, stdout);
    }
}

static void print_ranks(void) {
    for (int a = -1; a <= 52; a++)
        for (int b = -1; b <= 52; b++)
            for (int c = -1; c <= 52; c++) {
                int rank = hazari_rank(a, b, c);
                fwrite(&rank, sizeof rank, 1, stdout);
            }
}

#define EXPECT(code, call) \
    if ((call) != (code)) printf("%s is not %s\n", #call, #code)

static void print_failed_checks(void) {
    void *work = malloc(hazari_work_size());
    int8_t hand[13] = {0, 5, 10, 15, 16, 21, 26, 31, 32, 37, 42, 47, 48};
    EXPECT(-1, hazari_rank(256 + 51, 47, 43));
    EXPECT(-1, hazari_rank(INT32_MIN, INT32_MAX, 43));
    EXPECT(HAZARI_OK, hazari_solve(NULL, NULL, 0, 0, 0, NULL, NULL));
    EXPECT(HAZARI_OK, hazari_arrange(NULL, NULL, 0, 0, 0, NULL));
    EXPECT(HAZARI_OK, hazari_play(NULL, NULL, 0, NULL, NULL));
    EXPECT(HAZARI_NULL_POINTER, hazari_solve(NULL, hand, 1, 0, 0, cards, expected));
    EXPECT(HAZARI_NULL_POINTER, hazari_solve(work, NULL, 1, 0, 0, cards, expected));
    EXPECT(HAZARI_NULL_POINTER, hazari_solve(work, hand, 1, 0, 0, NULL, expected));
    EXPECT(HAZARI_NULL_POINTER, hazari_solve(work, hand, 1, 0, 0, cards, NULL));
    EXPECT(HAZARI_NULL_POINTER, hazari_arrange(work, hand, 1, 0, 0, NULL));
    EXPECT(HAZARI_NULL_POINTER, hazari_play(work, given, 1, tricks, NULL));
    EXPECT(HAZARI_TOO_MANY, hazari_solve(work, hand, (size_t)-1, 0, 0, cards, expected));
    EXPECT(HAZARI_TOO_MANY, hazari_arrange(work, hand, (size_t)1 << 31, 0, 0, cards));
    EXPECT(HAZARI_TOO_MANY, hazari_play(work, given, SIZE_MAX / 2 + 1, tricks, points));
    EXPECT(HAZARI_BAD_OBJECTIVE, hazari_solve(work, hand, 1, 2, 0, cards, expected));
    EXPECT(HAZARI_BAD_OBJECTIVE, hazari_solve(work, hand, 1, -1, 0, cards, expected));
    EXPECT(HAZARI_BAD_SEAT, hazari_solve(work, hand, 1, 0, 5, cards, expected));
    EXPECT(HAZARI_BAD_SEAT, hazari_solve(work, hand, 1, 0, -1, cards, expected));
    EXPECT(HAZARI_BAD_PLAYER, hazari_arrange(work, hand, 1, HAZARI_CARD + 1, 0, cards));
    EXPECT(HAZARI_BAD_PLAYER, hazari_arrange(work, hand, 1, -1, 0, cards));
    EXPECT(HAZARI_OK, hazari_solve(work, hand, 1, HAZARI_POINTS, 4, cards, expected));
    EXPECT(HAZARI_OK, hazari_solve(work, hand, 1, HAZARI_POINTS, 4, hand, expected));
    EXPECT(0, memcmp(hand, cards, 13));
    printf("checked\n");
    free(work);
}

int main(int count, char **arguments) {
#ifdef _WIN32
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
#endif
    job = arguments[1];
    if (count == 5) {
        choice = atoi(arguments[2]);
        number = strtoull(arguments[3], NULL, 10);
        rows_a_call = (size_t)atoi(arguments[4]);
        run_job();
    } else if (!strcmp(job, "ranks")) {
        print_ranks();
    } else {
        print_failed_checks();
    }
    return 0;
}
