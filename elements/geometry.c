#include "elements/geometry.h"

#include "core/filter.h"

const GEnumValue gst_scint_frame_beams[] = {
    {SCINT_PARALLEL_BEAM, "Parallel rays", "parallel"},
    {SCINT_DIVERGENT_BEAM, "From a point to a flat detector", "fan"},
    {0}};

const GEnumValue gst_scint_volume_beams[] = {
    {SCINT_PARALLEL_BEAM, "Parallel rays", "parallel"},
    {SCINT_DIVERGENT_BEAM, "From a point to a flat detector", "cone"},
    {0}};

const GEnumValue gst_scint_filters[] = {{SCINT_RAM_LAK, "The plain ramp: sharpest", "ram-lak"},
                                        {SCINT_SHEPP_LOGAN, "With a sinc window", "shepp-logan"},
                                        {SCINT_COSINE, "With a cosine window", "cosine"},
                                        {SCINT_HAMMING, "With Hamming's window", "hamming"},
                                        {SCINT_HANN, "With Hann's window: smoothest", "hann"},
                                        {0}};
