"""Assembles the add-on as a zip file.

A file named *_3d without a *_2d twin gets one by changing its words. What stands between
"#region spatial" and "#endregion" is only for 3D, and "#region flat" is only for 2D.
"""

import argparse
import json
import re
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

from properties import MARK, Key, with_properties

HERE = Path(__file__).resolve().parent

TO_2D = {
    "3D": "2D",
    "3d": "2d",
    "AABB": "Rect2",
    "Vector3": "Vector2",
    "VECTOR3": "VECTOR2",
    "#fc7f7f": "#8da5f3",  # the color of an icon
}
FLOCK_TO_2D = {"mesh": "texture", "var texture: Mesh": "var texture: Texture2D", "+Z": "+X"}

# The Asset Library strips the top folder of an archive that has nothing beside it.
READ_ME = "Volery is in addons/volery, and has no plugin to enable. You can delete this file.\n"


def in_2d(name: str, text: str) -> str:
    for old, new in (TO_2D | (FLOCK_TO_2D if name.endswith("flock_3d.gd") else {})).items():
        text = text.replace(old, new)
    return text


def for_space(text: str, space: str) -> str:
    """Keeps what the regions of that space hold, and drops those of the other."""
    region = re.compile(
        r"^\t*#region (spatial|flat)\n(.*?)^\t*#endregion\n", re.DOTALL | re.MULTILINE
    )
    return region.sub(lambda found: found[2] if found[1] == space else "", text)


def sources() -> Iterator[tuple[str, str]]:
    addon = HERE / "addon"
    for file in sorted(path for path in addon.rglob("*") if path.is_file()):
        name, text = file.relative_to(addon).as_posix(), file.read_text(encoding="utf-8")
        yield name, for_space(text, "spatial")
        if not (addon / name.replace("_3d", "_2d")).exists():
            yield name.replace("_3d", "_2d"), in_2d(name, for_space(text, "flat"))


def completed(name: str, text: str, schema: list[Key]) -> str:
    if MARK not in text:
        return text
    kind, _, space = Path(name).stem.partition("_")
    return with_properties(text, kind, schema, 2 if space == "2d" else 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--volery", required=True, help="the program, which knows the schema")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--licenses", type=Path, help="a folder with those of the dependencies")
    parser.add_argument("libraries", type=Path, nargs="+")
    arguments = parser.parse_args()
    schema = json.loads(subprocess.check_output([arguments.volery, "keys", "--json"]))

    with zipfile.ZipFile(arguments.out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in sources():
            archive.writestr(f"addons/volery/{name}", completed(name, text, schema))
        for library in arguments.libraries:
            archive.write(library, f"addons/volery/bin/{library.name}")
        archive.write(HERE.parents[1] / "LICENSE", "addons/volery/LICENSE")
        archive.write(HERE.parents[1] / "examples/models/hen.glb", "addons/volery/demo/hen.glb")
        archive.writestr("volery.txt", READ_ME)
        for notice in sorted(arguments.licenses.iterdir()) if arguments.licenses else []:
            archive.write(notice, f"addons/volery/licenses/{notice.name}")


if __name__ == "__main__":
    main()
