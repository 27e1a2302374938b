/* Keeps the JVM's signal handlers in place while drivers start and compile. */
#ifndef PJ_OPENCL_SIGNALS_H
#define PJ_OPENCL_SIGNALS_H

#include <jni.h>

void pj_signals_init(JavaVM *vm);

/* Brackets a call that may install handlers. Any thread may; brackets nest and overlap. */
void pj_signals_begin(void);
void pj_signals_end(void);

#endif
