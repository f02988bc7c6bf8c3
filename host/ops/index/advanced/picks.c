#include "ops/index/advanced/picks.h"

#include "ops/index/index.h"
#include "ops/target.h"

#include <string.h>

/* NULL for an item that keeps its dim whole. */
static const clt_view *item_at(const clt_arg *indices, size_t number) {
    const clt_arg *item = &indices->list.items[number];
    return item->kind == CLT_ARG_TENSOR ? &item->tensor->view : NULL;
}

static int dims_taken_by(const clt_view *index) {
    return index && clt_is_mask(index) ? index->rank : 1;
}

static clt_status check_item(const clt_view *tensor, int dim, const clt_view *index) {
    if (dim + dims_taken_by(index) > tensor->rank)
        return clt_fail(CLT_BAD_INDEX, "too many indices for a tensor with %d dims", tensor->rank);
    if (!index)
        return CLT_OK;
    CLT_TRY(clt_check_context(index, "an index", clt_view_context(tensor)));
    if (!clt_is_mask(index) && index->dtype != CLT_INT64 && index->dtype != CLT_INT32)
        return clt_fail(CLT_BAD_INDEX,
                        "the index for dim %d is %s, and must be int64, int32 or bool", dim,
                        clt_dtype_name(index->dtype));
    if (clt_is_mask(index) &&
        memcmp(index->sizes, tensor->sizes + dim, index->rank * sizeof *index->sizes) != 0)
        return clt_fail(CLT_BAD_INDEX, "the mask %s does not match the input %s from dim %d on",
                        clt_view_shape(index).text, clt_view_shape(tensor).text, dim);
    return CLT_OK;
}

clt_status clt_check_index_list(const clt_view *tensor, const clt_arg *indices) {
    int dim = 0;
    int added_dims = 0;
    bool has_tensor = false;
    for (size_t i = 0; i < indices->list.count; i++) {
        const clt_view *index = item_at(indices, i);
        if (indices->list.items[i].kind == CLT_ARG_SCALAR)
            return clt_fail(CLT_BAD_DTYPE, "item %zu of indices is a number, and not a tensor", i);
        CLT_TRY(check_item(tensor, dim, index));
        dim += dims_taken_by(index);
        added_dims += dims_taken_by(index) == 0;
        has_tensor |= index != NULL;
        CLT_TRY(clt_check_rank(tensor->rank + added_dims, tensor->sizes, "the input"));
    }
    return has_tensor ? CLT_OK : clt_fail(CLT_BAD_INDEX, "indices must have at least one tensor");
}

bool clt_has_mask(const clt_arg *indices) {
    bool found = false;
    for (size_t i = 0; i < indices->list.count; i++)
        found |= item_at(indices, i) && clt_is_mask(item_at(indices, i));
    return found;
}

/* The progress through a list of indices. */
typedef struct {
    clt_picks *picks;
    clt_temporaries *temporaries;
    clt_view tensor;  /* with the dims of each mask merged, where they can be */
    int dim;          /* of that, which the next item is for */
    int number;       /* the same dim, as the caller knows it */
    unsigned indexed; /* a bit for each dim of `tensor` that has positions */
} list_reader;

static void add_positions(list_reader *reader, const clt_view *positions, bool is_from_mask) {
    const int dim = reader->dim++;
    reader->indexed |= 1U << dim;
    reader->picks->dims[reader->picks->count++] = (clt_indexed_dim){
        .positions = *positions,
        .size = reader->tensor.sizes[dim],
        .stride = reader->tensor.strides[dim],
        .number = reader->number,
        .takes_negative = true,
        .is_from_mask = is_from_mask,
    };
}

/* A mask stands for the coordinates of its true elements. One with no dims adds a dim to index. */
static clt_status add_mask(list_reader *reader, clt_view mask) {
    if (clt_view_context(&mask)->is_meta)
        return clt_fail(CLT_UNSUPPORTED, "the result's shape depends on the mask's values");
    if (clt_merge_dims(&reader->tensor, reader->dim, mask.rank))
        CLT_TRY(clt_flatten_view(&mask, clt_next_temporary(reader->temporaries)));
    clt_tensor **coordinates = clt_next_temporary(reader->temporaries);
    CLT_TRY(clt_find_nonzero(coordinates, &mask));
    for (int dim = 0; dim < mask.rank; dim++) {
        clt_view column = (*coordinates)->view;
        clt_view_narrow(&column, 1, dim, 1);
        column.rank = 1;
        add_positions(reader, &column, true);
    }
    return CLT_OK;
}

static clt_status broadcast_positions(clt_view *shape, const clt_picks *picks) {
    *shape = picks->dims[0].positions;
    for (int i = 1; i < picks->count; i++) {
        const clt_view earlier = *shape;
        const clt_view *next = &picks->dims[i].positions;
        if (clt_broadcast(shape, (const clt_view *[]){&earlier, next}, 2) != CLT_OK)
            return clt_fail(CLT_BAD_INDEX,
                            "indices holds positions of shapes %s and %s, which do not broadcast",
                            clt_view_shape(&earlier).text, clt_view_shape(next).text);
    }
    return CLT_OK;
}

/* The indices' dims replace the indexed ones if those are neighbours, and otherwise come first. */
static clt_status arrange(clt_picks *picks, const clt_view *tensor, unsigned indexed) {
    clt_view shape;
    CLT_TRY(broadcast_positions(&shape, picks));
    const int lowest = __builtin_ctz(indexed);
    picks->first = indexed >> lowest == (1U << picks->count) - 1 ? lowest : 0;
    picks->rank = shape.rank;
    clt_view *rest = &picks->rest;
    *rest = *tensor;
    clt_view_remove_dims(rest, indexed);
    if (rest->rank + shape.rank > CLT_MAX_RANK)
        return clt_fail(CLT_BAD_SHAPE, "the indices would give %d dims, and the most is %d",
                        rest->rank + shape.rank, CLT_MAX_RANK);
    for (int dim = 0; dim < shape.rank; dim++)
        clt_view_add_dim(rest, picks->first);
    for (int dim = 0; dim < shape.rank; dim++) {
        rest->sizes[picks->first + dim] = shape.sizes[dim];
        rest->strides[picks->first + dim] = 0;
    }
    for (clt_indexed_dim *dim = picks->dims; dim < picks->dims + picks->count; dim++) {
        while (dim->positions.rank < picks->first + shape.rank)
            clt_view_add_dim(&dim->positions, 0);
        while (dim->positions.rank < rest->rank)
            clt_view_add_dim(&dim->positions, dim->positions.rank);
    }
    return clt_check_sizes(rest);
}

clt_status clt_find_picks(clt_picks *picks, clt_temporaries *temporaries, const clt_view *tensor,
                          const clt_arg *indices) {
    list_reader reader = {picks, temporaries, *tensor};
    picks->count = 0;
    for (size_t i = 0; i < indices->list.count; i++) {
        const clt_view *index = item_at(indices, i);
        if (!index)
            reader.dim++;
        else if (clt_is_mask(index))
            CLT_TRY(add_mask(&reader, *index));
        else
            add_positions(&reader, index, false);
        reader.number += dims_taken_by(index);
    }
    return arrange(picks, &reader.tensor, reader.indexed);
}
