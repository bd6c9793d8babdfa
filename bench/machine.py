"""Describes the machine, and how busy other programs keep it."""

import os
import platform
import re
import time
from pathlib import Path


def read_if_there(path: str) -> str:
    return Path(path).read_text() if Path(path).exists() else ""


def describe(simd: str) -> str:
    about = read_if_there("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)", about, re.MULTILINE)
    family = re.search(r"^cpu family\s*: (.+)", about, re.MULTILINE)
    system = re.search(r'^PRETTY_NAME="(.+)"', read_if_there("/etc/os-release"), re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    processor = model[1] if model else platform.machine()
    return ", ".join(
        [
            f"{processor} (family {family[1]})" if family else processor,
            f"{os.cpu_count()} {'virtual' if ' hypervisor' in about else 'logical'} cores",
            simd,
            f"{memory / 2**30:.0f} GiB",
            system[1] if system else platform.system(),
        ]
    )


def compiler(build: Path) -> str:
    """The one that CMake chose for a build folder."""
    for path in build.glob("CMakeFiles/*/CMakeCXXCompiler.cmake"):
        found = re.findall(r'CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.+)"', path.read_text())
        return " ".join(found).replace("GNU", "GCC")
    return "an unknown compiler"


def others_seconds() -> float | None:
    """The processor time that all but this program and its children have taken. Only on Linux."""
    totals = read_if_there("/proc/stat").split()[1:9]
    if not totals:
        return None
    user, nice, system, _idle, _waiting, irq, soft_irq, stolen = map(int, totals)
    busy = (user + nice + system + irq + soft_irq + stolen) / os.sysconf("SC_CLK_TCK")
    return busy - sum(os.times()[:4])


class Bystanders:
    """Measures how many cores other programs keep busy, from its creation on."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.before = others_seconds()

    def busy_cores(self) -> float | None:
        after = others_seconds()
        if after is None or self.before is None:
            return None
        return round(max(0.0, after - self.before) / (time.monotonic() - self.start), 2)
