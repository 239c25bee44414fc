/* The properties of a scan, for settings that have a ScintGeometrySettings called `geometry`. */
#pragma once

#include "core/geometry.h"
#include "elements/properties.h"

extern const GEnumValue gst_scint_frame_beams[], gst_scint_volume_beams[], gst_scint_filters[];

#define GST_SCINT_FILTER_PROPERTIES(Settings)                                                      \
  GST_SCINT_ENUM("filter", Settings, filter.window, "GstScintFilter", gst_scint_filters,           \
                 "FBP's filter"),                                                                  \
      GST_SCINT_DOUBLE("cutoff", Settings, filter.cutoff, 1, 0.001, 1,                             \
                       "The share of the frequencies that the filter passes")

#define GST_SCINT_RATE_PROPERTY(Settings)                                                          \
  GST_SCINT_DOUBLE("degrees-per-second", Settings, degrees_per_second, SCINT_UNSET, -1e6, 1e6,     \
                   "Takes each angle from its timestamp, counted from start-angle")

#define GST_SCINT_VOLUME_GEOMETRY_PROPERTIES(Settings, usual_arc)                                  \
  GST_SCINT_ENUM("beam", Settings, geometry.beam, "GstScintBeam3d", gst_scint_volume_beams,        \
                 "The shape of the beam"),                                                         \
      GST_SCINT_GEOMETRY_PROPERTIES(Settings, usual_arc),                                          \
      GST_SCINT_INT("rows", Settings, geometry.rows, 0, 0, SCINT_MAX_SIDE,                         \
                    "The detector's height; 0 covers the whole volume"),                           \
      GST_SCINT_DOUBLE("row-size", Settings, geometry.row_size, 0, 0, 1e9,                         \
                       "The height of a row; 0 is that of a voxel at the axis, as magnified"),     \
      GST_SCINT_STRING("voxel-size", Settings, geometry.voxel_size,                                \
                       "The sides of a voxel, as x,y,z or one for all; unset, 1")

#define GST_SCINT_FRAME_GEOMETRY_PROPERTIES(Settings, usual_arc)                                   \
  GST_SCINT_ENUM("beam", Settings, geometry.beam, "GstScintBeam", gst_scint_frame_beams,           \
                 "The shape of the beam"),                                                         \
      GST_SCINT_GEOMETRY_PROPERTIES(Settings, usual_arc),                                          \
      GST_SCINT_DOUBLE("pixel-size", Settings, geometry.pixel_size, 1, 1e-9, 1e9,                  \
                       "The side of a pixel")

#define GST_SCINT_GEOMETRY_PROPERTIES(Settings, usual_arc)                                         \
  GST_SCINT_INT("views", Settings, geometry.views, 0, 0, SCINT_MAX_SIDE,                           \
                "The number of views; 0 is one for each of angles, or else 180"),                  \
      GST_SCINT_DOUBLE("start-angle", Settings, geometry.start_angle, 0, -1e6, 1e6,                \
                       "The first view's angle, in degrees"),                                      \
      GST_SCINT_DOUBLE("arc", Settings, geometry.arc, usual_arc, -1e6, 1e6,                        \
                       "The degrees that the views share evenly, the end left out"),               \
      GST_SCINT_STRING("angles", Settings, geometry.angles,                                        \
                       "Each view's angle in degrees; replaces start-angle and arc"),              \
      GST_SCINT_FILE("angles-location", Settings, geometry.angles_location,                        \
                     "A text file of angles, one to a line"),                                      \
      GST_SCINT_INT("bins", Settings, geometry.bins, 0, 0, SCINT_MAX_SIDE,                         \
                    "The detector's width; 0 covers the whole object"),                            \
      GST_SCINT_DOUBLE("axis", Settings, geometry.axis, SCINT_UNSET, -1e6, 1e6,                    \
                       "The bin on which the axis lands; unset, that of the central ray"),         \
      GST_SCINT_STRING("axis-corrections", Settings, geometry.axis_corrections,                    \
                       "Bins to add to axis, for each view"),                                      \
      GST_SCINT_FILE("axis-corrections-location", Settings, geometry.axis_corrections_location,    \
                     "A text file of those, one to a line"),                                       \
      GST_SCINT_DOUBLE("bin-size", Settings, geometry.bin_size, 0, 0, 1e9,                         \
                       "The width of a bin; 0 is that of a pixel at the axis, as magnified"),      \
      GST_SCINT_STRING("center", Settings, geometry.center,                                        \
                       "Where the object's centre is, from the axis: x,y or for a volume x,y,z"),  \
      GST_SCINT_STRING("detector-offset", Settings, geometry.detector_offset,                      \
                       "How far the detector alone is moved: u, or for a volume u,v"),             \
      GST_SCINT_DOUBLE("source-distance", Settings, geometry.source_distance, SCINT_UNSET, 1e-9,   \
                       1e9, "From the source to the axis"),                                        \
      GST_SCINT_DOUBLE("detector-distance", Settings, geometry.detector_distance, 0, 0, 1e9,       \
                       "From the axis to the detector"),                                           \
      GST_SCINT_FILE("vectors-location", Settings, geometry.vectors_location,                      \
                     "A text file with the source and the detector of each view"),                 \
      GST_SCINT_INT("supersampling", Settings, geometry.supersampling, 1, 1,                       \
                    SCINT_MAX_SUPERSAMPLING,                                                       \
                    "Rays across each bin, and each row, that are averaged")
