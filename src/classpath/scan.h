/*
 * Finds and reads the manifests under META-INF/native-image/, at any depth, in jars and folders.
 * It follows a jar's Class-Path and looks into the jars inside a Spring Boot jar. An element that
 * does not exist is passed over in silence, as the JVM does; nothing here fails.
 */
#ifndef PJ_CLASSPATH_SCAN_H
#define PJ_CLASSPATH_SCAN_H

#include "manifest/manifest.h"

/* Takes one line without its end, borrowed for the call. */
typedef void pj_scan_warner(void *context, const char *message);

/*
 * Adds to `manifest`, without settling it. Either path may be NULL. Relative and empty elements
 * start from the folder `base`, or from the working folder if that is NULL. A jar that is named
 * twice is read once. What a damaged manifest listed before its fault is kept.
 */
void pj_manifest_scan(pj_manifest *manifest, const char *base, const char *class_path,
                      const char *module_path, pj_scan_warner *on_warning, void *context);

#endif
