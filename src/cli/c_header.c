#include "cli/formats.h"

#include <inttypes.h>

uint64_t pj_hash_text(const pj_text *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *at = pj_string(text); *at != '\0'; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    }
    return hash;
}

void pj_text_add_c_header(pj_text *text, const pj_binding *binding) {
    pj_text body = {0};
    pj_text_add_c_table(&body, binding);
    pj_text_add_c_callers(&body, binding);
    pj_text_add_c_natives(&body, binding);
    pj_text_format(text,
                   "/* Written by \"prejni generate\". Change its inputs, not this file. */\n"
                   "#ifndef PREJNI_GENERATED_%1$s_%2$016" PRIx64 "\n"
                   "#define PREJNI_GENERATED_%1$s_%2$016" PRIx64 "\n"
                   "\n"
                   "#include <prejni/prejni.h>\n"
                   "%3$s"
                   "\n"
                   "#endif\n",
                   binding->name, pj_hash_text(&body), pj_string(&body));
    pj_text_free(&body);
}
