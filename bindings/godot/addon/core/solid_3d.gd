@tool
extends RefCounted
# One of Godot's 3D shapes as the keys of an obstacle, and back.

const Values := preload("values.gd")

var _shape: Resource
# The keys that hold its points, which take time to make.
var _data := {}
var _box := AABB()
# These make a mesh or a height map what it is to Godot's physics.
var _mesh_keys := {}
var _terrain_keys := {}


# Takes a shape or a mesh.
func _init(shape: Resource, is_collider := false) -> void:
	_shape = shape
	if is_collider and shape is not ConvexPolygonShape3D:
		_mesh_keys = {"hollow": "always" if shape.get("backface_collision") else "by_winding"}
		_terrain_keys = {"flip_diagonal": true}
	if shape is ConvexPolygonShape3D:
		_hold("points", shape.points)
	elif shape is ConcavePolygonShape3D or shape is Mesh:
		_hold("mesh", shape.get_faces())
	elif shape is HeightMapShape3D:
		var size := Vector3(
			shape.map_width - 1,
			shape.get_max_height() - shape.get_min_height(),
			shape.map_depth - 1
		)
		_box = AABB(Vector3(-size.x / 2, shape.get_min_height(), -size.z / 2), size)
	elif shape is SeparationRayShape3D:
		_box = AABB(Vector3.ZERO, Vector3(0, 0, shape.length))
	elif shape is not WorldBoundaryShape3D:
		var size: Vector3 = shape.size if shape is BoxShape3D else Vector3.ONE * 2 * shape.radius
		if "height" in shape:
			size.y = shape.height
		_box = AABB(-size / 2, size)


# It is null for a shape without an end.
func bounds() -> Variant:
	return null if _shape is WorldBoundaryShape3D else _box


func is_empty() -> bool:
	return _data.values().any(Values.is_empty)


func needs_baking() -> bool:
	return not _data.is_empty() or _shape is HeightMapShape3D


func keys_at(transform: Transform3D) -> Dictionary:
	var scale := _scale_of(transform.basis)
	var keys := {"at": transform.origin}
	if _shape is SphereShape3D:
		keys.merge(
			{"shape": "sphere", "radius": _shape.radius * scale.abs()[scale.abs().max_axis_index()]}
		)
	elif _shape is BoxShape3D:
		keys.merge({"size": _shape.size * scale.abs(), "rotation": _angles_of(transform.basis)})
	elif _shape is WorldBoundaryShape3D:
		var plane: Plane = transform * _shape.plane
		keys = {"normal": plane.normal, "at": plane.get_center()}
	elif _shape is HeightMapShape3D and _is_terrain(transform.basis):
		var box := transform * _box
		keys = {
			"heights": [_shape.map_data, _shape.map_width],
			"size": _box.size * scale,
			"at": box.position
		}
		keys.merge(_terrain_keys)
	elif _data or _shape is HeightMapShape3D:
		if not _data:
			_data = {"mesh": _faces_of_heights()}
		keys = _data.merged(placing_keys(transform))
		keys.merge(_mesh_keys)
	else:
		keys = _rod_at(transform, absf(scale.x))
	return keys


static func placing_keys(transform: Transform3D) -> Dictionary:
	var basis := transform.basis
	return {"at": transform.origin, "scale": _scale_of(basis), "rotation": _angles_of(basis)}


# The transform that a scene file's `at` and `rotation` make.
static func place_from(keys: Dictionary) -> Transform3D:
	var angles: Vector3 = Values.typed(keys.get("rotation"), TYPE_VECTOR3) * PI / 180
	var at: Vector3 = Values.typed(keys.get("at"), TYPE_VECTOR3)
	return Transform3D(Basis.from_euler(angles, EULER_ORDER_ZYX), at)


# An obstacle of a scene file as a shape, or null, and its transform.
static func shape_from(keys: Dictionary) -> Array:
	var vector := func(key: String) -> Vector3: return Values.typed(keys.get(key), TYPE_VECTOR3)
	var place := place_from(keys)
	var stretch := Transform3D(Basis.from_scale(vector.call("scale")))
	var shape: Shape3D
	match keys.shape:
		"sphere":
			shape = SphereShape3D.new()
			shape.radius = keys.radius
		"box":
			shape = BoxShape3D.new()
			shape.size = vector.call("size")
		"plane":
			shape = WorldBoundaryShape3D.new()
			shape.plane = Plane(vector.call("normal").normalized())
		"hull":
			shape = ConvexPolygonShape3D.new()
			shape.points = stretch * Values.typed(keys.points, TYPE_PACKED_VECTOR3_ARRAY)
		"mesh":
			shape = ConcavePolygonShape3D.new()
			shape.set_faces(stretch * keys.mesh)
		"capsule", "cylinder":
			return _rod_from(keys, place.origin, vector.call("to") - place.origin)
		"terrain":
			return _terrain_from(
				keys.heights[0], keys.heights[1], place.origin, vector.call("size")
			)
	return [shape, place]


# The ends of lines, in pairs.
static func outline_of(shape: Shape3D) -> PackedVector3Array:
	var mesh := shape.get_debug_mesh()
	return mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX] if mesh.get_surface_count() > 0 else []


static func _rod_from(keys: Dictionary, end: Vector3, axis: Vector3) -> Array:
	var shape: Shape3D = CapsuleShape3D.new() if keys.shape == "capsule" else CylinderShape3D.new()
	shape.radius = keys.radius
	shape.height = axis.length() + (2 * keys.radius if keys.shape == "capsule" else 0)
	var turn := Quaternion(Vector3.UP, axis.normalized()) if axis else Quaternion.IDENTITY
	return [shape, Transform3D(Basis(turn), end + axis / 2)]


static func _terrain_from(
	samples: PackedFloat32Array, columns: int, at: Vector3, size: Vector3
) -> Array:
	var shape := HeightMapShape3D.new()
	shape.map_width = columns
	shape.map_depth = roundi(samples.size() / float(columns))
	shape.map_data = samples
	var scale := size / Vector3(columns - 1, 1, shape.map_depth - 1)
	return [shape, Transform3D(Basis.from_scale(scale), at + size * Vector3(0.5, 0, 0.5))]


# Rounding must not make a turning body's scale uneven, which would prepare its mesh anew.
static func _scale_of(basis: Basis) -> Vector3:
	var scale := basis.get_scale()
	var step := pow(2, floorf(log(absf(scale.x)) / log(2) + 0.3) - 16)
	return (
		(Vector3.ONE * scale.x if scale.is_equal_approx(Vector3.ONE * scale.x) else scale)
		. snappedf(step)
	)


static func _angles_of(basis: Basis) -> Vector3:
	return Basis(basis.get_rotation_quaternion()).get_euler(EULER_ORDER_ZYX) * 180 / PI


func _hold(key: String, points: PackedVector3Array) -> void:
	_data = {key: points}
	var engine := Values.new_engine()
	if points and engine:
		var corners: Array = engine.corners_around(points)
		_box = AABB(corners[0], corners[1] - corners[0])


func _rod_at(transform: Transform3D, width: float) -> Dictionary:
	if _shape is SeparationRayShape3D:
		var tip: Vector3 = transform * Vector3(0, 0, _shape.length)
		return {"at": transform.origin, "to": tip, "radius": _shape.length * width / 100}
	var is_round := _shape is CapsuleShape3D
	var half := Vector3(0, _shape.height / 2 - (_shape.radius if is_round else 0), 0)
	return {
		"shape": "capsule" if is_round else "cylinder",
		"at": transform * -half,
		"to": transform * half,
		"radius": _shape.radius * width,
	}


# A terrain can't turn, nor be flat.
func _is_terrain(basis: Basis) -> bool:
	return _box.has_volume() and basis.orthonormalized().is_equal_approx(Basis.IDENTITY)


func _faces_of_heights() -> PackedVector3Array:
	var faces := PackedVector3Array()
	var heights: PackedFloat32Array = _shape.map_data
	var columns: int = _shape.map_width
	for z: int in _shape.map_depth - 1:
		for x in columns - 1:
			var corners := PackedVector3Array()
			for step: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)]:
				var height := heights[(z + step.y) * columns + x + step.x]
				corners.append(
					Vector3(_box.position.x + x + step.x, height, _box.position.z + z + step.y)
				)
			if is_finite(corners[0].y + corners[1].y + corners[2].y + corners[3].y):
				faces.append_array(
					[corners[0], corners[1], corners[2], corners[1], corners[3], corners[2]]
				)
	return faces
