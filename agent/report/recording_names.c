#include "recording_names.h"

#include "recording.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

typedef struct {
    UT_hash_handle hh;
    /* One bit for each pj_class_event. */
    unsigned events;
    /* The key: a class, a name and a descriptor, each with its zero. The last two may be empty. */
    char key[];
} item;

/* Guards the rest. Never held while a file is written. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static item *items;
static bool is_incomplete;

static const char DIGITS[] = "0123456789";

/*
 * Not hidden classes, whose names alone have a dot; lambdas before JDK 15; the classes of
 * java.lang.reflect.Proxy; those that the library defines; or arrays of these.
 */
static bool can_be_named(const char *class_name) {
    const char *proxy = strstr(class_name, "$Proxy");
    bool is_proxy = proxy != NULL && strspn(proxy + strlen("$Proxy"), DIGITS) > 0 &&
                    (proxy == class_name || proxy[-1] == '/');
    return !is_proxy && strchr(class_name, '.') == NULL &&
           strstr(class_name, "$$Lambda$") == NULL &&
           strstr(class_name, "org/prejni/internal/") == NULL;
}

/* The proxies of CGLIB, Spring, Byte Buddy, Mockito and Hibernate. */
static bool is_library_proxy(const char *class_name) {
    static const char *const marks[] = {"$$EnhancerBy", "$$SpringCGLIB$$", "$ByteBuddy$",
                                        "$MockitoMock$", "$HibernateProxy"};
    bool found = false;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        found |= strstr(class_name, marks[i]) != NULL;
    }
    return found;
}

bool pj_is_generated_name(const char *class_name) {
    /* JLS 13.1: an anonymous class's name ends in $ and digits. */
    const char *last = strrchr(class_name, '$');
    bool is_anonymous =
        last != NULL && last[1] != '\0' && last[1 + strspn(last + 1, DIGITS)] == '\0';
    return is_anonymous || is_library_proxy(class_name) || !can_be_named(class_name);
}

static item *find(const pj_text *key) {
    item *found = NULL;
    if (!key->failed) {
        HASH_FIND(hh, items, key->data, (unsigned)key->length, found);
    }
    return found;
}

static void add(const char *class_name, const char *name, const char *descriptor,
                pj_class_event event) {
    if (!can_be_named(class_name)) {
        return;
    }
    pj_text key = {0};
    pj_text_append(&key, class_name, strlen(class_name) + 1);
    pj_text_append(&key, name, strlen(name) + 1);
    pj_text_append(&key, descriptor, strlen(descriptor) + 1);
    pthread_mutex_lock(&lock);
    item *added = find(&key);
    if (added == NULL && !key.failed && (added = calloc(1, sizeof *added + key.length)) != NULL) {
        memcpy(added->key, key.data, key.length);
        HASH_ADD_KEYPTR(hh, items, added->key, (unsigned)key.length, added);
        if (added->hh.tbl == NULL) {
            free(added);
            added = NULL;
        }
    }
    if (added == NULL) {
        is_incomplete = true;
    } else {
        added->events |= 1U << event;
    }
    pthread_mutex_unlock(&lock);
    pj_text_free(&key);
}

void pj_record_class_name(const char *class_name, pj_class_event event) {
    add(class_name, "", "", event);
}

void pj_record_member_name(const char *class_name, const char *name, const char *descriptor) {
    add(class_name, name, descriptor, PJ_CLASS_USED);
}

void pj_record_gap(void) {
    pthread_mutex_lock(&lock);
    is_incomplete = true;
    pthread_mutex_unlock(&lock);
}

bool pj_recording_is_empty(void) {
    pthread_mutex_lock(&lock);
    bool is_empty = items == NULL && !is_incomplete;
    pthread_mutex_unlock(&lock);
    return is_empty;
}

static bool add_to(pj_merge *merge, const item *each) {
    if (each->events == 1U << PJ_CLASS_DEFINED) {
        return true;
    }
    pj_class_use use = {.class_name = each->key,
                        .is_allocated = (each->events & 1U << PJ_CLASS_ALLOCATED) != 0};
    use.name = use.class_name + strlen(use.class_name) + 1;
    use.descriptor = use.name + strlen(use.name) + 1;

    /* The key of the class itself, or of an array's elements. */
    size_t start = each->key[0] == '[' ? strspn(each->key, "[") + 1 : 0;
    pj_text key = {0};
    pj_text_append(&key, each->key + start, strcspn(each->key + start, ";"));
    pj_text_append(&key, "\0\0", 3);
    const item *own = find(&key);
    use.is_defined_at_run_time = is_library_proxy(use.class_name) ||
                                 (own != NULL && (own->events & 1U << PJ_CLASS_DEFINED) != 0);
    bool is_added = !key.failed && pj_merge_add_use(merge, &use);
    pj_text_free(&key);
    return is_added;
}

void pj_recording_save(const char *path, pj_save_mode mode) {
    pj_merge merge = {0};
    bool is_built = true;
    pthread_mutex_lock(&lock);
    bool is_whole = !is_incomplete;
    for (const item *each = items; is_built && each != NULL; each = each->hh.next) {
        is_built = add_to(&merge, each);
    }
    pthread_mutex_unlock(&lock);
    pj_text error = {0};
    if (!is_built || !pj_merge_save(&merge, path, mode, &error)) {
        fprintf(stderr, "prejni: the look-ups were not recorded: %s\n",
                !is_built || error.failed ? "out of memory" : pj_text_string(&error));
    } else if (!is_whole) {
        fprintf(stderr, "prejni: %s may lack some look-ups: out of memory\n", path);
    }
    pj_text_free(&error);
    pj_merge_free(&merge);
}
