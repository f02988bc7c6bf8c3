/* A case on disk. docs/find-a-divergence.md describes the format. */
#include "check/case.h"
#include "io/json.h"

#include <cltensor/files.h>

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, MOST_STORAGES = 1 << 16 };

typedef struct {
    char text[PATH_MAX + 64];
} case_path;

static case_path path_in(const char *folder, const char *name) {
    case_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

/* Scalars are text, since JSON has no NaN, infinity or uint64. A float is its bits and, for the
 * reader, its value, because strtod depends on the locale. */
static json_t *scalar_json(clt_scalar scalar) {
    if (scalar.kind == CLT_SCALAR_BOOL)
        return json_pack("{s:b}", "bool", scalar.i != 0);
    if (scalar.kind != CLT_SCALAR_FLOAT)
        return json_pack("{s:s}", "int", clt_scalar_text(scalar).text);
    return json_pack("{s:o, s:s}", "float_bits", json_sprintf("%016" PRIx64, scalar.u), "about",
                     clt_scalar_text(scalar).text);
}

static json_t *tensor_json(const clt_case *captured, const clt_tensor *tensor) {
    const clt_view *view = &tensor->view;
    int region = 0;
    while (captured->regions[region].copy->view.storage != view->storage)
        region++;
    const bool has_own_dtype = view->dtype != captured->regions[region].copy->view.dtype;
    return json_pack("{s:i, s:s*, s:o, s:o, s:I}", "storage", region, "dtype",
                     has_own_dtype ? clt_dtype_name(view->dtype) : NULL, "shape",
                     clt_json_ints(view->rank, view->sizes), "strides",
                     clt_json_ints(view->rank, view->strides), "offset", (json_int_t)view->offset);
}

/* NOLINTBEGIN(misc-no-recursion): once, for a list */
static json_t *arg_json(const clt_case *captured, const clt_arg *arg);

static json_t *list_json(const clt_case *captured, const clt_arg *list) {
    json_t *items = json_array();
    for (size_t i = 0; i < list->list.count; i++)
        json_array_append_new(items, arg_json(captured, &list->list.items[i]));
    return json_pack("{s:o}", "list", items);
}

static json_t *arg_json(const clt_case *captured, const clt_arg *arg) {
    switch (arg->kind) {
    case CLT_ARG_TEXT:
        return json_pack("{s:s}", "text", arg->text);
    case CLT_ARG_LIST:
        return list_json(captured, arg);
    case CLT_ARG_TENSOR:
        return tensor_json(captured, arg->tensor);
    case CLT_ARG_SCALAR:
        return scalar_json(arg->scalar);
    case CLT_ARG_INT:
        return json_integer(arg->integer);
    case CLT_ARG_BOOL:
        return json_boolean(arg->flag);
    case CLT_ARG_INTS:
        return clt_json_ints(arg->ints.count, arg->ints.values);
    case CLT_ARG_DTYPE:
        return json_string(clt_dtype_name(arg->dtype));
    default:
        return json_null();
    }
}

/* NOLINTEND(misc-no-recursion) */

static clt_status save_regions(const clt_case *captured, const char *path) {
    const size_t count = (size_t)captured->region_count;
    const clt_tensor **copies = calloc(count, sizeof(clt_tensor *));
    const char **paths = calloc(count, sizeof *paths);
    for (size_t i = 0; copies && paths && i < count; i++) {
        copies[i] = captured->regions[i].copy;
        paths[i] = path;
    }
    const clt_status status = copies && paths ? clt_save_all(count, copies, paths)
                                              : clt_out_of_memory(count * sizeof *paths);
    free(copies);
    free(paths);
    return status;
}

static clt_status write_json(json_t *description, const char *path) {
    char *text = json_dumps(description, JSON_INDENT(2));
    const clt_status status =
        text ? clt_save_bytes(text, strlen(text), path) : clt_out_of_memory(BUFSIZ);
    free(text);
    json_decref(description);
    return status;
}

static clt_status save_call(const clt_case *captured, const char *folder,
                            const clt_device_info *device, const char *report) {
    json_t *args = json_object();
    json_t *outs = json_array();
    for (int i = 0; i < captured->op->param_count; i++)
        json_object_set_new(args, captured->op->params[i].name,
                            arg_json(captured, &captured->args[i]));
    for (int i = 0; i < captured->op->out_count; i++)
        json_array_append_new(outs, captured->outs[i] ? tensor_json(captured, captured->outs[i])
                                                      : json_null());
    return write_json(json_pack("{s:i, s:s, s:o, s:o, s:i, s:s, s:o?, s:o?, s:o?}", "version",
                                FORMAT_VERSION, "op", captured->op->name, "args", args, "outs",
                                outs, "storages", captured->region_count, "profile",
                                clt_profile_name(device->profile), "device",
                                json_string(device->name), "driver", json_string(device->driver),
                                "report", json_string(report)),
                      path_in(folder, "case.json").text);
}

clt_status clt_save_case(const clt_case *captured, const char *folder,
                         const clt_device_info *device, const char *report) {
    const case_path storages = path_in(folder, "storages.safetensors");
    clt_status status = save_regions(captured, storages.text);
    if (status == CLT_OK)
        status = save_call(captured, folder, device, report);
    if (status != CLT_OK) { /* half a case cannot be replayed */
        unlink(storages.text);
        rmdir(folder);
    }
    return status;
}

static clt_status malformed(const char *what) {
    return clt_fail(CLT_BAD_FILE, "'%s' is missing or malformed", what);
}

static clt_status read_json(json_t **description, const char *path) {
    CLT_TRY(clt_read_json_file(description, path));
    const json_int_t version = json_integer_value(json_object_get(*description, "version"));
    if (version > FORMAT_VERSION)
        return clt_fail(CLT_BAD_FILE,
                        "version %lld is from a newer cltensor; this one reads up to %d", version,
                        FORMAT_VERSION);
    return version < 1 ? malformed("version") : CLT_OK;
}

clt_status clt_read_case_profile(clt_profile *profile, const char *folder) {
    const case_path path = path_in(folder, "case.json");
    json_t *description = NULL;
    const clt_status status = read_json(&description, path.text);
    const char *name = json_string_value(json_object_get(description, "profile"));
    *profile = CLT_PROFILE_MOBILE;
    while (*profile > CLT_PROFILE_DEFAULT &&
           !(name && strcmp(name, clt_profile_name(*profile)) == 0))
        --*profile;
    json_decref(description);
    return clt_named(path.text, status);
}

static clt_status read_tensor(clt_tensor **tensor, const clt_case *loaded, json_t *value,
                              const char *name) {
    int region = 0;
    json_t *shape = NULL;
    json_t *steps = NULL;
    json_int_t offset = 0;
    int64_t sizes[CLT_MAX_RANK];
    int64_t strides[CLT_MAX_RANK];
    if (json_unpack(value, "{s:i, s:o, s:o, s:I}", "storage", &region, "shape", &shape, "strides",
                    &steps, "offset", &offset) != 0 ||
        region < 0 || region >= loaded->region_count ||
        !clt_read_json_ints(sizes, CLT_MAX_RANK, shape) ||
        !clt_read_json_ints(strides, CLT_MAX_RANK, steps) ||
        json_array_size(shape) != json_array_size(steps))
        return malformed(name);
    clt_tensor storage = {.view = loaded->regions[region].copy->view};
    const char *dtype = json_string_value(json_object_get(value, "dtype"));
    if (dtype)
        CLT_TRY(clt_dtype_from_name(&storage.view.dtype, dtype));
    return clt_as_strided(tensor, &storage, (int)json_array_size(shape), sizes, strides, offset);
}

static clt_status read_scalar(clt_scalar *scalar, const json_t *value, const char *name) {
    const char *bits = json_string_value(json_object_get(value, "float_bits"));
    const char *digits = json_string_value(json_object_get(value, "int"));
    char *end = NULL;
    if (json_is_boolean(json_object_get(value, "bool"))) {
        *scalar = clt_bool(json_is_true(json_object_get(value, "bool")));
        return CLT_OK;
    }
    if (bits)
        *scalar = (clt_scalar){CLT_SCALAR_FLOAT, .u = strtoull(bits, &end, 16)};
    else if (digits)
        *scalar = *digits == '-' ? clt_int(strtoll(digits, &end, 10))
                                 : clt_uint(strtoull(digits, &end, 10));
    return end && !*end ? CLT_OK : malformed(name);
}

static clt_status read_operand(clt_arg *arg, const clt_case *loaded, json_t *value,
                               const char *name) {
    if (!json_object_get(value, "storage")) {
        arg->kind = CLT_ARG_SCALAR;
        return read_scalar(&arg->scalar, value, name);
    }
    clt_tensor *tensor = NULL;
    CLT_TRY(read_tensor(&tensor, loaded, value, name));
    *arg = clt_tensor_arg(tensor);
    return CLT_OK;
}

static clt_status read_list(clt_arg *arg, const clt_case *loaded, const json_t *list,
                            const char *name) {
    const size_t count = json_array_size(list);
    clt_arg *items = calloc(count + 1, sizeof *items);
    if (!items)
        return clt_out_of_memory(count * sizeof *items);
    *arg = (clt_arg){CLT_ARG_LIST, .list = {count, items}};
    for (size_t i = 0; i < count; i++)
        CLT_TRY(read_operand(&items[i], loaded, json_array_get(list, i), name));
    return CLT_OK;
}

static clt_status read_arg(clt_arg *arg, const clt_case *loaded, json_t *value, const char *name) {
    const char *text = json_string_value(json_object_get(value, "text"));
    if (text)
        return clt_arg_copy(arg, &(clt_arg){CLT_ARG_TEXT, .text = text}, NULL, NULL);
    if (json_object_get(value, "list"))
        return read_list(arg, loaded, json_object_get(value, "list"), name);
    if (json_is_object(value))
        return read_operand(arg, loaded, value, name);
    if (json_is_array(value)) {
        int64_t *list = calloc(json_array_size(value) + 1, sizeof *list);
        *arg = (clt_arg){CLT_ARG_INTS, .ints = {json_array_size(value), list}};
        return list && clt_read_json_ints(list, SIZE_MAX, value) ? CLT_OK : malformed(name);
    }
    if (json_is_string(value)) {
        arg->kind = CLT_ARG_DTYPE;
        return clt_dtype_from_name(&arg->dtype, json_string_value(value));
    }
    if (json_is_boolean(value)) {
        *arg = (clt_arg){CLT_ARG_BOOL, .flag = json_is_true(value)};
    } else if (json_is_integer(value)) {
        *arg = (clt_arg){CLT_ARG_INT, .integer = json_integer_value(value)};
    }
    return json_is_real(value) ? malformed(name) : CLT_OK;
}

static clt_status load_regions(clt_case *loaded, clt_context *context, const char *folder,
                               json_int_t count) {
    CLT_TRY(clt_reserve_regions(loaded, (size_t)count));
    for (; loaded->region_count < count; loaded->region_count++) {
        char name[64];
        snprintf(name, sizeof name, "storages.safetensors:%d", loaded->region_count);
        CLT_TRY(clt_load(&loaded->regions[loaded->region_count].copy, context,
                         path_in(folder, name).text));
    }
    return CLT_OK;
}

static clt_status read_call(clt_case *loaded, const json_t *description) {
    loaded->op = clt_op_find(json_string_value(json_object_get(description, "op")));
    if (!loaded->op)
        return clt_fail(CLT_BAD_FILE, "'op' is missing, or is not an op of this version");
    for (int i = 0; i < loaded->op->param_count; i++) {
        const char *name = loaded->op->params[i].name;
        CLT_TRY(read_arg(&loaded->args[i], loaded,
                         json_object_get(json_object_get(description, "args"), name), name));
    }
    for (int i = 0; i < CLT_MAX_OUTS; i++) {
        json_t *out = json_array_get(json_object_get(description, "outs"), i);
        if (out && !json_is_null(out))
            CLT_TRY(read_tensor(&loaded->outs[i], loaded, out, "outs"));
    }
    return CLT_OK;
}

clt_status clt_load_case(clt_case *loaded, clt_context *context, const char *folder) {
    const case_path path = path_in(folder, "case.json");
    json_t *description = NULL;
    clt_status status = clt_named(path.text, read_json(&description, path.text));
    const json_int_t storages = json_integer_value(json_object_get(description, "storages"));
    if (status == CLT_OK && (storages < 1 || storages > MOST_STORAGES))
        status = clt_named(path.text, malformed("storages"));
    if (status == CLT_OK)
        status = load_regions(loaded, context, folder, storages);
    if (status == CLT_OK)
        status = clt_named(path.text, read_call(loaded, description));
    json_decref(description);
    return status;
}
