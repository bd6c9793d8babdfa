"""Puts your own flapping model on the points of an exported flock, with Geometry Nodes.

Export with `volery run SCENE --rate 24 --z-up --out flock.usda`. In Blender, select an object
that faces -Y and flaps once from FIRST_FRAME to LAST_FRAME. Set the constants below, and run this
file in the Text Editor.
"""

from typing import Any

import bpy

FLOCK = "//flock.usda"
FIRST_FRAME, LAST_FRAME = 1, 13
POSES = 16


def bake_poses(model: Any, first: float, last: float) -> Any:
    """Returns a collection with a still copy of the model for each moment of its beat."""
    scene, poses = bpy.context.scene, bpy.data.collections.new("Poses")
    for i in range(POSES):
        frame = first + (last - first) * i / POSES
        scene.frame_set(int(frame), subframe=frame % 1)
        posed = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh = bpy.data.meshes.new_from_object(posed)
        mesh.transform(posed.matrix_world.to_3x3().to_4x4())
        # Geometry Nodes takes a collection's children in the order of their names.
        poses.objects.link(bpy.data.objects.new(f"Pose {i:03}", mesh))
    return poses


def instancing_tree(poses: Any) -> Any:
    """Each point gets the pose for its `phase`, turned by its `rotation`."""
    tree = bpy.data.node_groups.new("Boids", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind: str, column: int, inputs: dict[str | int, Any], **settings: str) -> Any:
        made = tree.nodes.new(kind)
        row = sum(other.location.x == 220 * column for other in tree.nodes if other != made)
        made.location = 220 * column, -180 * row
        for name, setting in settings.items():
            setattr(made, name, setting)
        for socket, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, made.inputs[socket])
            else:
                made.inputs[socket].default_value = value
        return made.outputs[0] if made.outputs else None

    def attribute(name: str, data_type: str) -> Any:
        return node("GeometryNodeInputNamedAttribute", 0, {"Name": name}, data_type=data_type)

    beat = node("ShaderNodeMath", 1, {0: attribute("phase", "FLOAT")}, operation="FRACT")
    children = {"Collection": poses, "Separate Children": True, "Reset Children": True}
    boids = node(
        "GeometryNodeInstanceOnPoints",
        3,
        {
            "Points": node("NodeGroupInput", 2, {}),
            "Instance": node("GeometryNodeCollectionInfo", 2, {**children}),
            "Pick Instance": True,
            "Instance Index": node("ShaderNodeMath", 2, {0: beat, 1: POSES}, operation="MULTIPLY"),
            "Rotation": attribute("rotation", "QUATERNION"),
        },
    )
    node("NodeGroupOutput", 4, {0: boids})
    return tree


def import_flock(file: str, model: Any, first: float, last: float) -> Any:
    """Returns the object that shows the model at each boid."""
    tree = instancing_tree(bake_poses(model, first, last))
    bpy.ops.wm.usd_import(filepath=bpy.path.abspath(file), prim_path_mask="/Flock/Points")
    points = next(each for each in bpy.context.selected_objects if each.type == "POINTCLOUD")
    points.modifiers.new("Boids", "NODES").node_group = tree
    return points


if __name__ == "__main__":
    import_flock(FLOCK, bpy.context.active_object, FIRST_FRAME, LAST_FRAME)
