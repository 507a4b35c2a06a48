"""No module imports itself by way of others. Imports for type checking and inside functions count too."""

import grimp
import pytest


def circles_in(package):
    """The shortest circle through each import that is part of one, written as "a -> b -> a"."""
    graph = grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)
    circles = set()
    for module in graph.modules:
        for imported in graph.find_modules_directly_imported_by(module):
            if chain := graph.find_shortest_chain(imported, module):
                first = chain.index(min(chain))
                circles.add(" -> ".join(chain[first:] + chain[: first + 1]))
    return sorted(circles)


@pytest.mark.parametrize("package", ["rules", "bot"])
def test_no_module_is_in_an_import_circle(package):
    circles = circles_in(package)
    assert not circles, "\n".join(["These modules import one another:", *circles])


def test_a_circle_is_found_through_type_checking_and_function_imports(tmp_path, monkeypatch):
    modules = {
        "__init__": "",
        "a": "from tangled import b",
        "b": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from tangled.c import late",
        "c": "def late():\n    import tangled.a",
        "bystander": "from tangled import a, c",
    }
    (tmp_path / "tangled").mkdir()
    for name, source in modules.items():
        (tmp_path / "tangled" / f"{name}.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert circles_in("tangled") == ["tangled.a -> tangled.b -> tangled.c -> tangled.a"]
