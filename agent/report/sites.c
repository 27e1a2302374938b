#include "sites.h"

#include "origin.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_SITES = 1 << 20
};

_Thread_local pj_thread_sites *pj_own_sites __attribute__((tls_model("initial-exec")));

static pthread_key_t at_thread_exit;
static _Atomic(const pj_site *) latest;
static atomic_size_t site_count;
static _Atomic(uint64_t) uncounted;

/* Guards these three, and additions to `latest`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pj_site_group *groups;
static pj_thread_sites *free_sites;
static pj_thread_sites *all_sites;

/* A later destructor that calls JNI takes sites again, and the C library then calls this again. */
static void give_back(void *value) {
    pj_thread_sites *sites = value;
    pj_own_sites = NULL;
    sites->is_comparing = false;
    pthread_mutex_lock(&lock);
    sites->next_free = free_sites;
    free_sites = sites;
    pthread_mutex_unlock(&lock);
}

bool pj_sites_start(void) {
    return pthread_key_create(&at_thread_exit, give_back) == 0;
}

static bool take_sites(void) {
    pthread_mutex_lock(&lock);
    pj_thread_sites *sites = free_sites;
    if (sites != NULL) {
        free_sites = sites->next_free;
    } else if ((sites = calloc(1, sizeof *sites)) != NULL) {
        sites->earlier = all_sites;
        all_sites = sites;
    }
    pthread_mutex_unlock(&lock);
    pj_own_sites = sites;
    if (pj_own_sites != NULL && pthread_setspecific(at_thread_exit, pj_own_sites) != 0) {
        give_back(pj_own_sites);
    }
    return pj_own_sites != NULL;
}

static bool may_run_java(pj_slot slot) {
    switch (slot) {
    case PJ_SLOT_FindClass:
    case PJ_SLOT_GetFieldID:
    case PJ_SLOT_GetStaticFieldID:
    case PJ_SLOT_GetMethodID:
    case PJ_SLOT_GetStaticMethodID:
    case PJ_SLOT_DefineClass:
    case PJ_SLOT_FromReflectedField:
    case PJ_SLOT_FromReflectedMethod:
    case PJ_SLOT_ToReflectedField:
    case PJ_SLOT_ToReflectedMethod:
    case PJ_SLOT_AllocObject:
    case PJ_SLOT_NewObjectArray:
    case PJ_SLOT_ThrowNew:
    case PJ_SLOT_ExceptionDescribe:
        return true;
    default:
        return false;
    }
}

/* `key` is the method, the library and the function, each with its terminator. Under the lock. */
static pj_site_group *intern(pj_slot slot, const pj_text *key) {
    pj_site_group *group;
    HASH_FIND(hh, groups, key->data, (unsigned)key->length, group);
    if (group != NULL || (group = calloc(1, sizeof *group + key->length)) == NULL) {
        return group;
    }
    group->slot = slot;
    group->timing.may_run_java = may_run_java(slot);
    group->method = memcpy(group + 1, key->data, key->length);
    group->library = group->method + strlen(group->method) + 1;
    HASH_ADD_KEYPTR(hh, groups, group->method, (unsigned)key->length, group);
    if (group->hh.tbl == NULL) {
        free(group);
        return NULL;
    }
    return group;
}

static pj_site *make_site(pj_slot slot, const void *from, pj_caller caller) {
    pj_text key = {0};
    pj_text_add_caller(&key, caller);
    pj_text_append(&key, "", 1);
    pj_text_add_library(&key, from, caller);
    pj_text_append(&key, "", 1);
    pj_text_add(&key, pj_slot_name(slot));
    pj_site *site = key.failed ? NULL : malloc(sizeof *site);
    pthread_mutex_lock(&lock);
    pj_site_group *group = site == NULL ? NULL : intern(slot, &key);
    if (group != NULL) {
        *site = (pj_site){
            .from = from, .caller = caller, .slot = slot, .group = group, .earlier = latest};
        latest = site;
        site_count++;
    } else {
        free(site);
        site = NULL;
    }
    pthread_mutex_unlock(&lock);
    pj_text_free(&key);
    return site;
}

static pj_site *find_or_make(JNIEnv *env, pj_slot slot, const void *from) {
    uintptr_t pc = pj_caller_pc(env);
    pj_caller caller = pj_caller_of(env);
    pj_site **bucket = pj_site_bucket(pj_own_sites, from, pc);
    pj_site *site = *bucket;
    while (site != NULL &&
           (site->from != from || site->pc != pc || site->slot != slot || site->caller != caller)) {
        site = site->next_in_bucket;
    }
    if (site == NULL && site_count < MOST_SITES && (site = make_site(slot, from, caller)) != NULL) {
        site->pc = pc;
        site->witness = pj_caller_witness(env, caller);
        site->next_in_bucket = *bucket;
        *bucket = site;
    }
    return site;
}

pj_site *pj_site_of(JNIEnv *env, pj_slot slot, const void *from) {
    /* Native code often calls JNI between a system call and its look at errno. */
    int saved_errno = errno;
    pj_site *site = pj_own_sites != NULL || take_sites() ? find_or_make(env, slot, from) : NULL;
    uncounted += site == NULL;
    errno = saved_errno;
    return site;
}

const pj_site *pj_latest_site(void) {
    return latest;
}

uint64_t pj_uncounted_calls(void) {
    return uncounted;
}
