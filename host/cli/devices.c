/* cltensor devices: lists the host and the OpenCL devices. */
#include "cli.h"

enum { MAX_DEVICES = 128 };

static void print_device(const clt_device_info *device) {
    const double gibibytes = (double)device->memory_bytes / (1 << 30);
    printf("%-9s %s\n", device->id, device->name);
    if (device->kind == CLT_DEVICE_HOST) {
        printf("          %d threads, %.1f GiB\n", device->compute_units, gibibytes);
        return;
    }
    printf("          %s%s, %d compute units, %.1f GiB, %s\n",
           device->integrated ? "integrated " : "", clt_device_kind_name(device->kind),
           device->compute_units, gibibytes, device->driver);
    if (device->unusable)
        printf("          cannot be used: %s\n", device->unusable);
    else
        print_missing_features("          ", device);
}

int devices_command(const command_line *line) {
    static clt_device_info devices[MAX_DEVICES];
    size_t count = 0;
    if (line->word_count > 0) {
        print_error("devices takes no arguments");
        return EXIT_ERROR;
    }
    if (!succeeded(clt_list_devices(devices, MAX_DEVICES, &count)))
        return EXIT_ERROR;
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    if (line->json) {
        json_t *list = json_array();
        for (size_t i = 0; i < count; i++)
            json_array_append_new(list, device_json(&devices[i]));
        return print_json(json_pack("{s:o}", "devices", list)) ? EXIT_AGREED : EXIT_ERROR;
    }
    for (size_t i = 0; i < count; i++)
        print_device(&devices[i]);
    if (count == 1)
        puts("No OpenCL device is installed, so everything runs on the host.");
    return EXIT_AGREED;
}
