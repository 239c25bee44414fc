#include "core/common.h"

GQuark scint_error_quark(void) {
  return g_quark_from_static_string("scint-error");
}

bool scint_check_connectivity(int connectivity, GError **error) {
  return connectivity == 4 || connectivity == 8 ||
         SCINT_FAIL(error, SETTINGS, "connectivity is %d. Set it to 4 or 8.", connectivity);
}
