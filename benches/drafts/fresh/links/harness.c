#include "harness.h"

static void exercise(void)
{
    const char *starts[] = {"", "http", "https", "https:", "http:", "ahttps:", "HTTPS:", "httpz:"};
    TIMES(20000) {
        char *address = among_junk();
        strcat(strcpy(address, ONE_OF(starts)), some_text(0, 4, "s:/a"));
        say(isSecure(address));
        say(countSteps(some_text(0, 9, "../a")));
        address = some_text(0, 9, "ab/#?A 1");
        dropQuery(address);
        say_text(address);
    }
    for (int port = -100; port < 140000; port++)
        say(portKind(port));
}
