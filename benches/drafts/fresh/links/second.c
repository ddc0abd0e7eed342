#include <stdbool.h>

bool isSecure(const char *address)
{
    const char wanted[] = "https:";
    for (int i = 0; wanted[i]; i++)
        if (address[i] != wanted[i])
            return false;
    return true;
}

int countSteps(const char *path)
{
    int count = 0, run = 0;
    for (; *path; path++) {
        run = *path == '.' ? run + 1 : 0;
        if (run >= 2)
            count++;
    }
    return count;
}

void dropQuery(char *address)
{
    bool is_cut = false;
    for (char *at = address; *at; at++) {
        is_cut = is_cut || *at == '?' || *at == '#';
        if (is_cut)
            *at = '\0';
    }
}

int portKind(int port)
{
    const int firsts[] = {0, 1024, 49152, 65536};
    for (int kind = 0; kind < 3; kind++)
        if (firsts[kind] <= port && port < firsts[kind + 1])
            return kind;
    return -1;
}
