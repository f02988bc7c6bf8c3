/* Programs allocate these structs, so their sizes are part of the binary interface. A new field
 * must come out of the struct's `reserved`. Any other change of size needs a new soname. */
#include <cltensor/cltensor.h>

_Static_assert(sizeof(clt_context_options) == 184, "clt_context_options has changed its size");
_Static_assert(sizeof(clt_device_info) == 464, "clt_device_info has changed its size");
_Static_assert(sizeof(clt_stats) == 256, "clt_stats has changed its size");
_Static_assert(sizeof(clt_param) == 120, "clt_param has changed its size");
_Static_assert(sizeof(clt_arg) == 24, "clt_arg has changed its size");
