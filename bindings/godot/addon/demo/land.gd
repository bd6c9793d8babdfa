@tool
extends StaticBody3D
# Makes a valley with a lake and woods. It is a level like any other, and knows nothing of Volery.

const SAMPLES := 101
const METERS_PER_CELL := 2.0
const LAKE := Vector2(-17, -9)
const LAKE_RADIUS := 13.0
const TREES := 260

var _noise := FastNoiseLite.new()


func _ready() -> void:
	_noise.frequency = 0.02
	_noise.fractal_octaves = 2
	_add_ground()
	_add_trees()


func _height_at(place: Vector2) -> float:
	var hills := smoothstep(30, 85, place.length()) * (13 + 14 * _noise.get_noise_2dv(place))
	var from_lake := place.distance_to(LAKE) + 5 * _noise.get_noise_2dv(3 * place)
	return hills - 3 * smoothstep(LAKE_RADIUS + 2, LAKE_RADIUS / 2, from_lake)


func _color_at(point: Vector3) -> Color:
	var patch := 0.5 + _noise.get_noise_2d(4 * point.x, 4 * point.z)
	var grass := Color("57823c").lerp(Color("7f9c4a"), patch)
	var bed := Color("d9c994").lerp(Color("1f5f6e"), smoothstep(-0.5, -2.6, point.y))
	return grass.lerp(bed, smoothstep(-0.02, -0.35, point.y))


func _add_ground() -> void:
	var heights := PackedFloat32Array()
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for row in SAMPLES:
		for column in SAMPLES:
			var place := (Vector2(column, row) - Vector2.ONE * (SAMPLES - 1) / 2) * METERS_PER_CELL
			var point := Vector3(place.x, _height_at(place), place.y)
			heights.append(point.y / METERS_PER_CELL)
			surface.set_color(_color_at(point))
			surface.add_vertex(point)
			for back: int in [SAMPLES + 1, SAMPLES, 1, SAMPLES, 0, 1] if row and column else []:
				surface.add_index(row * SAMPLES + column - back)
	surface.generate_normals()
	var shape := HeightMapShape3D.new()
	shape.map_width = SAMPLES
	shape.map_depth = SAMPLES
	shape.map_data = heights
	_add_shape(shape, Transform3D.IDENTITY.scaled(Vector3.ONE * METERS_PER_CELL))
	_add_mesh(surface.commit(), Transform3D.IDENTITY, _paint(Color.WHITE))


func _add_trees() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 4
	var cone := CylinderMesh.new()
	cone.top_radius = 0
	cone.bottom_radius = 1.7
	cone.height = 3.2
	cone.radial_segments = 7
	cone.rings = 0
	var shape := CapsuleShape3D.new()
	shape.radius = 1.2
	shape.height = 6
	var paints := [Color("2f5f3c"), Color("3c7042"), Color("4f7f45")].map(_paint)
	for i in TREES:
		var place := Vector2.from_angle(random.randf() * TAU) * random.randf_range(37, 90)
		if _noise.get_noise_2dv(2 * place + Vector2(40, 0)) < -0.15:
			continue
		var basis := Basis(Vector3.UP, random.randf()) * random.randf_range(0.8, 1.4)
		var tree := Transform3D(basis, Vector3(place.x, _height_at(place), place.y))
		_add_shape(shape, tree.translated_local(2.5 * Vector3.UP))
		for tier in 3:
			var raised := tree.translated_local((1.6 + 1.5 * tier) * Vector3.UP)
			_add_mesh(cone, raised.scaled_local(Vector3.ONE * (1 - 0.22 * tier)), paints[i % 3])


func _add_shape(shape: Shape3D, place: Transform3D) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.transform = place
	add_child(holder)


func _add_mesh(mesh: Mesh, place: Transform3D, paint: Material) -> void:
	var view := MeshInstance3D.new()
	view.mesh = mesh
	view.transform = place
	view.material_override = paint
	add_child(view)


static func _paint(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	return material
