/*
 * Stops a thread in the middle of a read, between following the reference and loading the field:
 * the reference leads to a stand-in for an object, on a page that faults. While the thread waits in
 * the signal handler, Java collects and the stand-in moves.
 */
#include <prejni/prejni.h>

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_agent_StoppedRead_##name
#define OWNER "org/prejni/tests/agent/StoppedRead"

enum {
    PAGE = 4096,
    SECONDS_FOR_A_COLLECTION = 30,
    /* Each byte of the object, and of the place that it has left. */
    LIVE = 0x11,
    STALE = 0x22
};

/* Mirrors StoppedRead.Kind. */
enum {
    FIELD,
    PEER,
    STRUCT
};

static prejni_long_field value;
static prejni_peer peer;

static const prejni_member members[] = {PREJNI_FIELD(&value, OWNER, "value"),
                                        PREJNI_FIELD(&peer, OWNER, "peer")};

static char *old_place;
static _Alignas(8) char new_place[PAGE];
static char *volatile cell;
static sem_t stopped;
static sem_t collected;
static volatile sig_atomic_t was_collected;
static struct sigaction of_jvm;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    static prejni_table *table;
    old_place = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (old_place == MAP_FAILED || sem_init(&stopped, 0, 0) != 0 ||
        sem_init(&collected, 0, 0) != 0) {
        return JNI_ERR;
    }
    memset(old_place, STALE, PAGE);
    memset(new_place, LIVE, PAGE);
    return prejni_bind(vm, members, PREJNI_COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                                : JNI_ERR;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    if ((uintptr_t)info->si_addr - (uintptr_t)old_place >= PAGE) {
        of_jvm.sa_sigaction(signal, info, context);
        return;
    }
    sem_post(&stopped);
    struct timespec deadline = {.tv_sec = time(NULL) + SECONDS_FOR_A_COLLECTION};
    int result;
    while ((result = sem_timedwait(&collected, &deadline)) != 0 && errno == EINTR) {
    }
    was_collected = result == 0;
    cell = new_place;
    mprotect(old_place, PAGE, PROT_READ);
}

static jlong read_as(JNIEnv *env, jint kind, jobject object) {
    struct record {
        jlong value;
    } record = {0};
    static const prejni_mapping fields[] = {PREJNI_MAP(&value, struct record, value)};
    if (kind == STRUCT) {
        prejni_read_fields(env, object, fields, PREJNI_COUNT(fields), &record);
        return record.value;
    }
    return kind == PEER ? (jlong)(intptr_t)prejni_peer_get(env, object, peer)
                        : prejni_get_long(env, object, value);
}

NATIVE(jboolean, readsInline)(JNIEnv *env, jobject self) {
    jlong ignored;
    /* This is also the peer's first use. */
    read_as(env, PEER, self);
    return prejni_read_(prejni_object_cell_(self, value.bits, prejni_gate_.read_bit), value.bits,
                        sizeof ignored, &ignored);
}

NATIVE(jlong, read)(JNIEnv *env, jclass owner, jint kind) {
    (void)owner;
    struct sigaction own = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_RESTART};
    cell = old_place;
    was_collected = false;
    mprotect(old_place, PAGE, PROT_NONE);
    sigaction(SIGSEGV, NULL, &of_jvm);
    sigaction(SIGSEGV, &own, NULL);
    jlong found = read_as(env, kind, (jobject)(uintptr_t)&cell);
    sigaction(SIGSEGV, &of_jvm, NULL);
    return was_collected ? found : -1;
}

NATIVE(void, awaitStop)(JNIEnv *env, jclass owner) {
    (void)env, (void)owner;
    while (sem_wait(&stopped) != 0) {
    }
}

NATIVE(void, resume)(JNIEnv *env, jclass owner) {
    (void)env, (void)owner;
    sem_post(&collected);
}
