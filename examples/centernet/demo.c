/* Plants objects in a heat map, decodes it on an OpenCL device and on the host, and compares. */
#include "decode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CLASSES = 80, SIDE = 128 };

static const struct {
    int class_number, x, y;
    float width, height, score;
} planted[] = {{17, 40, 64, 30, 22, 0.95f}, {2, 100, 21, 9, 14, 0.8f}, {79, 127, 0, 4, 6, 0.6f}};
enum { PLANTED = sizeof planted / sizeof *planted };

static float heat[CLASSES][SIDE][SIDE], sizes[2][SIDE][SIDE], offsets[2][SIDE][SIDE];

/* Each object is a bump above faint noise. */
static void plant_objects(void) {
    for (int i = 0; i < CLASSES * SIDE * SIDE; i++)
        heat[i / (SIDE * SIDE)][i / SIDE % SIDE][i % SIDE] =
            (float)(i * 2654435761U >> 12) * 0x1p-24f;
    for (int i = 0; i < PLANTED; i++) {
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            const float distance = hypotf((float)(cell % SIDE - planted[i].x),
                                          floorf((float)cell / SIDE) - (float)planted[i].y);
            float *own = &heat[planted[i].class_number][cell / SIDE][cell % SIDE];
            *own = fmaxf(*own, planted[i].score * expf(-distance * distance / 8));
        }
        sizes[0][planted[i].y][planted[i].x] = planted[i].width;
        sizes[1][planted[i].y][planted[i].x] = planted[i].height;
        offsets[0][planted[i].y][planted[i].x] = 0.25f;
        offsets[1][planted[i].y][planted[i].x] = 0.5f;
    }
}

static bool decode_on(const char *device, float boxes[DETECTIONS][FIELDS]) {
    clt_context *context = NULL;
    detector_output maps = {0};
    clt_tensor *result = NULL, *classes = NULL;
    bool done = !clt_context_create(&context, &(clt_context_options){.device = device}) &&
                !clt_from_data(&maps.heat, context, CLT_FLOAT32, 4,
                               (int64_t[]){1, CLASSES, SIDE, SIDE}, heat) &&
                !clt_from_data(&maps.sizes, context, CLT_FLOAT32, 4, (int64_t[]){1, 2, SIDE, SIDE},
                               sizes) &&
                !clt_from_data(&maps.offsets, context, CLT_FLOAT32, 4,
                               (int64_t[]){1, 2, SIDE, SIDE}, offsets);
    const uint64_t uploaded = clt_context_stats(context).bytes_copied;
    done = done && decode(&result, &classes, &maps) &&
           !clt_download(result, boxes, sizeof(float[DETECTIONS][FIELDS]));
    const clt_stats stats = clt_context_stats(context);
    if (done)
        printf("%s: %d launches, %d fallbacks, %d bytes read back\n",
               clt_context_device(context)->id, (int)stats.launches, (int)stats.fallbacks,
               (int)(stats.bytes_copied - uploaded));
    else
        fprintf(stderr, "%s\n", clt_last_error());
    clt_tensor *const tensors[] = {maps.heat, maps.sizes, maps.offsets, result, classes};
    for (size_t i = 0; i < sizeof tensors / sizeof(clt_tensor *); i++)
        clt_release(tensors[i]);
    clt_context_release(context);
    return done;
}

int main(int argc, char **argv) {
    float on_device[DETECTIONS][FIELDS], on_host[DETECTIONS][FIELDS];
    plant_objects();
    if (!decode_on(argc > 1 ? argv[1] : "opencl", on_device) || !decode_on("host", on_host))
        return 2;
    bool found = true;
    for (int i = 0; on_device[i][4] > 0.5f && i < DETECTIONS - 1; i++) {
        const float *box = on_device[i];
        printf("score %.2f: from (%g, %g) to (%g, %g)\n", box[4], box[0], box[1], box[2], box[3]);
    }
    for (int i = 0; i < PLANTED; i++)
        found &= on_device[i][0] == (float)planted[i].x + 0.25f - planted[i].width / 2 &&
                 on_device[i][3] == (float)planted[i].y + 0.5f + planted[i].height / 2;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the promise is of the same bits */
    const bool agree = memcmp(on_device, on_host, sizeof on_host) == 0;
    printf("%s %s\n", found ? "Every planted object was found." : "A planted object was missed.",
           agree ? "The device and the host agree." : "The device and the host differ.");
    return !(found && agree);
}
