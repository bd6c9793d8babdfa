@tool
extends RefCounted
# What differs from 3D. Outlines are the ends of lines, in pairs.

# At this many pixels to the unit, the box is a new project's window.
const SIZE := Vector2(115.2, 64.8)
const UNIT := 10.0
const SHAPE := "fish"


# The node is at the box's top left.
static func origin_for(_size: Vector2) -> Vector2:
	return Vector2.ZERO


static func direction(transform: Transform2D, vector: Vector2) -> Vector2:
	return transform.basis_xform(vector)


static func from_columns(columns: Array) -> Transform2D:
	return Transform2D(columns[0], columns[1], columns[2])


static func is_flat(transform: Transform2D) -> bool:
	return transform.determinant() == 0


static func lines_through(points: PackedVector2Array) -> PackedVector2Array:
	var lines := PackedVector2Array()
	for i in points.size() - 1:
		lines.append_array(points.slice(i, i + 2))
	return lines


static func box(low: Vector2, high: Vector2) -> PackedVector2Array:
	return lines_through([low, Vector2(high.x, low.y), high, Vector2(low.x, high.y), low])


static func ball(radius: float) -> PackedVector2Array:
	var points := range(49).map(
		func(i: int) -> Vector2: return Vector2.from_angle(TAU * i / 48) * radius
	)
	return lines_through(points if is_finite(radius) else [])


static func show_lines(view: MeshInstance2D, color: Color) -> void:
	view.self_modulate = color
