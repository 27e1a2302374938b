/* The recording's content: names, as JNI spells them. Thread-safe, and never enters the VM. */
#ifndef PJ_AGENT_REPORT_RECORDING_NAMES_H
#define PJ_AGENT_REPORT_RECORDING_NAMES_H

#include <stdbool.h>

typedef enum {
    PJ_CLASS_USED,
    PJ_CLASS_ALLOCATED,
    /* By DefineClass. That adds no entry, but makes the class's entry conditional. */
    PJ_CLASS_DEFINED
} pj_class_event;

/* These leave out a class that a manifest can't name, such as a lambda's. */
void pj_record_class_name(const char *class_name, pj_class_event event);
void pj_record_member_name(const char *class_name, const char *name, const char *descriptor);

/* Whether a compiler or a generator made the name up, so that it can change with any build. */
bool pj_is_generated_name(const char *class_name);

#endif
