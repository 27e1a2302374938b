/*
 * A class's fields, from HotSpot's own table of them. JVMTI searches that table, or a list of IDs,
 * once for each field that it lists or names, which takes seconds for a class of thousands.
 */
#ifndef PJ_AGENT_HOTSPOT_FIELD_TABLE_H
#define PJ_AGENT_HOTSPOT_FIELD_TABLE_H

#include "members/declared.h"

/* Takes only classes of more than 256 fields, and none unless pj_klass_start has succeeded. */
pj_field_reader pj_read_field_table;

#endif
