"""Every public function of stdlib/functions must be called in the TESTED list of some test file."""

import importlib
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
HEADERS = sorted((HERE.parent.parent / "stdlib" / "functions").glob("*.h"))
NOT_FUNCTIONS = {"decltype", "sizeof", "static_assert", "os_log_default"}


def public_functions():
    """Names before a parenthesis, outside all brackets but the braces of public namespaces."""
    includes = "".join(f'#include "{header}"\n' for header in HEADERS)
    command = ["clang-22", "-E", "-P", "-x", "c++", "-"]
    text = subprocess.run(
        command, input=includes, capture_output=True, text=True, check=True
    ).stdout
    names, is_public = set(), [True]
    for token in re.findall(r"namespace [\w:]+ \{|\w+ ?\(|[(){}]", text):
        if token in ")}":
            is_public.pop()
            continue
        if is_public[-1] and re.fullmatch(r"[a-z]\w* ?\(", token):
            names.add(token.rstrip(" ("))
        is_public.append(is_public[-1] and token.startswith("namespace") and "__" not in token)
    return names - NOT_FUNCTIONS


def test_every_function_is_tested():
    modules = [importlib.import_module(path.stem) for path in HERE.glob("test_*.py")]
    calls = " ".join(call for module in modules for call in getattr(module, "TESTED", []))
    functions = public_functions()
    assert {"exp", "quad_sum", "atomic_fetch_or_explicit", "simdgroup_load"} <= functions
    assert functions - set(re.findall(r"(\w+)(?:<[^()]*>)?\(", calls)) == set()
