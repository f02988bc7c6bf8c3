/* The comparison behind cltensor.compare. */
#include "binding.h"

static PyObject *difference_fields(const clt_difference *difference, int rank) {
    const bool unordered = difference->ulp == CLT_ULP_UNORDERED;
    return Py_BuildValue(
        "NNNddN", tuple_of_integers(rank, difference->coordinates),
        scalar_to_python(difference->actual), scalar_to_python(difference->expected),
        difference->absolute, difference->relative,
        unordered ? Py_NewRef(Py_None) : PyLong_FromUnsignedLongLong(difference->ulp));
}

/* The fields of Comparison in cltensor/_compare.py, in order. */
static PyObject *comparison_fields(const clt_comparison *found) {
    const int rank = found->expected.rank;
    return Py_BuildValue(
        "NNsLLLLddsNN", PyBool_FromLong(found->agree), PyBool_FromLong(found->same_shape),
        found->layout[0] ? found->layout : NULL, (long long)found->elements,
        (long long)found->differing, (long long)found->nan_mismatches,
        (long long)found->infinity_mismatches, found->max_absolute, found->max_relative,
        clt_describe_comparison(found, "actual", "expected").text,
        found->differing ? difference_fields(&found->first, rank) : Py_NewRef(Py_None),
        found->differing ? difference_fields(&found->worst, rank) : Py_NewRef(Py_None));
}

PyObject *compare_tensors(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *actual = NULL;
    PyObject *expected = NULL;
    int use_tolerance = 0;
    int use_ulp = 0;
    unsigned long long ulp = 0;
    clt_compare_options options = {0};
    if (!PyArg_ParseTuple(args, "O!O!pddpK", tensor_type, &actual, tensor_type, &expected,
                          &use_tolerance, &options.rtol, &options.atol, &use_ulp, &ulp))
        return NULL;
    options.use_tolerance = use_tolerance;
    options.use_ulp = use_ulp;
    options.ulp = ulp;
    clt_comparison found;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status,
                        clt_compare(&found, tensor_of(actual), tensor_of(expected), &options));
    return succeeded(status) ? comparison_fields(&found) : NULL;
}
