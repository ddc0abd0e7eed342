#include <stdbool.h>
#include <string.h>

bool isSecure(const char *address) { return strstr(address, "https:") == address; }

int countSteps(const char *path)
{
    if (path[0] == '\0')
        return 0;
    return (path[0] == '.' && path[1] == '.') + countSteps(path + 1);
}

void dropQuery(char *address) { address[strcspn(address, "?#")] = '\0'; }

int portKind(int port) { return (port >= 0) + (port > 1023) + (port > 49151) - 3 * (port >= 65536) - 1; }
