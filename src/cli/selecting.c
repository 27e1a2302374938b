#include "cli/selecting.h"

#include "support/descriptors.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

void pj_selecting_source(pj_selecting *s, const char *origin) {
    s->source = pj_manifest_add_source(s->manifest, origin);
    pj_need_memory(s->source != NULL);
}

void pj_selecting_list(pj_selecting *s, const char *class_name, pj_listed_kind kind,
                       const char *name, const char *parameters) {
    pj_entry *entry = pj_manifest_add_entry(s->manifest, class_name);
    pj_need_memory(entry != NULL &&
                   pj_entry_add(entry, &(pj_listed){kind, name, parameters, NULL, s->source}));
}

void pj_selecting_list_member(pj_selecting *s, const char *class_name, const char *name,
                              const char *descriptor) {
    size_t length = pj_parameters_length(descriptor);
    char *parameters = pj_copy(descriptor);
    parameters[length] = '\0';
    pj_selecting_list(s, class_name, length > 0 ? PJ_LISTED_METHOD : PJ_LISTED_FIELD, name,
                      length > 0 ? parameters : NULL);
    free(parameters);
}

void pj_selecting_mark_peer(pj_selecting *s, pj_mark *mark, const char *exception) {
    mark->after_close = exception == NULL ? "java/lang/IllegalStateException" : exception;
    pj_selecting_list(s, mark->after_close, PJ_LISTED_CLASS, "", NULL);
    pj_selecting_list(s, mark->after_close, PJ_LISTED_METHOD, "<init>", PJ_TAKES_MESSAGE);
}

const char *pj_class_named(const char *option, const char *name) {
    pj_text text = {0};
    if (!pj_text_add_class_name(&text, name, strlen(name))) {
        pj_fail("%s: \"%s\" is not a Java name", option, name);
    }
    return pj_string(&text);
}

bool pj_is_in_package(const char *class_name, const char *package) {
    size_t length = strlen(package);
    return strncmp(class_name, package, length) == 0 && class_name[length] == '/';
}
