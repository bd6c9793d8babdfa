@tool
extends RefCounted
# What differs from 2D. Outlines are the ends of lines, in pairs.

const SIZE := Vector3(50, 25, 50)
const UNIT := 1.0
const SHAPE := "bird"


# The box stands on the node.
static func origin_for(size: Vector3) -> Vector3:
	return Vector3(-size.x / 2, 0, -size.z / 2)


static func direction(transform: Transform3D, vector: Vector3) -> Vector3:
	return transform.basis * vector


static func from_columns(columns: Array) -> Transform3D:
	return Transform3D(columns[0], columns[1], columns[2], columns[3])


static func is_flat(transform: Transform3D) -> bool:
	return transform.basis.determinant() == 0


static func lines_through(points: PackedVector3Array) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for i in points.size() - 1:
		lines.append_array(points.slice(i, i + 2))
	return lines


static func box(low: Vector3, high: Vector3) -> PackedVector3Array:
	var lines := PackedVector3Array()
	var corners := AABB(low, high - low)
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if corner & bit == 0:
				lines.append_array(
					[corners.get_endpoint(corner), corners.get_endpoint(corner | bit)]
				)
	return lines


static func ball(radius: float) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for axis in 3:
		for end in 96:
			var point := Vector3.ZERO
			var on_circle := Vector2.from_angle(TAU * ceilf(end / 2.0) / 48) * radius
			point[axis] = on_circle.x
			point[(axis + 1) % 3] = on_circle.y
			lines.append(point)
	return lines if is_finite(radius) else PackedVector3Array()


static func show_lines(view: MeshInstance3D, color: Color) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	view.material_override = material
	view.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	view.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
