"""Writes hen.glb, the model of the manual, the examples and the tests: python make_hen.py

It has a skeleton, a morph target, vertex colors, and feathers that are cut out of a texture.
Lengths are in meters. The hen faces +Z, and stands on y = 0.
"""

import json
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
Weights = dict[str, float]
Pose = dict[tuple[str, str], Vector]

# Each bone has its parent, and its position with the wings spread.
BONES: dict[str, tuple[str, Vector]] = {
    "body": ("", (0, 0.24, 0)),
    "neck": ("body", (0, 0.29, 0.1)),
    "tail": ("body", (0, 0.3, -0.15)),
    "wing.L": ("body", (0.085, 0.32, 0.05)),
    "hand.L": ("wing.L", (0.24, 0.32, 0.05)),
    "wing.R": ("body", (-0.085, 0.32, 0.05)),
    "hand.R": ("wing.R", (-0.24, 0.32, 0.05)),
    "foot.L": ("", (0.045, 0, 0)),
    "foot.R": ("", (-0.045, 0, 0)),
}
SIDES = {"L": 1, "R": -1}
RUSSET, GOLD, CREAM = (0.42, 0.11, 0.03), (0.8, 0.36, 0.08), (0.85, 0.62, 0.32)
RED, YELLOW, BLACK = (0.75, 0.02, 0.02), (0.9, 0.55, 0.05), (0.01, 0.01, 0.01)
KEYS_PER_CLIP = 24
# The ground that one cycle covers.
WALK_STRIDE, RUN_STRIDE = 0.2, 0.5


@dataclass
class Part:
    positions: list[Vector] = field(default_factory=list)
    attributes: list[Vector] = field(default_factory=list)  # These are colors, or else UVs.
    weights: list[Weights] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add_grid(
        self, rows: Sequence[Sequence[tuple[Vector, Vector, Weights]]], closed: bool
    ) -> None:
        first, width = len(self.positions), len(rows[0])
        for position, attribute, weights in (vertex for row in rows for vertex in row):
            self.positions.append(position)
            self.attributes.append(attribute)
            self.weights.append(weights)
        for row in range(first, first + (len(rows) - 1) * width, width):
            for column in range(width if closed else width - 1):
                a, b = row + column, row + (column + 1) % width
                self.indices += [a, b, b + width, a, b + width, a + width]

    def add_tube(
        self,
        x: float,
        rings: Sequence[tuple[float, float, float, Vector, Weights]],
        width: float = 1,
        sides: int = 10,
    ) -> None:
        """Each ring has its z, its y, its radius, its color and its weights."""
        rows = []
        for i, (z, y, radius, color, weights) in enumerate(rings):
            before, after = rings[max(i - 1, 0)], rings[min(i + 1, len(rings) - 1)]
            slope = math.atan2(after[1] - before[1], after[0] - before[0])
            row = []
            for side in range(sides):
                across, up = (radius * f(math.tau * side / sides) for f in (math.cos, math.sin))
                position = (x + across * width, y + up * math.cos(slope), z - up * math.sin(slope))
                row.append((position, color, weights))
            rows.append(row)
        self.add_grid(rows, closed=True)

    def add_ball(self, center: Vector, radius: float, color: Vector, width: float = 1) -> None:
        x, y, z = center
        steps = [(-1, 0.01), (-0.55, 0.85), (0.55, 0.85), (1, 0.01)]
        rings = [(z + radius * along, y, radius * r, color, {"neck": 1.0}) for along, r in steps]
        self.add_tube(x, rings, width, sides=6)

    def normals(self) -> list[Vector]:
        sums = [[0.0, 0.0, 0.0] for _ in self.positions]
        for i in range(0, len(self.indices), 3):
            a, b, c = (self.positions[index] for index in self.indices[i : i + 3])
            u, v = minus(b, a), minus(c, a)
            for index in self.indices[i : i + 3]:
                for k in range(3):
                    sums[index][k] += u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2]
        return [tuple(x / math.hypot(*total) for x in total) for total in sums]


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def body_part() -> Part:
    part = Part()
    body, neck = {"body": 1.0}, {"neck": 1.0}
    part.add_tube(
        0,
        [
            (-0.21, 0.35, 0.002, RUSSET, {"tail": 1}),
            (-0.16, 0.3, 0.05, RUSSET, {"tail": 0.5, "body": 0.5}),
            (-0.1, 0.255, 0.092, RUSSET, body),
            (-0.02, 0.235, 0.112, RUSSET, body),
            (0.06, 0.25, 0.105, GOLD, body),
            (0.12, 0.31, 0.07, GOLD, {"body": 0.5, "neck": 0.5}),
            (0.145, 0.38, 0.043, CREAM, neck),
            (0.165, 0.425, 0.04, CREAM, neck),
            (0.2, 0.44, 0.03, CREAM, neck),
            (0.218, 0.435, 0.015, YELLOW, neck),
            (0.26, 0.425, 0.001, YELLOW, neck),
        ],
        width=0.9,
    )
    for z, y in [(0.155, 0.472), (0.178, 0.482), (0.2, 0.474), (0.208, 0.402)]:
        part.add_ball((0, y, z), 0.018, RED, width=0.4)
    for side, sign in SIDES.items():
        foot = {f"foot.{side}": 1.0}
        part.add_ball((sign * 0.028, 0.444, 0.19), 0.006, BLACK)
        knee = {"body": 0.6, f"foot.{side}": 0.4}
        leg = [(0, 0.008, 0.007, YELLOW, foot), (-0.02, 0.1, 0.008, YELLOW, knee)]
        leg += [(-0.02, 0.115, 0.02, RUSSET, knee), (0, 0.19, 0.042, RUSSET, body)]
        part.add_tube(sign * 0.045, leg, sides=6)
        toes = [
            (-0.02, 0.006, 0.001),
            (0, 0.006, 0.003),
            (0.045, 0.006, 0.006),
            (0.06, 0.006, 0.001),
        ]
        part.add_tube(sign * 0.045, [(*ring, YELLOW, foot) for ring in toes], width=4, sides=4)
    return part


def feather_part() -> Part:
    part = Part()
    for side, sign in SIDES.items():
        wing, hand = f"wing.{side}", f"hand.{side}"
        stations: list[tuple[float, float, float, Weights]] = [
            (0.06, 0.08, -0.1, {wing: 1}),
            (0.15, 0.1, -0.12, {wing: 1}),
            (0.24, 0.1, -0.11, {wing: 0.5, hand: 0.5}),
            (0.33, 0.07, -0.09, {hand: 1}),
            (0.4, 0, -0.08, {hand: 1}),
        ]
        rows = [
            [((sign * x, 0.32, z), (i / 4, v), weights) for z, v in [(front, 0), (back, 1)][::sign]]
            for i, (x, front, back, weights) in enumerate(stations)
        ]
        part.add_grid(rows, closed=False)
        fan = []
        for i in range(4):
            angle = 0.35 + 0.3 * i
            tip = (
                sign * 0.014 * (3 - i),
                0.3 + 0.17 * math.sin(angle),
                -0.13 - 0.17 * math.cos(angle),
            )
            ends = [((0, 0.28 + 0.01 * i, -0.15 + 0.015 * i), 0), (tip, 1)]
            fan.append([(point, (i / 6, v), {"tail": 1.0}) for point, v in ends])
        part.add_grid(fan, closed=False)
    return part


def feather_png(side: int = 128) -> bytes:
    """Eight feathers with round tips. What is cut out is black, as many paint programs leave it."""
    rows = b""
    for y in range(side):
        rows += b"\0"
        for x in range(side):
            across, along = (x % 16 - 7.5) / 8, y / side
            shade = 1 - 0.3 * across * across * (along > 0.35)
            color = (226, 150, 72) if along < 0.4 - 0.1 * across * across else (150, 72, 38)
            is_inside = along < 0.75 + 0.24 * math.sqrt(1 - across * across)
            rows += bytes([*(int(c * shade) for c in color), 255] if is_inside else [0, 0, 0, 0])

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def rotation(*turns: tuple[int, float]) -> Vector:
    """Takes axes and degrees, in the order in which they apply."""
    q = [0.0, 0.0, 0.0, 1.0]
    for axis, degrees in turns:
        sine, cosine = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
        i, j, k = axis, (axis + 1) % 3, (axis + 2) % 3
        q[i], q[3] = cosine * q[i] + sine * q[3], cosine * q[3] - sine * q[i]
        q[j], q[k] = cosine * q[j] - sine * q[k], cosine * q[k] + sine * q[j]
    return tuple(q)


def standing(lean: float = 0, nod: float = 0, rise: float = 0) -> Pose:
    pose: Pose = {
        ("body", "translation"): (0, 0.24 + rise, 0),
        ("body", "rotation"): rotation((0, lean)),
        ("neck", "rotation"): rotation((0, nod)),
    }
    for side, sign in SIDES.items():
        pose[f"wing.{side}", "rotation"] = rotation((0, -108), (1, sign * 94))
        pose[f"wing.{side}", "scale"] = (0.62, 1, 0.62)
    return pose


def idle(time: float) -> Pose:
    wave = math.sin(math.tau * time)
    turned = rotation((1, 35 * wave))
    return standing() | {("neck", "rotation"): turned, ("hen", "weights"): (wave * wave,)}


def stepping(time: float, stride: float, planted: float, lean: float) -> Pose:
    """Each foot is on the ground for the share `planted` of the cycle."""
    bob = math.sin(2 * math.tau * time)
    pose = standing(lean, 10 * bob, 0.02 * stride * bob)
    for side, sign in SIDES.items():
        own = (time + (0.5 if sign < 0 else 0)) % 1
        swung = max(own - planted, 0) / (1 - planted)
        z = stride * (planted / 2 - min(own, planted) + planted * swung)
        pose[f"foot.{side}", "translation"] = (sign * 0.045, 0.05 * math.sin(math.pi * swung), z)
    return pose


def peck(time: float) -> Pose:
    down = math.sin(math.pi * time) ** 2
    return standing(48 * down, 62 * down, -0.02 * down)


def flying(time: float, swing: float) -> Pose:
    pose = standing(12, 30)
    for side, sign in SIDES.items():
        for bone, lag in ((f"wing.{side}", 0), (f"hand.{side}", 1)):
            degrees = 6 + swing * math.cos(math.tau * time - lag) / (1 + lag)
            pose[bone, "rotation"] = rotation((2, sign * degrees))
        pose[f"wing.{side}", "scale"] = (1, 1, 1)
        pose[f"foot.{side}", "translation"] = (sign * 0.045, 0.12, -0.13)
        pose[f"foot.{side}", "rotation"] = rotation((0, 130))
    return pose


# Each clip has its duration in seconds, and its pose at a fraction of that.
CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "Idle": (2, idle),
    "Walk": (0.8, lambda time: stepping(time, WALK_STRIDE, 0.625, 0)),
    "Run": (0.4, lambda time: stepping(time, RUN_STRIDE, 0.375, 18)),
    "Peck": (0.6, peck),
    "Fly": (0.25, lambda time: flying(time, 50)),
    "Glide": (1, lambda time: flying(time, 4)),
}


class Glb:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {
            "asset": {"version": "2.0"},
            "accessors": [],
            "bufferViews": [],
        }
        self.data = b""

    def add_view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.json["bufferViews"].append(view)
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def add(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        stored = list(struct.iter_unpack(f"<{len(rows[0])}{code}", data))
        self.json["accessors"].append(
            {
                "bufferView": self.add_view(data),
                "componentType": {"f": 5126, "H": 5123, "B": 5121}[code],
                "count": len(rows),
                "type": {1: "SCALAR", 16: "MAT4"}.get(len(rows[0]), f"VEC{len(rows[0])}"),
                "min": [min(column) for column in zip(*stored, strict=True)],
                "max": [max(column) for column in zip(*stored, strict=True)],
            }
        )
        return len(self.json["accessors"]) - 1

    def to_bytes(self) -> bytes:
        whole = self.json | {"buffers": [{"byteLength": len(self.data)}]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def primitive_of(glb: Glb, part: Part, attribute: str, material: int) -> dict[str, Any]:
    def padded(numbers: Sequence[float]) -> list[float]:
        return [*numbers, 0, 0, 0][:4]

    # The morph target puffs up the breast.
    puff = [
        (0.12 * x, 0, 0.015) if 0.03 < z < 0.2 and 0.13 < y < 0.3 else (0, 0, 0)
        for x, y, z in part.positions
    ]
    bones = [padded([list(BONES).index(bone) for bone in each]) for each in part.weights]
    return {
        "attributes": {
            "POSITION": glb.add(part.positions),
            "NORMAL": glb.add(part.normals()),
            # Godot's importer wants UVs even where there is no texture.
            "TEXCOORD_0": glb.add([position[1:] for position in part.positions]),
            attribute: glb.add(part.attributes),
            "JOINTS_0": glb.add(bones, "B"),
            "WEIGHTS_0": glb.add([padded(list(each.values())) for each in part.weights]),
        },
        "targets": [{"POSITION": glb.add(puff)}],
        "indices": glb.add([[index] for index in part.indices], "H"),
        "material": material,
    }


def animation_of(glb: Glb, name: str) -> dict[str, Any]:
    duration, pose_at = CLIPS[name]
    fractions = [i / KEYS_PER_CLIP for i in range(KEYS_PER_CLIP + 1)]
    times = glb.add([[duration * fraction] for fraction in fractions])
    poses = [pose_at(fraction) for fraction in fractions]
    return {
        "name": name,
        "samplers": [
            {"input": times, "output": glb.add([pose[key] for pose in poses])} for key in poses[0]
        ],
        "channels": [
            {"sampler": i, "target": {"node": [*BONES, "hen"].index(node), "path": path}}
            for i, (node, path) in enumerate(poses[0])
        ],
    }


def hen() -> bytes:
    glb = Glb()
    nodes: list[dict[str, Any]] = []
    for name, (parent, position) in BONES.items():
        node = {
            "name": name,
            "translation": minus(position, BONES[parent][1]) if parent else position,
        }
        nodes.append(
            node | {path: value for (bone, path), value in standing().items() if bone == name}
        )
        if parent:
            nodes[list(BONES).index(parent)].setdefault("children", []).append(len(nodes) - 1)
    roots = [i for i, (parent, _) in enumerate(BONES.values()) if not parent]
    nodes += [{"name": "hen", "mesh": 0, "skin": 0}, {"name": "armature", "children": roots}]
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z) in BONES.values()]
    parts = [
        primitive_of(glb, body_part(), "COLOR_0", 0),
        primitive_of(glb, feather_part(), "TEXCOORD_0", 1),
    ]
    textured = {"metallicFactor": 0, "baseColorTexture": {"index": 0}}
    glb.json.update(
        scene=0,
        scenes=[{"nodes": [len(BONES), len(BONES) + 1]}],
        nodes=nodes,
        skins=[{"joints": list(range(len(BONES))), "inverseBindMatrices": glb.add(binds)}],
        meshes=[{"primitives": parts}],
        materials=[
            {"name": "body", "pbrMetallicRoughness": {"metallicFactor": 0}},
            {
                "name": "feathers",
                "pbrMetallicRoughness": textured,
                "alphaMode": "MASK",
                "doubleSided": True,
            },
        ],
        samplers=[{"wrapS": 33071, "wrapT": 33071}],
        textures=[{"source": 0, "sampler": 0}],
        images=[{"bufferView": glb.add_view(feather_png()), "mimeType": "image/png"}],
        animations=[animation_of(glb, name) for name in CLIPS],
    )
    return glb.to_bytes()


if __name__ == "__main__":
    Path(__file__).with_name("hen.glb").write_bytes(hen())
