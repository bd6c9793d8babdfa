extends "suite.gd"
# What is uploaded, and when. Godot's own frustum test says which boids are seen.

const AHEAD := Vector3(0, 20, -80)
const BEHIND := Vector3(0, 20, 80)


func _camera(parent = self):
	var still = PHYSICS_INTERPOLATION_MODE_OFF
	return made(
		Camera3D.new(), {"position": Vector3(0, 20, 0), "physics_interpolation_mode": still}, parent
	)


func _flock(properties = {}):
	var world = made(VoleryWorld3D.new(), {"size": Vector3(400, 200, 400), "dt": 0.1})
	return made(VoleryFlock3D.new(), properties.merged({"count": 0, "species": loners()}), world)


func _drawn(flock):
	var multimesh = flock._view.multimesh
	var floats = multimesh.buffer
	var is_flat = flock is Node2D
	var points = []
	for i in multimesh.visible_instance_count:
		var at = i * (12 if is_flat else 16)
		var point = Vector3(floats[at + 3], floats[at + 7], floats[at + 11])
		points.append(
			flock._view.global_transform * (Vector2(point.x, point.y) if is_flat else point)
		)
	return points


func test_a_turning_camera_misses_no_boid_in_any_frame():
	var camera = _camera()
	var flock = _flock({"count": 600})
	flock.get_world().rotation.y = 1
	flock.get_world().enabled = false
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		camera.size = 100
		for frame in 60:
			camera.rotation += Vector3(0.01, 0.002 * frame, 0.02)
			await frames(1)
			var drawn = _drawn(flock)
			check(drawn.size() < 450)
			for at in Array(flock.get_positions()).filter(camera.is_position_in_frustum):
				check(drawn.any(func(other): return other.distance_to(at) < 0.01), "missed %s" % at)


func test_a_cut_after_the_worlds_turn_or_in_a_pause_is_met_before_drawing():
	var camera = _camera()
	var flock = _flock()
	flock.add_boid(BEHIND)
	await frames(2)
	same(_drawn(flock), [])
	get_tree().paused = true
	camera.rotation.y = PI
	RenderingServer.frame_pre_draw.emit()
	get_tree().paused = false
	same(_drawn(flock), [BEHIND])


func test_another_viewport_sees_too():
	_camera()
	var flock = _flock()
	flock.add_boid(BEHIND)
	var mirror = made(SubViewport.new())
	_camera(mirror).rotation.y = PI
	await frames(2)
	same(_drawn(flock), [BEHIND])
	mirror.own_world_3d = true
	await frames(7)
	same(_drawn(flock), [])


func test_a_boid_is_drawn_for_its_shadow():
	_camera()
	var flock = _flock()
	var overhead = Vector3(0, 150, -30)
	flock.add_boid(overhead)
	var sun = made(DirectionalLight3D.new(), {"rotation": Vector3(-PI / 2, 0, 0)})
	await frames(7)
	same(_drawn(flock), [])
	sun.shadow_enabled = true
	flock.add_boid(BEHIND)
	await frames(7)
	same(_drawn(flock), [overhead])
	sun.hide()
	flock.remove_boids([0])
	made(SpotLight3D.new(), {"position": BEHIND * 1.1, "spot_range": 20.0, "shadow_enabled": true})
	await frames(7)
	same(_drawn(flock), [BEHIND])


func test_a_script_with_the_view_finds_all_boids_in_order():
	_camera().fov = 20
	var flock = _flock({"count": 50})
	await frames(8)
	check(_drawn(flock).size() < 50)
	flock.get_view()
	same(_drawn(flock), Array(flock.get_ids()).map(func(id): return flock.get_boid(id).position))
	flock.culling = VoleryFlock3D.Culling.ALWAYS
	await frames(1)
	check(_drawn(flock).size() < 50)


func test_sprites_keep_their_order_when_others_are_left_out():
	made(Camera2D.new(), {"position": Vector2(5000, 5000), "process_callback": 0})
	await frames(2)
	var world = made(VoleryWorld2D.new(), {"size": Vector2(1000, 1000), "enabled": false})
	var flock = made(VoleryFlock2D.new(), {"count": 3000}, world)
	flock.add_boid(Vector2(5000, 5000))
	flock.add_boid(Vector2(4990, 4990))
	world.step(3)
	var all = Array(flock.get_positions())
	var rows = _drawn(flock).map(func(at): return all.find_custom(at.is_equal_approx))
	var sorted = rows.duplicate()
	sorted.sort()
	same(rows, sorted)
	check(rows.size() < 500 and rows.slice(-2) == [3000, 3001] and rows[0] >= 0)


func test_the_box_holds_both_ends_of_the_step_and_little_more():
	var flock = _flock({"mesh": BoxMesh.new(), "motion": VoleryFlock3D.Motion.WINGS})
	flock.add_boid(AHEAD, Vector3(5, 0, 0))
	flock.get_world().dt = 0.5
	await frames(33)
	var box = flock._view.multimesh.custom_aabb
	var way = AABB(AHEAD, Vector3(2.5, 0, 0))
	check(box.encloses(way.grow(sqrt(0.75))) and way.grow(3).encloses(box), box)


func test_the_instances_stay_when_the_flocks_node_moves():
	var flock = _flock()
	flock.add_boid(AHEAD)
	await frames(2)
	flock.position = Vector3(5, 6, 7)
	flock.get_world().position.x = 10
	await frames(1)
	near(_drawn(flock)[0], AHEAD + Vector3(10, 0, 0))


# An upload would undo the mark that this leaves in the buffer.
func _uploads_in(count, flock):
	var uploads = 0
	var multimesh = flock._view.multimesh
	for frame in count:
		var marked = multimesh.buffer
		marked[0] = 99
		multimesh.buffer = marked
		await frames(1)
		uploads += int(multimesh.buffer[0] != 99)
	return uploads


func _material(code):
	var shader = made(Shader.new(), {"code": "shader_type spatial;\n" + code})
	return made(ShaderMaterial.new(), {"shader": shader})


func test_uploads_are_once_a_step_unless_a_material_cannot_interpolate():
	var flock = _flock({"count": 5})
	await frames(2)
	same(await _uploads_in(12, flock), 2)
	flock.boid_material = _material('#include "res://addons/volery/shaders/boid.gdshaderinc"')
	same(await _uploads_in(12, flock), 12)
	flock.boid_material = _material(
		'#include "res://addons/volery/shaders/interpolation.gdshaderinc"'
	)
	await frames(1)
	same(await _uploads_in(12, flock), 2)
	var twin = _flock({"count": 5, "boid_material": flock.boid_material})
	await frames(2)
	same(await _uploads_in(12, flock), 12)
	twin.get_world().free()
	await frames(2)
	same(await _uploads_in(12, flock), 2)
	flock.get_view().material_overlay = StandardMaterial3D.new()
	same(await _uploads_in(12, flock), 12)


func test_temporal_antialiasing_gets_an_upload_in_each_frame():
	_camera(made(SubViewport.new(), {"use_taa": true}))
	expect_logged("only available when using the Forward+")
	var flock = _flock()
	flock.add_boid(AHEAD)
	await frames(2)
	same(await _uploads_in(12, flock), 12)


func test_nothing_is_uploaded_in_sleep_or_in_a_pause():
	var camera = _camera()
	var flock = _flock({"mesh": BoxMesh.new(), "species": loners({"lod_far": 50.0})})
	flock.add_boid(AHEAD, Vector3(1, 0, 0))
	await frames(20)
	same([await _uploads_in(12, flock), _drawn(flock)], [0, [AHEAD]])
	camera.position.z = -50
	await frames(7)
	same(await _uploads_in(12, flock), 12)
	get_tree().paused = true
	same(await _uploads_in(12, flock), 0)
	get_tree().paused = false
