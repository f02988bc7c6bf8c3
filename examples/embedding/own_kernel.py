"""A PyOpenCL program runs its own kernel on a split piece, between two of cltensor's ops."""

import cltensor as clt
import numpy as np
import pyopencl as cl
import pyopencl.array
from cltensor import opencl

SOURCE = """
kernel void square(global float *x, long offset) {
    x += offset + get_global_id(0);
    *x *= *x;
}
"""

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
square = cl.Program(context, SOURCE).build().square
array = pyopencl.array.to_device(queue, np.array([[1, 2], [3, 4], [5, 6]], np.float32))

matrix = opencl.from_array(array)
matrix += matrix
row = matrix.split(1)[1]
buffer, offset = opencl.sub_buffer(row)
square(queue, (row.numel(),), None, buffer, np.int64(offset))
matrix -= 1

print("bytes copied:", clt.stats(matrix.device)["bytes_copied"])
print(*array.get().astype(int).flat)  # 1 3 35 63 9 11
