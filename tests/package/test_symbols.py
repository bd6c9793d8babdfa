import re

import pytest
from support import COMPILERS_LIBRARIES, find, needed, run


def symbols(library, *options):
    """The kind and the C++ name of each global symbol that a library defines."""
    listing = run("nm", "--demangle", "--defined-only", "--extern-only", *options, library)
    return re.findall(r"^[0-9a-f]+ (\w) (.+)$", listing, re.MULTILINE)


@pytest.fixture(scope="module")
def exported(prefix):
    """The function or class that each exported symbol belongs to."""
    names = set()
    for _, symbol in symbols(find(prefix, "libvolery.so"), "--dynamic"):
        ours = re.match(
            r"(?:(?:typeinfo|typeinfo name|vtable) for )?volery::(?:debug::)?(\w+)", symbol
        )
        names.add(ours[1] if ours else symbol)
    return names


@pytest.fixture(scope="module")
def public(prefix):
    """The functions and classes that the installed headers mark with VOLERY_API."""
    text = "".join(file.read_text() for file in (prefix / "include/volery").iterdir())
    code = re.sub(r"/\*(?s:.*?)\*/|//.*|#.*", "", text)
    types = set(re.findall(r"(?:class|struct) VOLERY_API (\w+)", code))
    functions = set(re.findall(r"(?<!class )(?<!struct )VOLERY_API[^;({]*?(\w+)\(", code))
    # A plain struct has single members that are marked.
    for name, body in re.findall(r"^struct (\w+) \{(.*?)^\};", code, re.MULTILINE | re.DOTALL):
        if members := re.findall(r"VOLERY_API[^;({]*?(\w+)\(", body):
            types.add(name)
            functions -= set(members)
    return types, functions


def test_the_shared_library_exports_only_what_is_public(exported, public):
    types, functions = public
    assert {"World", "Scene", "Error"} <= exported
    assert exported - types - functions == set()


def test_every_public_function_is_exported(exported, public):
    _, functions = public
    assert {"version", "volery_version"} <= functions
    assert functions - exported == set()


def test_the_shared_library_needs_only_the_compilers_libraries_and_highway(prefix):
    assert needed(find(prefix, "libvolery.so")) - {"libhwy"} <= COMPILERS_LIBRARIES


def test_the_static_library_defines_no_name_that_a_host_may_have_too(prefix):
    strong = [name for kind, name in symbols(find(prefix, "libvolery.a")) if kind in "TDBR"]
    assert len(strong) > 100
    assert [name for name in strong if "volery" not in name.split("(")[0]] == []
