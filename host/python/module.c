/* Defines the extension module cltensor._native. */
#include "binding.h"

static PyMethodDef functions[] = {
    {"_import_dlpack", import_dlpack, METH_O, NULL},
    {"_compare", compare_tensors, METH_VARARGS, NULL},
    {"_call_fused", call_fused, METH_VARARGS, NULL},
    {"_with_tracers", replace_with_tracers, METH_O, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "cltensor._native", .m_doc = "The C half of cltensor.",
    .m_size = -1,          .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void) { /* NOLINT(bugprone-reserved-identifier) */
    PyObject *module = PyModule_Create(&definition);
    if (module && init_errors() && init_dtypes(module) && init_devices(module) &&
        init_tensor(module) && init_fuse(module) && init_ops(module) && init_op_table(module) &&
        init_constructors(module) &&
        PyModule_AddStringConstant(module, "_version", clt_version()) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
