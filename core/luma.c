#include "core/luma.h"

#include "core/pixel.h"

ScintImage scint_luma_prepare(ScintWorkspace *workspace, const ScintFormat *format) {
  if (scint_format_has_luma_plane(format))
    return (ScintImage){0};
  return scint_workspace_image(workspace, format->sample, format->width, format->height);
}

ScintImage scint_luma(ScintQueue *queue, const ScintPicture *picture, const ScintImage *scratch) {
  if (!scratch->data)
    return scint_picture_plane(picture);
  const ScintPicture grey = scint_image_picture(scratch);
  scint_luma_copy(queue, picture, &grey);
  return *scratch;
}

void scint_luma_copy(ScintQueue *queue, const ScintPicture *from, const ScintPicture *to) {
  if (from->format.model == SCINT_RGB)
    queue->device.backend->transfer(
        queue, &(ScintTransfer){.kind = SCINT_TRANSFER_LUMA, .from = *from, .to = *to});
  else
    scint_component_copy(queue, from, 0, to, 0);
}

void scint_component_copy(ScintQueue *queue, const ScintPicture *from, int from_component,
                          const ScintPicture *to, int to_component) {
  queue->device.backend->transfer(queue, &(ScintTransfer){.kind = SCINT_TRANSFER_COMPONENT,
                                                          .from = *from,
                                                          .to = *to,
                                                          .from_component = from_component,
                                                          .to_component = to_component});
}
