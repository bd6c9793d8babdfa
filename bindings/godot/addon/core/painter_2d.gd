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


# Returns a warning, or nothing.
func dress(flock: Node2D, kind: VolerySpecies, unit: float) -> String:
	var texture: Texture2D = flock.texture
	var is_empty := texture and not texture.get_size().x * texture.get_size().y > 0
	var is_default := not texture or is_empty
	var material := material_for(MODEL, kind, is_default)
	material.set_shader_parameter(&"is_painted", is_default)
	if is_default:
		scale = kind.look_size
		multimesh.mesh = _default_body(kind.look_shape)
		material.set_shader_parameter(&"motion", MOTIONS.get(kind.look_shape, 1))
	else:
		scale = texture.get_width() * flock.texture_scale / unit
		multimesh.mesh = _sheet(1 / texture.get_size().aspect())
		material.set_shader_parameter(&"motion", flock.motion)
	_view.multimesh = multimesh
	_view.texture = null if is_default else texture
	_view.material = flock.boid_material if flock.boid_material else material
	_has_own_materials = flock.boid_material != null
	_interpolator.set_materials(_materials())
	return "The texture has no pixels, so the default body is drawn." if is_empty else ""


func _materials() -> Array:
	return [null if _view.use_parent_material else _view.material]


func _casts_shadows() -> bool:
	return false


# A canvas item keeps the rectangle that it had when it was last redrawn.
func _set_box(box: AABB) -> void:
	multimesh.custom_aabb = box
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


# It is seen from above, so its triangles go from the lowest up. U is how well a point is lit.
static func _default_body(shape: String) -> Mesh:
	var body: Variant = Values.new_engine().body(shape, true)
	if not body:
		return null
	var height_of := func(first: int) -> float:
		return Array(body.corners.slice(first, first + 3)).reduce(
			func(sum: float, corner: int) -> float: return sum + body.points[corner].y, 0.0
		)
	var firsts := range(0, body.corners.size(), 3)
	firsts.sort_custom(func(a: int, b: int) -> bool: return height_of.call(a) < height_of.call(b))
	var points := PackedVector2Array()
	var light := PackedVector2Array()
	var paint := PackedColorArray()
	for first: int in firsts:
		for corner: int in body.corners.slice(first, first + 3):
			var rgba: PackedFloat32Array = body.paint.slice(4 * corner, 4 * corner + 4)
			points.append(Vector2(body.points[corner].z, body.points[corner].x))
			light.append(Vector2(0.6 + 0.4 * absf(body.normals[corner].y), 0))
			paint.append(Color(rgba[0], rgba[1], rgba[2], rgba[3]))
	return _mesh_of(points, light, paint)


# It is 1 long.
static func _sheet(width: float) -> Mesh:
	var points := PackedVector2Array()
	var uvs := PackedVector2Array()
	var colors := PackedColorArray()
	for column in CELLS:
		for row in CELLS:
			for corner: int in [0, 1, 2, 1, 3, 2]:
				uvs.append(Vector2(column + (corner & 1), row + (corner >> 1)) / CELLS)
				points.append((uvs[-1] - Vector2(0.5, 0.5)) * Vector2(1, width))
				colors.append(Color.WHITE)
	return _mesh_of(points, uvs, colors)
