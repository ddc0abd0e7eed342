/* pick WORD FROM TO copies each line that holds WORD, with its number, and says how many there were. */
#include <stdio.h>
#include <string.h>

#define LINE_SIZE 200

int main(int argc, char *argv[])
{
    if (argc != 4) {
        fprintf(stderr, "Usage: pick WORD FROM TO\n");
        return 1;
    }
    FILE *from = fopen(argv[2], "r");
    if (!from) {
        fprintf(stderr, "Cannot read %s\n", argv[2]);
        return 2;
    }
    FILE *to = fopen(argv[3], "w");

    char line[LINE_SIZE];
    int picked = 0;
    for (int number = 1; fgets(line, sizeof line, from); number++) {
        if (strstr(line, argv[1])) {
            fprintf(to, "%d: %s", number, line);
            picked++;
        }
    }
    fclose(from);
    fclose(to);
    printf("%d picked\n", picked);
    return 0;
}
