/* Opens a library as the JVM does, and says what came of it. scripts/check/release runs it on musl.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 2) {
        return EXIT_FAILURE;
    }
    if (dlopen(arguments[1], RTLD_LAZY) == NULL) {
        printf("refused: %s\n", dlerror());
    } else {
        puts("opened");
    }
    return EXIT_SUCCESS;
}
