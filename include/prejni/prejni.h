/* prejni: JNI fields and methods, resolved once. Names that end in "_" are not for direct use. */
#ifndef PREJNI_PREJNI_H
#define PREJNI_PREJNI_H

#include <prejni/arguments.h>
#include <prejni/callbacks.h>
#include <prejni/check.h>
#include <prejni/classes.h>
#include <prejni/constants.h>
#include <prejni/dispatch.h>
#include <prejni/fields.h>
#include <prejni/methods.h>
#include <prejni/natives.h>
#include <prejni/peers.h>
#include <prejni/spans.h>
#include <prejni/strings.h>
#include <prejni/structs.h>
#include <prejni/table.h>
#include <prejni/threads.h>
#include <prejni/version.h>

#endif
