/* centernet_files HEAT SIZES OFFSETS BOXES CLASSES [REPEATS]
 *
 * Decodes the first three tensor files into the last two, on $CLT_DEVICE. With REPEATS it decodes
 * that many more times, and prints the seconds that each took. */
#include "decode.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool decode_files(char **paths, long repeats, const detector_output *maps) {
    bool done = true;
    for (long turn = 0; done && turn <= repeats; turn++) {
        clt_tensor *boxes = NULL, *classes = NULL;
        const double start = seconds_now();
        done = decode(&boxes, &classes, maps) && !clt_synchronize(clt_context_of(boxes));
        if (done && turn > 0)
            printf("%.9f\n", seconds_now() - start);
        else if (done)
            done = !clt_save(boxes, paths[0]) && !clt_save(classes, paths[1]);
        clt_release(boxes);
        clt_release(classes);
    }
    return done;
}

int main(int argc, char **argv) {
    if (argc != 6 && argc != 7) {
        fputs("Usage: centernet_files HEAT SIZES OFFSETS BOXES CLASSES [REPEATS]\n", stderr);
        return 2;
    }
    clt_context *context = NULL;
    detector_output maps = {0};
    const bool done =
        !clt_context_create(&context, NULL) && !clt_load(&maps.heat, context, argv[1]) &&
        !clt_load(&maps.sizes, context, argv[2]) && !clt_load(&maps.offsets, context, argv[3]) &&
        decode_files(argv + 4, argc == 7 ? strtol(argv[6], NULL, 10) : 0, &maps);
    if (!done)
        fprintf(stderr, "%s\n", clt_last_error());
    clt_release(maps.heat);
    clt_release(maps.sizes);
    clt_release(maps.offsets);
    clt_context_release(context);
    return done ? 0 : 2;
}
