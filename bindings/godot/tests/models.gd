extends "suite.gd"
# Models, sprite frames and the looks of states. These need a display, and draw on black.

const HEN := preload("hen.glb")


func _image():
	for i in 2:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


# The pixels around those that pass a test, which by default takes all that aren't black.
func _box_in(image, test = func(color): return color.v > 0.1):
	var box = Rect2()
	for y in image.get_height():
		for x in image.get_width():
			if test.call(image.get_pixel(x, y)):
				box = box.merge(Rect2(x, y, 1, 1)) if box else Rect2(x, y, 1, 1)
	return box


func _is_red(color):
	return color.r > 0.3 and color.r > 3 * maxf(color.g, color.b)


func _is_green(color):
	return color.g > 0.3 and color.g > 3 * maxf(color.r, color.b)


# Takes the keys of each state by its name, the first being the start. No trigger fires in time.
func _with_states(species, keys):
	for title in keys:
		species.states.append(made(VoleryState.new(), {"name": title, "keys": keys[title]}))
		var late = {"name": title, "keys": {"to": title, "after": 999}}
		species.triggers.append(made(VoleryTrigger.new(), late))
	species.start = keys.keys()[0]
	return species


# It is seen from the side, with 40 pixels to a unit. The ground is at pixel row 100.
func _world_3d():
	RenderingServer.set_default_clear_color(Color.BLACK)
	var world = made(VoleryWorld3D.new(), {"dt": 0.02, "origin": Vector3(-25, 0, -25)})
	world.enabled = false
	made(Camera3D.new(), {"position": Vector3(0, 1, 9), "projection": 1, "size": 3.0}, world)
	made(DirectionalLight3D.new(), {}, world)
	return world


func _hen(scene = HEN):
	var species = loners({"look_size": 2.0, "body_radius": 0.3, "gait": "walk"})
	species.speed_max = 0.0
	_with_states(species, {"stand": {}, "peck": {"look.once": "Peck"}})
	var flock = made(
		VoleryFlock3D.new(), {"count": 0, "species": species, "model_scene": scene}, _world_3d()
	)
	flock.add_boid(Vector3(0, 0.3, 0), Vector3(0.001, 0, 0))
	flock.get_world().step(1)
	return flock


func test_a_scene_stands_on_the_ground_and_pecks_once():
	var flock = _hen()
	var standing = await _image()
	near(_box_in(standing).end.y, 100.0, 1)
	near(_box_in(standing).size.x, 80.0, 8)
	var comb = _box_in(standing, func(color): return _is_red(color) and color.g < 0.2)
	check(comb.position.y < 35 and comb.end.x > 100, "the comb is at %s" % comb)
	flock.set_state(flock.get_ids(), "peck")
	flock.get_world().step(15)
	var head = _box_in((await _image()).get_region(Rect2i(108, 0, 52, 120)))
	check(head.position.y > 55, "the head is at %s" % head)
	flock.get_world().step(30)
	near(_box_in(await _image()).position.y, _box_in(standing).position.y, 2)


func _hen_with(material):
	var root = HEN.instantiate()
	root.find_children("*", "MeshInstance3D")[0].material_override = material
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	return _hen(scene)


func test_a_scene_keeps_its_standard_and_its_shader_materials():
	var flat = Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	flat.fill(Color(0.5, 0.5, 1))
	var glowing = {"albedo_color": Color.BLACK, "emission_enabled": true, "emission": Color.GREEN}
	var mapped = {
		"albedo_color": Color.GREEN, "normal_texture": ImageTexture.create_from_image(flat)
	}
	for feature in ["normal_enabled", "ao_enabled", "rim_enabled", "backlight_enabled", "grow"]:
		mapped[feature] = true
	var code = "shader_type spatial; render_mode unshaded; uniform vec3 paint;\n%s"
	code += "void fragment() { ALBEDO = paint; }"
	var materials = [made(StandardMaterial3D.new(), glowing), made(ORMMaterial3D.new(), mapped)]
	for vertex in ["", "void vertex() { VERTEX.x *= 0.5; }\n"]:
		materials.append(
			made(ShaderMaterial.new(), {"shader": made(Shader.new(), {"code": code % vertex})})
		)
		materials[-1].set_shader_parameter("paint", Vector3(0, 1, 0))
	for material in materials:
		var flock = _hen_with(material)
		near(_box_in(await _image(), _is_green).end.y, 100.0, 2)
		flock.get_world().free()


func test_an_empty_list_of_clips_holds_the_last_frame():
	for none in [[], [""]]:
		var flock = _hen()
		flock.species.states[1].look_once = "Glide"
		flock.species.states[1].look_clip = none
		flock.set_state(flock.get_ids(), "peck")
		flock.get_world().step(200)
		await _image()
		var clips = flock._painter._near.interpolator.clips.to_float32_array()
		near(fmod(clips[roundi(clips[2])], 1), 1.0)
		flock.get_world().free()


# A box that is 1 long rises by 0.5 and sinks again in a second, however that is keyed.
func test_animations_play_as_they_do_in_godot():
	var ways = [
		[
			Animation.TYPE_POSITION_3D,
			"Box",
			Vector3.ZERO,
			Vector3(0, 0.5, 0),
			Animation.LOOP_LINEAR,
			1
		],
		[Animation.TYPE_VALUE, "Box:position:y", 0.0, 0.5, Animation.LOOP_LINEAR, 1],
		[
			Animation.TYPE_POSITION_3D,
			"Box",
			Vector3.ZERO,
			Vector3(0, 0.5, 0),
			Animation.LOOP_PINGPONG,
			0.5
		],
	]
	for way in ways:
		var root = Node3D.new()
		var animation = made(Animation.new(), {"loop_mode": way[4], "length": way[5]})
		animation.track_set_path(animation.add_track(way[0]), way[1])
		animation.track_insert_key(0, 0, way[2])
		animation.track_insert_key(0, 0.5, way[3])
		var player = made(AnimationPlayer.new(), {}, root)
		for path in [["", "RESET", Animation.new()], ["moves", "bob", animation]]:
			player.add_animation_library(path[0], AnimationLibrary.new())
			player.get_animation_library(path[0]).add_animation(path[1], path[2])
		made(MeshInstance3D.new(), {"name": "Box", "mesh": BoxMesh.new()}, root)
		made(MeshInstance3D.new(), {"mesh": SphereMesh.new(), "visible": false}, root)
		for child in root.get_children():
			child.owner = root
		var scene = PackedScene.new()
		scene.pack(root)
		root.free()
		var species = loners({"look_size": 1.0})
		var flock = made(
			VoleryFlock3D.new(), {"count": 1, "species": species, "model_scene": scene}, _world_3d()
		)
		flock.get_world().step(1)
		var poses = (
			flock
			. get_world()
			. _simulation
			. engine()
			. model(flock._painter.species)
			. poses
			. to_float32_array()
		)
		same(poses[5], 30.0)
		for frame in [6, 15, 24]:
			var height = poses[4 * (poses[4] + frame * poses[6]) + 1] - poses[4 * poses[0] + 1]
			near(height, pingpong(frame / 30.0, 0.5))
		species.look_clip = ["moves/bob"]
		flock.get_world().step(1)
		flock.get_world().free()


func test_far_boids_take_the_simpler_mesh():
	var flock = _hen()
	flock.add_boid(Vector3(0, 0.3, -20), Vector3.ZERO)
	var counts = func():
		return [flock._painter._near, flock._painter._far].map(
			func(batch): return batch.multimesh.visible_instance_count
		)
	var close = _box_in(await _image())
	same(counts.call(), [2, 0])
	flock.far_mesh_distance = 10
	await _image()
	same(counts.call(), [1, 1])
	flock.far_mesh_distance = 1
	near(_box_in(await _image()).size, close.size, 5)
	same(counts.call(), [0, 2])
	var far_mesh = flock._painter._far.multimesh.mesh
	check(far_mesh.get_faces().size() < 0.7 * flock._painter.multimesh.mesh.get_faces().size())


func test_a_missing_clip_is_a_warning_with_the_names():
	var flock = _hen()
	flock.species.look_clip = ["Dance"]
	flock.get_world().step(1)
	expect_logged("Fly, Glide, Idle, Peck, Run, Walk")


func test_an_imported_scene_file_brings_its_model():
	var world = _world_3d()
	world.import_scene("res://tests/hens.toml")
	world.get_node("yard").free()
	world.find_children("*", "Camera3D", false, false)[0].position = Vector3(4, 1, 9)
	world.step(1)
	check(_box_in(await _image(), _is_red).has_area())


func test_a_state_has_its_own_shape_size_and_color():
	var species = loners({"look_color": [Color.RED], "look_size": 1.0, "look_shape": "dart"})
	species.look_color_by = "species"
	var keys = {"look.color": "#00ff00", "look.size": 2.0, "look.shape": "cow"}
	_with_states(species, {"small": {}, "large": keys})
	var solid = made(VoleryFlock3D.new(), {"count": 0, "species": species}, _world_3d())
	solid.add_boid(Vector3(0, 1, 0), Vector3(1, 0, 0))
	var flat = made(VoleryFlock2D.new(), {"count": 0, "species": species})
	made(flat.get_world(), {"enabled": false, "unit": 40}, null)
	for flock in [solid, flat]:
		if flock == flat:
			solid.get_world().free()
			flat.add_boid(Vector2(80, 60), Vector2(40, 0))
		var image = await _image()
		near(_box_in(image, _is_red).size.x, 40.0, 8)
		check(not _box_in(image, _is_green))
		var slenderness = _box_in(image).size.aspect()
		flock.set_state(flock.get_ids(), "large")
		image = await _image()
		check(_box_in(image, _is_green).has_area() and not _box_in(image, _is_red))
		near(_box_in(image).size.x, 85.0, 15)
		check(absf(_box_in(image).size.aspect() / slenderness - 1) > 0.15)


# It is white and 40 by 20, with a mark in its upper right corner.
func _frame(mark):
	var image = Image.create_empty(40, 20, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	image.fill_rect(Rect2i(30, 0, 10, 10), mark)
	return ImageTexture.create_from_image(image)


func test_sprites_stay_upright_face_their_way_and_play_their_states_frames():
	RenderingServer.set_default_clear_color(Color.BLACK)
	var sprites = SpriteFrames.new()
	sprites.add_frame("default", _frame(Color.RED))
	sprites.add_animation("fall")
	sprites.set_animation_loop("fall", false)
	sprites.add_frame("fall", _frame(Color.RED), 2)
	sprites.add_frame("fall", _frame(Color.GREEN))
	var species = _with_states(loners({"walls_weight": 0.0}), {"go": {}, "fall": {}})
	var flock = made(
		VoleryFlock2D.new(), {"count": 0, "species": species, "sprite_frames": sprites}
	)
	made(flock.get_world(), {"enabled": false, "dt": 0.02}, null)
	for way in [Vector2(1, 0), Vector2(-1, 0), Vector2(1, 3), Vector2(-1, -3)]:
		flock.remove_boids(flock.get_ids())
		flock.add_boid(Vector2(80, 60), way)
		var image = await _image()
		near(_box_in(image).size, Vector2(40, 20), 2)
		near(_box_in(image, _is_red).get_center(), Vector2(80 + 15 * way.x, 55), 1.5)
	# At 5 frames a second, the first frame of the fall lasts 20 steps.
	flock.set_state(flock.get_ids(), "fall")
	for steps_and_test in [[18, _is_red], [4, _is_green], [100, _is_green]]:
		flock.get_world().step(steps_and_test[0])
		check(_box_in(await _image(), steps_and_test[1]).has_area(), str(steps_and_test[0]))
	# After a clip that plays once, a state goes on with the animation of its own name.
	sprites.add_animation("GO")
	sprites.add_frame("GO", _frame(Color.BLUE))
	species.states[0].look_once = "fall"
	flock.sprite_frames = sprites.duplicate()
	flock.set_state(flock.get_ids(), "go")
	flock.get_world().step(40)
	check(_box_in(await _image(), func(color): return color == Color.BLUE).has_area())
	flock.facing = VoleryFlock2D.Facing.TURN
	check(_box_in(await _image()).size.aspect() < 1)
