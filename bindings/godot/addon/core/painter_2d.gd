@tool
extends "instances.gd"
# Dresses a 2D flock.

const MODEL := preload("../shaders/model_2d.gdshader")

# As the flock's `motion`. The other shapes have wings.
const MOTIONS := {"dart": 0, "fish": 2, "cow": 3, "sheep": 3, "dog": 3}
# A sprite bends at the lines between this many columns and rows.
const CELLS := 6


func _init(view: MultiMeshInstance2D) -> void:
	super(view, true)


# `model` is what the engine has baked, or else empty. Returns a warning, or nothing.
func dress(flock: Node2D, model: Dictionary) -> String:
	var frames: RefCounted = flock._model if model else null
	var texture: Texture2D = frames.atlas if frames else flock.texture
	var is_empty := texture and not texture.get_size().x * texture.get_size().y > 0
	var is_default := not texture or is_empty
	var material := _material_for(MODEL, is_default)
	var shapes := _states_by(func(look: Dictionary) -> String: return look.shape).keys()
	var state_shapes := PackedVector2Array()
	for look: Dictionary in _state_looks:
		var motion: int = MOTIONS.get(look.shape, 1) if is_default else flock.motion
		state_shapes.append(Vector2(motion, shapes.find(look.shape)))
	material.set_shader_parameter(&"state_shapes", state_shapes)
	material.set_shader_parameter(&"is_painted", is_default)
	if is_default:
		scale = _look.size
		multimesh.mesh = _default_bodies(shapes)
	else:
		var size := Vector2(frames.cell_size) if frames else texture.get_size()
		scale = size.x * flock.texture_scale / flock._unit
		multimesh.mesh = _sheet(1 / size.aspect(), CELLS if flock.motion else 1)
		var is_upright: bool = (
			flock.facing == flock.Facing.UPRIGHT if flock.facing else frames != null
		)
		material.set_shader_parameter(&"is_upright", is_upright)
	if frames:
		material.set_shader_parameter(&"cell_share", Vector2(frames.cell_size) / texture.get_size())
		material.set_shader_parameter(&"cell_table", frames.table)
	# A sprite has no vertices to pose, but any texture here has the engine write the clips.
	_near.interpolator.poses = frames.table if frames else null
	_view.multimesh = multimesh
	_view.texture = null if is_default else texture
	_view.material = flock.boid_material if flock.boid_material else material
	_has_own_materials = flock.boid_material != null
	_near.interpolator.set_materials(_materials())
	if model and not frames:
		return "A 2D flock doesn't draw look.model. Give it sprite frames instead."
	return "The texture has no pixels, so the default body is drawn." if is_empty else ""


func _materials() -> Array:
	return [null if _view.use_parent_material else _view.material]


func _casts_shadows() -> bool:
	return false


# A canvas item keeps the rectangle that it had when it was last redrawn.
func _set_box(box: AABB) -> void:
	var rect := Rect2(box.position.x, box.position.y, box.size.x, box.size.y)
	RenderingServer.canvas_item_set_custom_rect(_view.get_canvas_item(), true, rect)


static func _mesh_of(
	points: PackedVector2Array, uvs: PackedVector2Array, colors: PackedColorArray
) -> Mesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_COLOR] = colors
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


# They are seen from above, so their triangles go from the lowest up. U is how well a point is lit,
# and V is the index of its shape.
static func _default_bodies(shapes: Array) -> Mesh:
	var points := PackedVector2Array()
	var uvs := PackedVector2Array()
	var paint := PackedColorArray()
	for shape in shapes.size():
		var body: Dictionary = Values.new_engine().body(shapes[shape], true)
		var height_of := func(first: int) -> float:
			return Array(body.corners.slice(first, first + 3)).reduce(
				func(sum: float, corner: int) -> float: return sum + body.points[corner].y, 0.0
			)
		var firsts := range(0, body.corners.size(), 3)
		firsts.sort_custom(
			func(a: int, b: int) -> bool: return height_of.call(a) < height_of.call(b)
		)
		for first: int in firsts:
			for corner: int in body.corners.slice(first, first + 3):
				var rgba: PackedFloat32Array = body.paint.slice(4 * corner, 4 * corner + 4)
				points.append(Vector2(body.points[corner].z, body.points[corner].x))
				uvs.append(Vector2(0.6 + 0.4 * absf(body.normals[corner].y), shape))
				paint.append(Color(rgba[0], rgba[1], rgba[2], rgba[3]))
	return _mesh_of(points, uvs, paint)


# It is 1 long.
static func _sheet(width: float, cells: int) -> Mesh:
	var points := PackedVector2Array()
	var uvs := PackedVector2Array()
	var colors := PackedColorArray()
	for column in cells:
		for row in cells:
			for corner: int in [0, 1, 2, 1, 3, 2]:
				uvs.append(Vector2(column + (corner & 1), row + (corner >> 1)) / cells)
				points.append((uvs[-1] - Vector2(0.5, 0.5)) * Vector2(1, width))
				colors.append(Color.WHITE)
	return _mesh_of(points, uvs, colors)
