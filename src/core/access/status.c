#include <prejni/base.h>

#define STATUS_CASE(name, text)                                                                    \
    case name:                                                                                     \
        return text;

const char *prejni_status_text(prejni_status status) {
    switch (status) { PREJNI_STATUSES_(STATUS_CASE) }
    return "unknown status";
}
