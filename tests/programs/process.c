/* Does one thing that a process can do, chosen by its first argument. Each leaves something behind
   that would change a later run in the same process. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int runs, table[100000];
static char word[] = "fresh";

static void first(void) { printf("first\n"); }
static void second(void) { printf("second, after %d\n", runs); }
static void deep(int code) { printf("unfinished line"); exit(code); }

static void echo(void)
{
    for (int letter; (letter = getchar()) != EOF;)
        putchar(letter);
}

int main(int argc, char **argv)
{
    int error = errno, number = 0;
    char text[64] = "";
#define DOING(what) else if (!strcmp(argv[1], what))
    if (argc < 2)
        return 300;
    DOING("globals") {
        static int own = 5;
        printf("%d %d %d %s\n", runs++, own++, table[99999]++, word);
        word[0] = argv[1][0] = 'X';
    }
    DOING("arguments") {
        for (int n = 1; n <= argc; n++)
            printf("[%s]", argv[n] ? argv[n] : "null");
    }
    DOING("exit") deep(-1);
    DOING("atexit") { atexit(first); atexit(second); runs += 7; return 3; }
    DOING("atexit-exit") { atexit(first); deep(4); }
    DOING("at-once") { atexit(first); puts("kept"); fflush(stdout); puts("lost"); fputs("lost", fopen("made", "w")); _exit(5); }
    DOING("err") { atexit(first); puts("before"); fclose(stderr); errx(6, "unseen"); }
    DOING("errno") { printf("%d\n", error); fopen("absent", "r"); perror("absent"); }
    DOING("echo") echo();
    DOING("part") { scanf("%d", &number); printf("%d %d\n", number, feof(stdin)); }
    DOING("ungetc") { ungetc('x', stdin); }
    DOING("peek") { ungetc(getchar(), stdin); ungetc('>', stdin); echo(); }
    DOING("rewind") { echo(); fseek(stdin, 1, SEEK_SET); echo(); }
    DOING("close-in") { printf("%c\n", getchar()); fclose(stdin); }
    DOING("close-out") { puts("one"); fclose(stdout); }
    DOING("close-error") { fputs("one\n", stderr); fclose(stderr); }
    DOING("close-1") { puts("one"); fflush(stdout); close(1); open("made", O_WRONLY | O_CREAT, 0600); puts("two"); }
    DOING("reopen-in") { freopen("given", "r", stdin); echo(); }
    DOING("reopen-out") { puts("one"); freopen("made", "w", stdout); puts("two"); }
    DOING("descriptors") {
        long count = read(fileno(stdin), text, sizeof text);
        printf("buffered\n");
        write(1, text, count);
        write(2, text, read(0, text, sizeof text) + 2);
        dprintf(1, "%d\n", isatty(0));
    }
    DOING("unbuffered") { setbuf(stdout, NULL); setbuf(stdin, NULL); setvbuf(stderr, NULL, _IOFBF, 100); printf("a"); write(1, "b", 1); fputs("c", stderr); echo(); }
    DOING("strtok") { strcpy(text, "a b c"); puts(strtok(text, " ")); puts(strtok(NULL, " ")); }
    DOING("getopt") {
        printf("%d\n", optind);
        for (int option; (option = getopt(argc, argv, "abn:q")) != -1 && option != 'q';)
            printf("%c %s\n", option, option == 'n' ? optarg : "");
        printf("%d\n", optind);
        opterr = 0;
    }
    DOING("rand") { printf("%d\n", rand()); printf("%ld\n", random()); printf("%f\n", drand48()); }
    DOING("srand") { srand(42); printf("%d\n", rand()); }
    DOING("locale") { puts(setlocale(LC_CTYPE, NULL)); setlocale(LC_ALL, "C"); }
    DOING("unflushed") { for (int n = 0; n < 40; n++) fopen("given", "r"); fprintf(fopen("made", "w"), "left open\n"); }
    DOING("append") { FILE *file = fopen("given", "a+"); fputs("more\n", file); rewind(file); puts(fgets(text, sizeof text, file)); }
    DOING("binary") { int file = open("made", O_RDWR | O_CREAT, 0600); write(file, "\0\1\377\r\n", 5); lseek(file, 1, SEEK_SET); write(file, "x", 1); }
    DOING("rename") { struct stat about; rename("given", "moved"); stat("moved", &about); printf("%ld %d\n", (long)about.st_size, access("given", F_OK)); }
    DOING("remove") { printf("%d\n", remove("given")); printf("%d\n", fopen("made", "r") != NULL); }
    DOING("leak") printf("%d\n", memset(malloc(30 << 20), 1, 1) != NULL);
    return 0;
}
