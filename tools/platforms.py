"""Stop, before anything is installed, on a computer for which the pins have no wheels.

This runs on whatever Python the reader has, so it uses no recent syntax and no other package.
The Makefile passes the command that was typed as its arguments.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 12), (3, 14)
WITH_WHEELS = ["linux-x86_64", "linux-aarch64", "macosx-arm64", "win-amd64"]
NAMES = {"macosx-x86_64": "an Intel Mac (or an Intel Python)", "win-arm64": "Windows on ARM"}
WITHOUT_GLMM = "Linux on ARM has no glmm package, so most pages with mixed models will not run."


def this_platform() -> str:
    """What this Python is built for, which under emulation is not what the computer is."""
    built_for = sysconfig.get_platform()
    if built_for.startswith("macosx"):  # one build may serve both processors
        return f"macosx-{platform.machine()}"
    return built_for


def obstacle(version: "tuple[int, int]", system: str, typed: str) -> "str | None":
    """Why the book cannot be installed and what to do, or None."""
    if system not in WITH_WHEELS:
        return (
            f"The book's libraries are not built for {NAMES.get(system, system)}: read it on the "
            "web, or use Linux, a Mac with Apple silicon, or Windows on x86-64."
        )
    if not OLDEST <= version <= NEWEST:
        oldest, newest, present = (f"{major}.{minor}" for major, minor in (OLDEST, NEWEST, version))
        needs = f"This book needs Python {oldest} to {newest}, not {present}."
        if not typed:
            return f"{needs} Install one, and run this command with it."
        return (
            f"{needs} Install one and run `{typed}` again, or say where it is: "
            f"`{typed} PYTHON=/path/to/python{oldest}`."
        )
    return None


def main() -> None:
    problem = obstacle(sys.version_info[:2], this_platform(), " ".join(sys.argv[1:]))
    if problem:
        sys.exit(problem)
    if this_platform() == "linux-aarch64":
        print(WITHOUT_GLMM)


if __name__ == "__main__":
    main()
