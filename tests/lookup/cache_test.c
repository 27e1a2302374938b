/* The cache's classes and map on a made-up VM, so that ThreadSanitizer can watch them. */
#include "cache/classes.h"
#include "unit.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS = 4,
    EACH = 8000,
    ADDRESSES = 3,
    NAME_SIZE = 16,
    /* More entries than the cache lets wait to be freed. */
    BATCH = 256
};

/* A jclass points to one. A Klass is one byte, its state. */
typedef struct {
    uint8_t *klass;
    /* The class is unloaded once nobody holds it. */
    atomic_int holders;
} class_object;

typedef struct {
    class_object *target;
    atomic_bool is_deleted;
} weak_reference;

static class_object objects[4 * THREADS * EACH];
static atomic_size_t object_count;
static weak_reference references[8 * THREADS * EACH];
static atomic_size_t reference_count;
static atomic_long undeleted;
static atomic_long wrong;

/* A thread stops in its next IsSameObject, or NewWeakGlobalRef, as under a debugger. */
static _Thread_local bool stops_comparing;
static _Thread_local bool stops_making;
static sem_t stopped;
static sem_t resumed;

static void stop_if_asked(bool *is_asked) {
    if (*is_asked) {
        *is_asked = false;
        sem_post(&stopped);
        sem_wait(&resumed);
    }
}

static jlong JNICALL get_long(JNIEnv *env, jobject object, jfieldID field) {
    (void)env, (void)field;
    return (jlong)(uintptr_t)((class_object *)object)->klass;
}

static jboolean JNICALL is_cleared(JNIEnv *env, jobject weak, jobject null) {
    (void)env, (void)null;
    stop_if_asked(&stops_comparing);
    weak_reference *reference = (weak_reference *)weak;
    if (atomic_load_explicit(&reference->is_deleted, memory_order_relaxed)) {
        wrong++;
    }
    return reference->target->holders == 0;
}

static jweak JNICALL new_weak(JNIEnv *env, jobject object) {
    (void)env;
    stop_if_asked(&stops_making);
    weak_reference *made = &references[reference_count++];
    made->target = (class_object *)object;
    undeleted++;
    return (jweak)made;
}

static void JNICALL delete_weak(JNIEnv *env, jweak weak) {
    (void)env;
    wrong += atomic_exchange(&((weak_reference *)weak)->is_deleted, true);
    undeleted--;
}

struct pj_klass_layout pj_klass_layout = {
    .get_long = get_long, .is_same = is_cleared, .initialised = 1, .is_readable = true};

static class_object *load(uint8_t *klass) {
    class_object *object = &objects[object_count++];
    object->klass = klass;
    object->holders = 1;
    return object;
}

static const char *name_of(size_t number, char *name) {
    snprintf(name, NAME_SIZE, "field%zu", number);
    return name;
}

static pj_key key_of(const class_object *object, const char *name) {
    return (pj_key){(uintptr_t)object->klass, name, "I", PJ_GET_FIELD};
}

static bool put(class_object *object, pj_key key, void *value) {
    pj_class *cached = pj_class_intern(NULL, (jclass)object);
    const pj_map_entry *entry = cached == NULL ? NULL : pj_map_add(&cached->entries, key, value);
    return entry != NULL && entry->value == value;
}

static void *get(const class_object *object, const char *name) {
    return pj_map_get(NULL, key_of(object, name), false);
}

static void sweep(void) {
    static uint8_t klass;
    static class_object lasting = {&klass, 1};
    assert_non_null(pj_class_intern(NULL, (jclass)&lasting));
}

/* Unloads a class that is large enough to have the cache free all that it has removed. */
static void unload_a_batch(void) {
    static uint8_t klass;
    class_object *object = load(&klass);
    pj_class *cached = pj_class_intern(NULL, (jclass)object);
    for (size_t i = 0; i < BATCH; i++) {
        char name[NAME_SIZE];
        assert_non_null(pj_map_add(&cached->entries, key_of(object, name_of(i, name)), object));
    }
    object->holders = 0;
    sweep();
    sweep();
}

/* Each test unloads its classes. With no other thread left, only the one in `sweep` remains. */
static int nothing_is_left(void **state) {
    (void)state;
    sweep();
    sweep();
    unload_a_batch();
    /* Where the kernel has no membarrier, a grace period takes time. */
    for (int i = 0; i < 100 && undeleted > 1; i++) {
        usleep(10000);
        sweep();
    }
    assert_int_equal(pj_map_count(PJ_KEY_KINDS), 1);
    assert_int_equal(undeleted, 1);
    assert_int_equal(wrong, 0);
    return 0;
}

static void a_class_at_an_old_address_gets_nothing_of_the_old_one(void **state) {
    (void)state;
    static uint8_t klass;
    for (int life = 0; life < 2; life++) {
        klass = 0;
        class_object *object = load(&klass);
        pj_key key = key_of(object, "name");
        assert_null(pj_map_get(NULL, key, false));
        assert_true(put(object, key, object));
        assert_ptr_equal(pj_map_get(NULL, key, false), object);
        assert_null(pj_map_get(NULL, key, true));
        klass = 1;
        assert_ptr_equal(pj_map_get(NULL, key, true), object);
        assert_ptr_equal(pj_map_get(NULL, key, true), object);
        object->holders = 0;
    }
}

static void a_reused_buffer_is_read_to_its_end(void **state) {
    (void)state;
    static const char *const descriptors[] = {"", "I", "J", "[I", "[J", "[[I", "[[J"};
    static char found[sizeof descriptors / sizeof *descriptors];
    static uint8_t klass;
    class_object *object = load(&klass);
    char buffer[4];
    pj_key key = {(uintptr_t)&klass, "reused", buffer, PJ_GET_FIELD};
    for (size_t i = 0; i < sizeof found; i++) {
        snprintf(buffer, sizeof buffer, "%s", descriptors[i]);
        assert_true(put(object, key, &found[i]));
    }
    /* Each follows each. */
    for (size_t first = 0; first < sizeof found; first++) {
        for (size_t i = 0; i < 2 * sizeof found; i++) {
            size_t which = i % 2 == 0 ? first : i / 2;
            snprintf(buffer, sizeof buffer, "%s", descriptors[which]);
            assert_ptr_equal(pj_map_get(NULL, key, false), &found[which]);
        }
    }
    assert_null(get(object, "reuse"));
    object->holders = 0;
}

static void *get_and_stop(void *object) {
    stops_comparing = true;
    return get(object, "name");
}

static void *intern_and_stop(void *object) {
    stops_making = true;
    return pj_class_intern(NULL, object);
}

static pthread_t start_until_stopped(void *(*body)(void *), class_object *object) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, body, object), 0);
    sem_wait(&stopped);
    return thread;
}

static void *resume(pthread_t thread) {
    sem_post(&resumed);
    void *answer;
    pthread_join(thread, &answer);
    return answer;
}

static void two_threads_add_a_class_once(void **state) {
    (void)state;
    static uint8_t klass;
    class_object *object = load(&klass);
    pthread_t other = start_until_stopped(intern_and_stop, object);
    const pj_class *cached = pj_class_intern(NULL, (jclass)object);
    assert_ptr_equal(resume(other), cached);
    object->holders = 0;
}

static void a_reader_finds_an_entry_that_has_moved_past_it(void **state) {
    (void)state;
    static uint8_t klasses[2];
    class_object *object = load(&klasses[0]);
    class_object *old = load(&klasses[1]);
    pj_class_entries *entries = &pj_class_intern(NULL, (jclass)object)->entries;
    pj_key key = key_of(object, "name");
    const pj_map_entry *wanted = pj_map_add(entries, key, object);
    const pj_map_entry *in_front =
        pj_map_add(&pj_class_intern(NULL, (jclass)old)->entries, key, old);
    assert_ptr_equal(in_front->next_in_bucket, wanted);
    old->holders = 0;
    pthread_t reader = start_until_stopped(get_and_stop, object);
    /* Growth turns each chain round. */
    for (size_t i = 0; in_front->next_in_bucket == wanted; i++) {
        char name[NAME_SIZE];
        pj_map_add(entries, key_of(object, name_of(i, name)), object);
    }
    assert_ptr_equal(resume(reader), object);
    object->holders = 0;
}

static void a_stopped_reader_keeps_its_entry_and_holds_up_nobody(void **state) {
    (void)state;
    static uint8_t klass;
    class_object *old = load(&klass);
    assert_true(put(old, key_of(old, "name"), old));
    const weak_reference *reference = &references[reference_count - 1];
    old->holders = 0;
    class_object *successor = load(&klass);
    pthread_t reader = start_until_stopped(get_and_stop, successor);
    unload_a_batch();
    unload_a_batch();
    bool was_deleted = reference->is_deleted;
    assert_null(resume(reader));
    assert_false(was_deleted);
    successor->holders = 0;
}

static void race(void *(*body)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, body, argument), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(wrong, 0);
}

/* A key's value points here, to what its writer stored before the put. */
static size_t payloads[THREADS * EACH];

static void *put_and_get(void *object) {
    /* Only ever relaxed, so that it orders nothing for the map. */
    static atomic_size_t next;
    char name[NAME_SIZE];
    size_t own[EACH];
    for (size_t i = 0; i < EACH; i++) {
        size_t number = own[i] = atomic_fetch_add_explicit(&next, 1, memory_order_relaxed);
        payloads[number] = number;
        bool is_right = put(object, key_of(object, name_of(number, name)), &payloads[number]);
        size_t other = number - number % 3;
        const size_t *found = get(object, name_of(other, name));
        is_right &= found == NULL || *found == other;
        is_right &= get(object, name_of(own[i / 2], name)) == &payloads[own[i / 2]];
        atomic_fetch_add_explicit(&wrong, !is_right, memory_order_relaxed);
    }
    return NULL;
}

static void growth_loses_and_confuses_nothing(void **state) {
    (void)state;
    static uint8_t klass;
    class_object *object = load(&klass);
    size_t classes = pj_map_count(PJ_KEY_CLASS);
    race(put_and_get, object);
    assert_int_equal(pj_map_count(PJ_KEY_CLASS), classes + 1);
    assert_int_equal(pj_map_count(PJ_GET_FIELD), THREADS * EACH);
    object->holders = 0;
}

/* Holds the class that is at an address now, or loads a new one there. */
static class_object *hold_class_at(size_t address) {
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    static uint8_t klasses[ADDRESSES];
    static class_object *latest[ADDRESSES];
    pthread_mutex_lock(&loading);
    class_object *object = latest[address];
    int holders = object == NULL ? 0 : object->holders;
    while (holders != 0 && !atomic_compare_exchange_weak(&object->holders, &holders, holders + 1)) {
    }
    if (holders == 0) {
        object = latest[address] = load(&klasses[address]);
    }
    pthread_mutex_unlock(&loading);
    return object;
}

static void *use_and_unload(void *unused) {
    for (size_t i = 0; i < EACH; i++) {
        class_object *object = hold_class_at(i % ADDRESSES);
        const void *before = get(object, "name");
        bool is_right = (before == NULL || before == object) &&
                        put(object, key_of(object, "name"), object) &&
                        get(object, "name") == object;
        object->holders--;
        atomic_fetch_add_explicit(&wrong, !is_right, memory_order_relaxed);
    }
    return unused;
}

static void classes_that_take_each_others_place_are_not_confused(void **state) {
    (void)state;
    race(use_and_unload, NULL);
}

int main(void) {
    static const jniNativeInterface functions = {.NewWeakGlobalRef = new_weak,
                                                 .DeleteWeakGlobalRef = delete_weak};
    pj_classes_start(NULL, &functions);
    sem_init(&stopped, 0, 0);
    sem_init(&resumed, 0, 0);
#define TEST(name) cmocka_unit_test_teardown(name, nothing_is_left)
    const struct CMUnitTest tests[] = {
        TEST(a_class_at_an_old_address_gets_nothing_of_the_old_one),
        TEST(a_reused_buffer_is_read_to_its_end),
        TEST(two_threads_add_a_class_once),
        TEST(a_reader_finds_an_entry_that_has_moved_past_it),
        TEST(a_stopped_reader_keeps_its_entry_and_holds_up_nobody),
        TEST(growth_loses_and_confuses_nothing),
        TEST(classes_that_take_each_others_place_are_not_confused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
