/* What a frame of a scan shows. */
#pragma once

typedef enum { SCINT_PROJECTION, SCINT_FLAT, SCINT_DARK } ScintRole;
