"""The docs say what the code does."""

import re


def test_the_readme_shows_the_example_that_is_compiled(root):
    (shown,) = re.findall(r"```c\n(.*?)```", (root / "README.md").read_text(), re.DOTALL)
    assert shown == (root / "examples/first.c").read_text()


def test_the_docs_list_the_op_table(cltensor, root):
    ops = cltensor("run", "--help").stdout.decode().split("\nOps\n")[1].split("\n\n")[0]
    assert ops.count("\n") > 20
    assert re.sub(r"(?m)^  ", "", ops) in (root / "docs/command-line.md").read_text()
