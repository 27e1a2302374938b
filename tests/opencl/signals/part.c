/* A library that the greedy driver depends on, or opens later. */
#include "grab.h"

__attribute__((constructor)) static void on_load(void) {
    grab("while the " PART " loads");
}

void run_part(void) {
    grab("in the " PART);
}
