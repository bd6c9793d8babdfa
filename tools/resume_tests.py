"""Makes some targets one after another, and skips those that have passed on the same files.

Usage: resume_tests.py FOLDER TARGET...

FOLDER keeps each target's log, and a stamp of the checkout on which it last passed.
"""

import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path


def fingerprint() -> str:
    """Covers the commit, all files that git doesn't ignore, and the build's flags."""
    digest = hashlib.sha256(os.environ.get("CMAKE_FLAGS", "").encode())
    digest.update(subprocess.check_output(["git", "rev-parse", "HEAD^{tree}"]))
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    )
    for name in listed.split(b"\0"):
        file = Path(os.fsdecode(name))
        if file.is_file():
            digest.update(name + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def main(folder: Path, targets: list[str]) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    checkout = fingerprint()

    def stamp(target: str) -> Path:
        return folder / f"{target}.passed"

    def has_passed(target: str) -> bool:
        return stamp(target).exists() and stamp(target).read_text() == checkout

    # After a fix, those that have never passed are the likeliest to need another.
    for target in sorted(targets, key=lambda target: stamp(target).exists()):
        if has_passed(target):
            continue
        log = folder / f"{target}.log"
        print(f"{target}: ", end="", flush=True)
        stamp(target).unlink(missing_ok=True)
        done = [f"--old-file={other}" for other in targets if has_passed(other)]
        start = time.monotonic()
        with log.open("w") as output:
            status = subprocess.call(["make", *done, target], stdout=output, stderr=output)
        if status == 0:
            stamp(target).write_text(checkout)
        outcome = "passed" if status == 0 else f"FAILED (see {log})"
        print(f"{outcome} in {time.monotonic() - start:.0f} s", flush=True)

    if fingerprint() != checkout:
        print("The checkout has changed during the run, so run it again.")
        return 1
    failed = [target for target in targets if not has_passed(target)]
    print(f"Failed: {' '.join(failed)}" if failed else f"All {len(targets)} parts have passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit("interrupted. The same command resumes here.")
