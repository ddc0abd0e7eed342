/* Prints a hash of everything that a Rush Hour solution does and that the handout specifies.
   Two solutions with the same hash are taken to be equivalent.

   It shares nothing with the grader: no rules, no generators and no engine. It tries every car
   number and step on many random boards, and plays whole games with random moves. */
#define _GNU_SOURCE
#include <ctype.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static jmp_buf left;
static int exit_code;
static _Noreturn void leave(int code) { exit_code = code; longjmp(left, 1); }

#define main solution_main
#define exit leave
#include SOLUTION
#undef main
#undef exit

static uint64_t hash, state;
static char said[1 << 16], path[499];
static size_t length;

static void mix(int64_t value) { hash = (hash ^ (uint64_t)value) * 1099511628211u; }

static int between(int least, int most)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return least + (int)((state >> 33) % (uint64_t)(most - least + 1));
}

static ssize_t printed(void *unused, const char *bytes, size_t count)
{
    if (length + count >= sizeof said) _exit(1);
    memcpy(said + length, bytes, count);
    length += count;
    return (ssize_t)count;
}

/* What has been printed since the last time. */
static char *take(void)
{
    fflush(stdout);
    said[length] = 0;
    length = 0;
    return said;
}

static int times_said(const char *text, int number)
{
    int count = 0;
    for (char *end; *text; text = end)
        if (isdigit(*text)) count += strtol(text, &end, 10) == number;
        else end = (char *)text + 1;
    return count;
}

static void look(const RushHour *rh)
{
    for (int n = 0; n < 72; n++) mix(rh->grid[n / 9][n % 9]);
    mix(rh->totalSteps);
}

static RushHour board(int last_start, int tries)
{
    RushHour rh = {{"########", "#......#", "#......#", "#.......", "#......#", "#......#", "#......#", "########"}, 0};
    memcpy(&rh.grid[3][between(1, last_start)], "00", 2);
    char used[10] = {1};
    while (tries--) {
        int car = between(1, 9), size = between(2, 3), down = between(0, 1), row = between(1, 6), col = between(1, 6);
        int fits = !used[car] && (down ? row : col) + size <= 7 && (down || row != 3 || col < strchr(rh.grid[3], '0') - rh.grid[3]);
        for (int n = 0; fits && n < size; n++) fits = rh.grid[row + n * down][col + n * !down] == '.';
        for (int n = 0; fits && n < size; n++) rh.grid[row + n * down][col + n * !down] = (char)('0' + car);
        used[car] |= fits;
    }
    return rh;
}

/* Writes the board to a file, whose path is short or as long as it may be. */
static void save(const RushHour *rh)
{
    path[0] = 0;
    for (int n = between(0, 1) * 244; n > 0; n--) strcat(path, "./");
    FILE *file = fopen(strcat(path, "puzzle.txt"), "w");
    for (int row = 0; row < 8; row++) fprintf(file, "%s\n", rh->grid[row]);
    fclose(file);
}

static void functions(RushHour rh)
{
    static const int odd[] = {-48, -13, -2, -1, 10, 11, 256, 257};
    rh.totalSteps = between(0, 1) * between(1, 500);
    printPuzzle(rh);
    const char *text = take();
    text += strspn(text, "\n");
    for (int n = 0; n < 72 && *text; n++) mix(*text++);
    mix(times_said(text, rh.totalSteps) > 0 && !strchr(text, '#'));
    for (; *text; text++) if (!isprint(*text) && !isspace(*text)) mix(*text);
    if (rh.grid[3][6] != '0' || rh.grid[3][7] == '0') mix(hasSolvedPuzzle(rh));
    for (int n = 0; n < 18; n++) {
        int car = n < 10 ? n : odd[n - 10], row = -7, col = -7;
        mix(findCarPos(rh, car, &row, &col) ? 100 + 10 * row + col : 0);
        for (int step = -8; step <= 8; step++) {
            /* The paddings that the grader uses, as a stray read costs nothing unless they show it. */
            RushHour padded[9];
            memset(padded, (int[]){0, 0x2A, 0xFF}[between(0, 2)], sizeof padded);
            RushHour *moved = memcpy(&padded[4], &rh, sizeof rh);
            /* Nothing is asked of a move once the game is over. */
            if (rh.grid[3][7] == '0') break;
            mix(moveCar(moved, car, step));
            look(moved);
        }
    }
}

/* Types the path, and then one number a line, until random moves have won the game. */
static RushHour playing;
static int lines, car, moves_left;

static void hear(int is_last)
{
    char *text = take(), *rows = strstr(text, "########"), *last_line = strrchr(text, '\n');
    int has_words = 0;
    for (char *at = text; at < (lines ? last_line : strchr(text, 0)); at++) has_words |= isalpha(*at) != 0;
    for (int n = 0; rows && n < 72 && *rows; n++) mix(*rows++);
    if (!rows && (lines == 0 || lines % 2)) mix(has_words);
    /* Once in the step line, and once in the last message. */
    if (is_last) mix(rows && times_said(rows, playing.totalSteps) > 1);
}

static ssize_t typed(void *unused, char *room, size_t size)
{
    if (playing.grid[3][7] == '0') return --moves_left < -3 ? (leave(99), 0) : sprintf(room, "0\n");
    hear(0);
    if (lines++ == 0) return sprintf(room, "%s\n", path);
    if (--moves_left < 0) leave(98);
    if (lines % 2 == 0) return sprintf(room, "%d\n", car = between(0, 1) * between(0, 9));
    RushHour next;
    int step;
    do {
        next = playing;
        moveCar(&next, car, step = between(-6, 6));
    } while (next.grid[3][6] == '0' && next.grid[3][7] != '0');
    playing = next;
    if (playing.grid[3][7] == '0') moves_left = 0;
    return sprintf(room, "%d\n", step);
}

static void game(void)
{
    playing = board(4, 4);
    save(&playing);
    lines = exit_code = 0;
    moves_left = 400;
    stdin = fopencookie(0, "r", (cookie_io_functions_t){.read = typed});
    if (!setjmp(left)) solution_main();
    hear(playing.grid[3][7] == '0');
    mix(exit_code > 90 ? exit_code : 0);
}

int main(void)
{
    FILE *real = stdout;
    stderr = stdout = fopencookie(0, "w", (cookie_io_functions_t){.write = printed});
    alarm(60);
    if (setjmp(left)) _exit(1);
    for (int n = 0; n < 4000; n++) functions(board(6, between(0, 60)));
    for (int n = 0; n < 200; n++) {
        RushHour rh = board(5, between(0, 60));
        save(&rh);
        rh = createPuzzle(path);
        look(&rh);
    }
    mix(moveCar(NULL, 0, 1));
    take();
    if (!setjmp(left)) createPuzzle("missing.txt");
    mix(exit_code);
    mix(strstr(take(), "File not found! Program exit.") != NULL);
    for (int n = 0; n < 200; n++) game();
    fprintf(real, "%llx\n", (unsigned long long)hash);
    return 0;
}
