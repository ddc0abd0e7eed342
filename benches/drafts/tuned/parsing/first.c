#include <stdbool.h>
#include <string.h>

static const char *past(const char *text, char closer)
{
    while (text && *text != closer) {
        if (!*text || strchr(")]}", *text)) return NULL;
        const char *kind = strchr("([{", *text);
        text = kind ? past(text + 1, *kind == '(' ? ')' : *kind + 2) : text + 1;
    }
    return text ? text + 1 : NULL;
}

bool isBalanced(const char *text) { return past(text, 0) != NULL; }

int command(const char *word)
{
    return !strcmp(word, "north") ? 1 : !strcmp(word, "east") ? 2 : !strcmp(word, "south") ? 3 : !strcmp(word, "west") ? 4 : -!strcmp(word, "quit");
}

bool passesLuhn(const char *digits)
{
    static const int doubled[] = {0, 2, 4, 6, 8, 1, 3, 5, 7, 9};
    int sum = 0;
    for (; *digits; digits++) sum += strlen(digits) % 2 ? *digits - '0' : doubled[*digits - '0'];
    return sum % 10 == 0;
}

bool calculate(int left, char op, int right, int *result)
{
    if (!op || !strchr("+-*/", op) || (op == '/' && !right)) return false;
    *result = op == '+' ? left + right : op == '-' ? left - right : op == '*' ? left * right : left / right;
    return true;
}
