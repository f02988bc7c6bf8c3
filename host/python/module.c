/* cltensor._native */
#include "binding.h"

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "cltensor._native",
    .m_doc = "The C half of cltensor.",
    .m_size = -1,
};

PyMODINIT_FUNC PyInit__native(void) { /* NOLINT(bugprone-reserved-identifier) */
    PyObject *module = PyModule_Create(&definition);
    if (module && init_errors() && init_dtypes(module) && init_devices(module) &&
        init_tensor(module) && init_ops(module) && init_constructors(module) &&
        PyModule_AddStringConstant(module, "_version", clt_version()) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
