"""Builds the extension against the parprim that pkg-config finds, or the one in the package."""

import os
import shlex
import subprocess
from pathlib import Path

from setuptools import Extension, setup

PACKAGE = Path("src/parprim")
LIBRARY = "libparprim.so.1"


def pkg_config(option: str) -> list[str]:
    command = [*shlex.split(os.environ.get("PKG_CONFIG", "pkg-config")), option, "parprim >= 1.1"]
    try:
        return shlex.split(subprocess.check_output(command, text=True))
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"pkg-config did not find parprim 1.1 or later ({error}). Install the C library "
            "first, and put the folder of its parprim.pc in PKG_CONFIG_PATH."
        ) from None


if (PACKAGE / LIBRARY).exists():  # `make wheel` put it there, and names the headers in CPPFLAGS
    compile_flags, folders, run_path = [], [str(PACKAGE)], ["$ORIGIN"]
else:
    compile_flags = pkg_config("--cflags")
    folders = run_path = [flag.removeprefix("-L") for flag in pkg_config("--libs-only-L")]

extension = Extension(
    "parprim._c",
    sorted(str(source) for source in Path("extension").glob("*.c")),
    depends=["extension/binding.h"],
    extra_compile_args=["-std=c11", "-fvisibility=hidden", *compile_flags],
    libraries=[f":{LIBRARY}", "dl"],
    library_dirs=folders,
    runtime_library_dirs=run_path,
    py_limited_api=True,
)
setup(ext_modules=[extension], options={"bdist_wheel": {"py_limited_api": "cp311"}})
