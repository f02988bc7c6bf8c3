"""Compiles the kernels that use sub-groups as the vendors' drivers would be given them."""

import pytest
from compilers import VENDORS, set_dialect

# AMD's driver does not list the extensions.
DIALECTS = {
    "Intel": {"CLT_SHUFFLE_WIDTH": 8, "CLT_HAS_INTEL_SHUFFLES": 1},
    "NVIDIA": {"CLT_SHUFFLE_WIDTH": 32, "CLT_HAS_INLINE_PTX": 1},
}
# This starts the code in which a kernel that cannot shuffle joins its totals in local memory.
WITHOUT_SHUFFLES = "#elif CREW > 1\n"


@pytest.mark.parametrize("vendor", sorted(DIALECTS.keys() & VENDORS.keys()))
@pytest.mark.parametrize("name", ["short softmax", "short layer norm"])
def test_a_kernel_that_shuffles_uses_no_stack(sources, tmp_path, name, vendor):
    (program,) = (path for path in sources[name] if "#define MAY_SHUFFLE" in path.read_text())
    text = set_dialect(program.read_text(), MAY_SHUFFLE=1, **DIALECTS[vendor])
    assert WITHOUT_SHUFFLES in text
    source = tmp_path / "shuffling.cl"
    source.write_text(text.replace(WITHOUT_SHUFFLES, WITHOUT_SHUFFLES + "#error no shuffles\n"))
    assert {kernel.stack_bytes for kernel in VENDORS[vendor](source)} == {0}
