/*
 * Strings. The VM decodes new text that is not modified UTF-8, since JDKs differ on such bytes. It
 * also keeps GetStringCritical, which has to stop deduplication.
 */
#include "copy.h"
#include "direct.h"
#include "hotspot/jni_handles.h"
#include "hotspot/tlab.h"
#include "hotspot/vm_structs.h"

#include <stdlib.h>

enum {
    LATIN1,
    UTF16
};

/* Written only by pj_replace_strings. */
static struct {
    pj_klass string, bytes;
    uintptr_t value, coder;
    size_t header_size;
} layout;

typedef struct {
    const uint8_t *bytes;
    jsize length;
    int coder;
} contents;

/* Enters the heap, unless this returns false and the VM has to go on. */
PJ_INLINE bool enter_string(JNIEnv *env, jstring string, contents *text) {
    if (PJ_LIKELY(string != NULL && pj_enter_heap(env))) {
        pj_oop object = pj_peek(string);
        pj_oop value;
        if (PJ_LIKELY(object != 0 && pj_load_oop(object + layout.value, &value) && value != 0)) {
            text->bytes = (const uint8_t *)(value + layout.header_size);
            text->coder = PJ_AT(uint8_t, object, layout.coder);
            text->length = pj_array_length(value) >> text->coder;
            return true;
        }
        pj_leave_vm(env);
    }
    return false;
}

/* Whether each byte is 1 to 127. Subtracting 1 from a zero sets its top bit. */
PJ_INLINE bool is_plain(const uint8_t *bytes, size_t size) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t seen = 0;
    uint64_t word;
    if (size < 8) {
        for (size_t i = 0; i < size; i++) {
            seen |= bytes[i] | (uint8_t)(bytes[i] - 1);
        }
        return seen < 0x80;
    }
    for (size_t i = 0; i < size - 8; i += 8) {
        memcpy(&word, bytes + i, 8);
        seen |= word | (word - ones);
    }
    memcpy(&word, bytes + size - 8, 8);
    return ((seen | word | (word - ones)) & ones << 7) == 0;
}

PJ_INLINE bool has_range(const contents *text, jsize start, jsize length) {
    return (start | length) >= 0 && start <= text->length - length;
}

static void copy_chars(jchar *to, const contents *text, jsize start, jsize length) {
    if (text->coder == UTF16) {
        pj_copy(to, (const jchar *)text->bytes + start, (size_t)length * sizeof *to);
        return;
    }
    for (jsize i = 0; i < length; i++) {
        to[i] = text->bytes[start + i];
    }
}

static jsize JNICALL get_length(JNIEnv *env, jstring string) {
    contents text;
    if (PJ_UNLIKELY(!enter_string(env, string, &text))) {
        return pj_vm_functions.GetStringLength(env, string);
    }
    pj_leave_vm(env);
    return text.length;
}

static void JNICALL get_region(JNIEnv *env, jstring string, jsize start, jsize length,
                               jchar *buffer) {
    contents text;
    if (PJ_LIKELY(enter_string(env, string, &text))) {
        bool fits = has_range(&text, start, length);
        if (PJ_LIKELY(fits)) {
            copy_chars(buffer, &text, start, length);
        }
        pj_leave_vm(env);
        if (PJ_LIKELY(fits)) {
            return;
        }
    }
    pj_vm_functions.GetStringRegion(env, string, start, length, buffer);
}

static const jchar *JNICALL get_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    contents text;
    jchar *copy = NULL;
    if (PJ_LIKELY(enter_string(env, string, &text))) {
        copy = malloc(((size_t)text.length + 1) * sizeof *copy);
        if (PJ_LIKELY(copy != NULL)) {
            copy_chars(copy, &text, 0, text.length);
            copy[text.length] = 0;
        }
        pj_leave_vm(env);
    }
    if (PJ_UNLIKELY(copy == NULL)) {
        return pj_vm_functions.GetStringChars(env, string, is_copy);
    }
    if (is_copy != NULL) {
        *is_copy = JNI_TRUE;
    }
    return copy;
}

static void JNICALL release_chars(JNIEnv *env, jstring string, const jchar *chars) {
    (void)env;
    (void)string;
    free((void *)chars);
}

/* Modified UTF-8 writes a character in 1 to 3 bytes, and a zero in 2. */
PJ_INLINE size_t encoded_size(unsigned character) {
    return character - 1 < 0x7f ? 1 : character < 0x800 ? 2 : 3;
}

PJ_INLINE unsigned character_at(const contents *text, jsize index) {
    return text->coder == LATIN1 ? text->bytes[index] : ((const jchar *)text->bytes)[index];
}

static size_t utf_size(const contents *text, jsize start, jsize length) {
    if (text->coder == LATIN1 && is_plain(text->bytes + start, (size_t)length)) {
        return (size_t)length;
    }
    size_t size = 0;
    for (jsize i = start; i < start + length; i++) {
        size += encoded_size(character_at(text, i));
    }
    return size;
}

/* Writes `size` bytes, which utf_size gave, and a NUL. */
static void encode(char *to, size_t size, const contents *text, jsize start, jsize length) {
    to[size] = '\0';
    if (PJ_LIKELY(text->coder == LATIN1 && size == (size_t)length)) {
        pj_copy(to, text->bytes + start, size);
        return;
    }
    for (jsize i = start; i < start + length; i++) {
        unsigned character = character_at(text, i);
        size_t bytes = encoded_size(character);
        if (bytes == 3) {
            *to++ = (char)(0xe0 | character >> 12);
            *to++ = (char)(0x80 | (character >> 6 & 0x3f));
        } else if (bytes == 2) {
            *to++ = (char)(0xc0 | character >> 6);
        }
        *to++ = (char)(bytes == 1 ? character : 0x80 | (character & 0x3f));
    }
}

/* JDKs differ in what they do with text whose size overflows an int. */
PJ_INLINE bool enter_short_string(JNIEnv *env, jstring string, contents *text) {
    if (!enter_string(env, string, text)) {
        return false;
    }
    if (PJ_UNLIKELY(text->length > INT32_MAX / 4)) {
        pj_leave_vm(env);
        return false;
    }
    return true;
}

static jsize JNICALL get_utf_length(JNIEnv *env, jstring string) {
    contents text;
    if (PJ_UNLIKELY(!enter_short_string(env, string, &text))) {
        return pj_vm_functions.GetStringUTFLength(env, string);
    }
    size_t size = utf_size(&text, 0, text.length);
    pj_leave_vm(env);
    return (jsize)size;
}

static void JNICALL get_utf_region(JNIEnv *env, jstring string, jsize start, jsize length,
                                   char *buffer) {
    contents text;
    if (PJ_LIKELY(buffer != NULL && enter_short_string(env, string, &text))) {
        bool fits = has_range(&text, start, length);
        if (PJ_LIKELY(fits)) {
            encode(buffer, utf_size(&text, start, length), &text, start, length);
        }
        pj_leave_vm(env);
        if (PJ_LIKELY(fits)) {
            return;
        }
    }
    pj_vm_functions.GetStringUTFRegion(env, string, start, length, buffer);
}

static const char *JNICALL get_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    contents text;
    char *copy = NULL;
    if (PJ_LIKELY(enter_short_string(env, string, &text))) {
        size_t size = utf_size(&text, 0, text.length);
        copy = malloc(size + 1);
        if (PJ_LIKELY(copy != NULL)) {
            encode(copy, size, &text, 0, text.length);
        }
        pj_leave_vm(env);
    }
    if (PJ_UNLIKELY(copy == NULL)) {
        return pj_vm_functions.GetStringUTFChars(env, string, is_copy);
    }
    if (is_copy != NULL) {
        *is_copy = JNI_TRUE;
    }
    return copy;
}

static void JNICALL release_utf_chars(JNIEnv *env, jstring string, const char *chars) {
    (void)env;
    (void)string;
    free((void *)chars);
}

/*
 * Enters the VM and returns a string whose `*bytes` the caller fills in before it leaves; or
 * returns NULL, and the VM has to go on.
 */
PJ_INLINE jstring enter_new_string(JNIEnv *env, size_t size, int coder, uint8_t **bytes) {
    if (PJ_UNLIKELY(size > INT32_MAX || !pj_enter_vm(env))) {
        return NULL;
    }
    pj_handle_block *handles = pj_active_handles(env);
    pj_oop string = pj_has_free_handle(handles) ? pj_new_instance(env, layout.string) : 0;
    pj_oop value = string == 0 ? 0 : pj_new_array(env, layout.bytes, (jsize)size, false);
    if (PJ_UNLIKELY(value == 0)) {
        pj_leave_vm(env);
        return NULL;
    }
    pj_initialise_oop(string + layout.value, value);
    PJ_AT(uint8_t, string, layout.coder) = (uint8_t)coder;
    *bytes = (uint8_t *)(value + layout.header_size);
    return pj_new_handle(handles, string);
}

enum {
    MALFORMED = 0x10000
};

/* Reads one character and moves on. Gives MALFORMED unless `encode` would write just these bytes.
 */
PJ_INLINE unsigned decode(const uint8_t **at) {
    const uint8_t *bytes = (*at)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf0 || (bytes[1] & 0xc0) != 0x80) {
        return MALFORMED;
    }
    unsigned character = (bytes[0] & 0x1fU) << 6 | (bytes[1] & 0x3fU);
    if (bytes[0] < 0xe0) {
        *at += 1;
        return encoded_size(character) == 2 ? character : MALFORMED;
    }
    *at += 2;
    character = character << 6 | (bytes[2] & 0x3fU);
    return (bytes[2] & 0xc0) == 0x80 && encoded_size(character) == 3 ? character : MALFORMED;
}

/* For text that is not all ASCII. Kept apart, so that ASCII does not pay for its registers. */
static __attribute__((noinline)) jstring new_decoded(JNIEnv *env, const char *text, size_t size) {
    const uint8_t *at = (const uint8_t *)text;
    const uint8_t *end = at + size;
    size_t length = 0;
    unsigned seen = 0;
    while (at < end && seen < MALFORMED) {
        if (*at < 0x80 && end - at >= 8 && is_plain(at, 8)) {
            at += 8;
            length += 8;
        } else {
            seen |= decode(&at);
            length++;
        }
    }
    int coder = seen <= 0xff ? LATIN1 : UTF16;
    uint8_t *bytes;
    jstring string =
        seen < MALFORMED ? enter_new_string(env, length << coder, coder, &bytes) : NULL;
    if (string == NULL) {
        return pj_vm_functions.NewStringUTF(env, text);
    }
    at = (const uint8_t *)text;
    for (size_t i = 0; i < length && coder == LATIN1; i++) {
        bytes[i] = (uint8_t)decode(&at);
    }
    for (size_t i = 0; i < length && coder == UTF16; i++) {
        ((jchar *)bytes)[i] = (jchar)decode(&at);
    }
    pj_leave_vm(env);
    return string;
}

static jstring JNICALL new_utf(JNIEnv *env, const char *text) {
    size_t size = text == NULL ? 0 : strlen(text);
    if (PJ_UNLIKELY(!is_plain((const uint8_t *)text, size))) {
        return new_decoded(env, text, size);
    }
    uint8_t *bytes;
    jstring string = text == NULL ? NULL : enter_new_string(env, size, LATIN1, &bytes);
    if (PJ_UNLIKELY(string == NULL)) {
        return pj_vm_functions.NewStringUTF(env, text);
    }
    pj_copy(bytes, text, size);
    pj_leave_vm(env);
    return string;
}

static jstring JNICALL new_string(JNIEnv *env, const jchar *chars, jsize length) {
    unsigned seen = 0;
    for (jsize i = 0; i < length && seen <= 0xff; i++) {
        seen |= chars[i];
    }
    int coder = seen <= 0xff ? LATIN1 : UTF16;
    uint8_t *bytes;
    jstring string =
        length < 0 ? NULL : enter_new_string(env, (size_t)length << coder, coder, &bytes);
    if (PJ_UNLIKELY(string == NULL)) {
        return pj_vm_functions.NewString(env, chars, length);
    }
    if (coder == UTF16) {
        pj_copy(bytes, chars, (size_t)length * sizeof *chars);
    }
    for (jsize i = 0; i < length && coder == LATIN1; i++) {
        bytes[i] = (uint8_t)chars[i];
    }
    pj_leave_vm(env);
    return string;
}

static bool learn_layout(JNIEnv *env) {
    const jniNativeInterface *jni = &pj_vm_functions;
    jclass string = jni->FindClass(env, "java/lang/String");
    jclass bytes = string == NULL ? NULL : jni->FindClass(env, "[B");
    jfieldID value = bytes == NULL ? NULL : jni->GetFieldID(env, string, "value", "[B");
    jfieldID coder = value == NULL ? NULL : jni->GetFieldID(env, string, "coder", "B");
    if (coder != NULL) {
        layout.string = pj_klass_of(env, string);
        layout.bytes = pj_klass_of(env, bytes);
        layout.value = pj_instance_offset(value);
        layout.coder = pj_instance_offset(coder);
        layout.header_size = pj_array_header_size(pj_layout_helper(layout.bytes));
    }
    jni->DeleteLocalRef(env, bytes);
    jni->DeleteLocalRef(env, string);
    return coder != NULL;
}

void pj_replace_strings(JNIEnv *env, jniNativeInterface *table, pj_direct_features features) {
    if (!learn_layout(env)) {
        return;
    }
    PJ_REPLACE(table, GetStringLength, get_length);
    PJ_REPLACE(table, GetStringRegion, get_region);
    PJ_REPLACE(table, GetStringUTFLength, get_utf_length);
    PJ_REPLACE(table, GetStringUTFRegion, get_utf_region);
    PJ_REPLACE_PAIR(table, StringChars, get_chars, release_chars, features.shares_malloc);
    PJ_REPLACE_PAIR(table, StringUTFChars, get_utf_chars, release_utf_chars,
                    features.shares_malloc);
    if (features.has_tlabs && pj_vm_flag("CompactStrings")) {
        PJ_REPLACE(table, NewStringUTF, new_utf);
        PJ_REPLACE(table, NewString, new_string);
    }
}
