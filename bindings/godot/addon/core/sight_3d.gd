@tool
extends "sight.gd"
# What is seen of a 3D world. The editor has too many ways to look, so it sees all.

var _lights := {}
var _probes: Array[ReflectionProbe] = []
var _cameras: Array[Camera3D] = []
# The corners of the last frustum in its camera's own axes, which seldom change.
var _projection := Projection.ZERO
var _corners := PackedVector3Array()


func types() -> Array[String]:
	return ["Viewport", "Light3D", "ReflectionProbe"]


func add(node: Node) -> void:
	super(node)
	if node is Light3D:
		_lights[node] = true
	elif node is ReflectionProbe and node not in _probes:
		_probes.append(node)


func remove(node: Node) -> void:
	super(node)
	if node is Light3D:
		_lights.erase(node)
	elif node is ReflectionProbe:
		_probes.erase(node)


func clear() -> void:
	super()
	_lights.clear()
	_probes.clear()


func look() -> bool:
	if Engine.is_editor_hint():
		return false
	_find_cameras()
	var to_scene: Transform3D = _world._to_scene()
	var now := PackedVector3Array()
	for camera in _cameras:
		var projection := camera.get_camera_projection()
		if projection != _projection:
			_projection = projection
			_corners = _corners_of(projection, camera.near, camera.far)
		now += to_scene * camera.get_camera_transform() * _corners
	var state := [sees_all, compares_frames, now]
	if state == _state:
		return false
	_state = state
	frustums = now
	return true


func shadows() -> PackedVector3Array:
	var points := PackedVector3Array()
	var to_scene: Transform3D = _world._to_scene()
	for light: Light3D in _lights:
		if not light.shadow_enabled or not light.is_visible_in_tree():
			continue
		if light is not DirectionalLight3D:
			var reach := light.get_aabb().get_longest_axis_size()
			reach = light.omni_range if light is OmniLight3D else reach
			for corner in 8:
				var side := Vector3(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - Vector3.ONE
				points.append(to_scene * (light.global_position + side * reach))
			points.append(Vector3.ZERO)
			continue
		for camera in _cameras:
			var depth := camera.far
			# Godot gives an orthogonal camera shadows all the way.
			if camera.projection != Camera3D.PROJECTION_ORTHOGONAL:
				var most: float = light.directional_shadow_max_distance
				depth = clampf(most, 2 * camera.near, depth) if most > 0 else depth
			var corners := _corners_of(camera.get_camera_projection(), camera.near, depth)
			points += to_scene * camera.get_camera_transform() * corners
			points.append(to_scene.basis * light.global_basis.z)
	return points


func eyes() -> Array:
	if Engine.is_editor_hint():
		var editor := Engine.get_singleton(&"EditorInterface")
		_cameras = [editor.get_editor_viewport_3d(0).get_camera_3d()]
	else:
		_find_cameras()
	var to_scene: Transform3D = _world._to_scene()
	return _cameras.map(func(camera: Camera3D) -> Vector3: return to_scene * camera.global_position)


func _find_cameras() -> void:
	var space: World3D = _world.get_world_3d()
	_cameras.clear()
	sees_all = false
	compares_frames = false
	for viewport in _viewports:
		var camera := viewport.get_camera_3d()
		if not camera or viewport.find_world_3d() != space or _is_off(viewport):
			continue
		_cameras.append(camera)
		sees_all = sees_all or viewport.use_xr
		compares_frames = (
			compares_frames
			or viewport.use_taa
			or viewport.scaling_3d_mode == Viewport.SCALING_3D_MODE_FSR2
			or viewport.scaling_3d_mode == Viewport.SCALING_3D_MODE_METALFX_TEMPORAL
		)
	for probe in _probes:
		sees_all = sees_all or probe.update_mode == ReflectionProbe.UPDATE_ALWAYS
	sees_all = sees_all or _cameras.is_empty()


# This solves for x and y at each depth, since a projection's inverse is imprecise far away.
static func _corners_of(projection: Projection, near: float, far: float) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for depth: float in [near, far]:
		var middle := projection * Vector4(0, 0, -depth, 1)
		for corner in 4:
			var x := ((corner & 1) * 2 - 1) * middle.w - middle.x
			var y := ((corner & 2) - 1) * middle.w - middle.y
			corners.append(Vector3(x / projection.x.x, y / projection.y.y, -depth))
	return corners
