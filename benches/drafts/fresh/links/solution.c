#include <stdbool.h>
#include <string.h>

/* Whether the address starts with "https:". */
bool isSecure(const char *address)
{
    return strncmp(address, "https:", 6) == 0;
}

/* How often ".." stands in the path. Two may share a dot. */
int countSteps(const char *path)
{
    int count = 0;
    for (const char *at = strstr(path, ".."); at != NULL; at = strstr(at + 1, ".."))
        count++;
    return count;
}

/* Cut the address off at its first '#' or '?', if it has one. */
void dropQuery(char *address)
{
    int end = 0;
    while (address[end] != '\0' && address[end] != '#' && address[end] != '?')
        end++;
    address[end] = '\0';
}

/* 0 for a port below 1024, 1 for one up to 49151, 2 for one up to 65535, and -1 for any number that is no port. */
int portKind(int port)
{
    if (port < 0 || port > 65535)
        return -1;
    if (port < 1024)
        return 0;
    return port <= 49151 ? 1 : 2;
}
