/* Prints what the reader makes of the files and folders that it is given. */
#include "listing.h"
#include "manifest/reader.h"

#include <stdio.h>

int main(int count, char **arguments) {
    pj_manifest manifest = {0};
    pj_text text = {0};
    bool read = true;
    for (int i = 1; read && i < count; i++) {
        read = pj_manifest_read_path(&manifest, arguments[i], &text);
    }
    if (read) {
        add_listing(&text, &manifest);
    } else {
        pj_text_add(&text, "\n");
    }
    fputs(text.failed ? "out of memory\n" : pj_text_string(&text), read ? stdout : stderr);
    pj_text_free(&text);
    pj_manifest_free(&manifest);
    return read ? 0 : 2;
}
