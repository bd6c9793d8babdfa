@tool
extends RefCounted
# One of Godot's 2D shapes as the keys of an obstacle, and back.

const Space := preload("space_2d.gd")
const Values := preload("values.gd")

var _shape: Variant
# The keys that hold its points, which take time to make.
var _data := {}
var _box := Rect2()


# Takes a shape, or the corners of triangles.
func _init(shape: Variant, _is_collider := false) -> void:
	_shape = shape
	if shape is PackedVector2Array:
		_data = {"mesh": PackedVector3Array(Array(shape).map(_lifted.bind(0)))}
		_box = Rect2(shape[0], Vector2.ZERO)
		for point: Vector2 in shape:
			_box = _box.expand(point)
		return
	_box = shape.get_rect()
	if shape is ConvexPolygonShape2D:
		_data = {"points": shape.points}
	elif _segments_of(shape) != null:
		_data = {"mesh": _walls_along(_segments_of(shape))}


# It is null for a shape without an end.
func bounds() -> Variant:
	return null if _shape is WorldBoundaryShape2D else _box


func is_empty() -> bool:
	return _data.values().any(Values.is_empty)


func needs_baking() -> bool:
	return "mesh" in _data


func keys_at(transform: Transform2D) -> Dictionary:
	var placed := placing_keys(transform)
	if _data:
		return _data.merged(placed)
	var scale: Vector2 = placed.scale
	placed.erase("scale")
	if _shape is RectangleShape2D:
		return placed.merged({"size": _shape.size * scale.abs()})
	if _shape is WorldBoundaryShape2D:
		var normal: Vector2 = _shape.normal.normalized()
		var along := transform.basis_xform(normal.orthogonal()) * signf(transform.determinant())
		return {"normal": -along.orthogonal(), "at": transform * (normal * _shape.distance)}
	var radius: float = _shape.radius * absf(scale.x)
	if _shape is CircleShape2D:
		return {"shape": "sphere", "at": transform.origin, "radius": radius}
	var half := Vector2(0, _shape.height / 2 - _shape.radius)
	return {"at": transform * -half, "to": transform * half, "radius": radius}


static func placing_keys(transform: Transform2D) -> Dictionary:
	# Rounding must not make a turning body's scale change, which would prepare its mesh anew.
	var scale := transform.get_scale()
	scale = scale.snappedf(pow(2, floorf(log(absf(scale.x)) / log(2) + 0.3) - 18))
	return {
		"at": transform.origin, "rotation": rad_to_deg(transform.get_rotation()), "scale": scale
	}


# The transform that a scene file's `at` and `rotation` make.
static func place_from(keys: Dictionary) -> Transform2D:
	var at: Vector2 = Values.typed(keys.get("at"), TYPE_VECTOR2)
	return Transform2D(deg_to_rad(keys.get("rotation", 0.0)), at)


# An obstacle of a scene file as a shape, or null, and its transform.
static func shape_from(keys: Dictionary) -> Array:
	var vector := func(key: String) -> Vector2: return Values.typed(keys.get(key), TYPE_VECTOR2)
	var place := place_from(keys)
	var shape: Shape2D
	match keys.shape:
		"sphere":
			shape = CircleShape2D.new()
			shape.radius = keys.radius
		"box":
			shape = RectangleShape2D.new()
			shape.size = vector.call("size")
		"plane":
			shape = WorldBoundaryShape2D.new()
			shape.normal = vector.call("normal").normalized()
		"hull":
			shape = ConvexPolygonShape2D.new()
			var points: PackedVector2Array = Values.typed(keys.points, TYPE_PACKED_VECTOR2_ARRAY)
			shape.set_point_cloud(Transform2D(0, vector.call("scale"), 0, Vector2.ZERO) * points)
		"capsule", "cylinder":
			return _rod_from(keys, place.origin, vector.call("to") - place.origin)
	return [shape, place]


# The ends of lines, in pairs.
static func outline_of(shape: Shape2D) -> PackedVector2Array:
	if shape is CircleShape2D:
		return Space.ball(shape.radius)
	if shape is ConvexPolygonShape2D:
		return Space.lines_through(shape.points + shape.points.slice(0, 1))
	if _segments_of(shape) != null:
		return _segments_of(shape)
	return Space.box(shape.get_rect().position, shape.get_rect().end)


static func _rod_from(keys: Dictionary, end: Vector2, axis: Vector2) -> Array:
	var shape: Shape2D = CapsuleShape2D.new() if keys.shape == "capsule" else RectangleShape2D.new()
	if keys.shape == "capsule":
		shape.radius = keys.radius
		shape.height = axis.length() + 2 * keys.radius
	else:
		shape.size = Vector2(2 * keys.radius, axis.length())
	return [shape, Transform2D(Vector2.DOWN.angle_to(axis), end + axis / 2)]


static func _segments_of(shape: Shape2D) -> Variant:
	if shape is SegmentShape2D:
		return PackedVector2Array([shape.a, shape.b])
	if shape is SeparationRayShape2D:
		return PackedVector2Array([Vector2.ZERO, Vector2(0, shape.length)])
	return shape.segments if shape is ConcavePolygonShape2D else null


static func _lifted(point: Vector2, z: float) -> Vector3:
	return Vector3(point.x, point.y, z)


# A 2D world slices a mesh at z = 0. It is open, so even a loop stays hollow.
static func _walls_along(segments: PackedVector2Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for i in range(0, segments.size() - 1, 2):
		var a := segments[i]
		var b := segments[i + 1]
		faces.append_array([_lifted(a, -1), _lifted(b, -1), _lifted(b, 1)])
		faces.append_array([_lifted(a, -1), _lifted(b, 1), _lifted(a, 1)])
	return faces
