extends "suite.gd"
# These need a display. Each draws one red boid on black, from above.


func _picture():
	for i in 2:
		await RenderingServer.frame_post_draw
	var image = get_viewport().get_texture().get_image()
	var box = Rect2()
	for y in image.get_height():
		for x in image.get_width():
			var color = image.get_pixel(x, y)
			if color.r > 0.2 and color.r > 2 * color.g:
				box = box.expand(Vector2(x, y)) if box.position else Rect2(x, y, 0, 0)
	return box


# Over a beat or stride its outline changes, unless it has no motion.
func _check_drawn(flock, middle, moves):
	var sizes = {}
	for i in 6:
		flock.remove_boids(flock.get_ids())
		flock.add_boid(middle - flock.get_meta("way") * 0.05, flock.get_meta("way"))
		flock.get_world().step(3)
		var box = await _picture()
		near(box.get_center(), Vector2(get_viewport().size) / 2, 12)
		sizes[box] = true
	same(sizes.size() > 1, moves)


func _red():
	RenderingServer.set_default_clear_color(Color.BLACK)
	return loners(
		{
			"look_color": PackedColorArray([Color.RED]),
			"look_color_by": "species",
			"look_size": 4.0,
			"walls_weight": 0.0
		}
	)


func test_3d_bodies_and_meshes_are_drawn_and_bent():
	made(Camera3D.new(), {"position": Vector3(0, 20, 0), "rotation": Vector3(-PI / 2, 0, 0)})
	made(DirectionalLight3D.new(), {"rotation": Vector3(-PI / 2, 0, 0)})
	var flock = made(VoleryFlock3D.new(), {"count": 0, "species": _red()})
	flock.set_meta("way", Vector3(0, 0, 3))
	flock.get_world().enabled = false
	await _check_drawn(flock, Vector3(0, 12, 0), true)
	flock.mesh = made(BoxMesh.new(), {"size": Vector3(4, 1, 4), "subdivide_width": 5})
	flock.mesh.material = made(StandardMaterial3D.new(), {"albedo_color": Color.RED})
	for motion in 4:
		flock.motion = motion
		await _check_drawn(flock, Vector3(0, 12, 0), motion != 0)


# A white square of side 20 that faces up, with red vertices.
func _square_with_vertex_colors():
	var arrays = made(PlaneMesh.new(), {"size": Vector2(20, 20)}).get_mesh_arrays()
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray([Color.RED, Color.RED, Color.RED, Color.RED])
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _untinted_flock():
	RenderingServer.set_default_clear_color(Color.BLACK)
	var world = _slow_world(false)
	return made(VoleryFlock3D.new(), {"count": 0, "species": loners({"walls_weight": 0.0})}, world)


func _drawn_width(flock):
	flock.remove_boids(flock.get_ids())
	flock.add_boid(Vector3(0, 12, 0), Vector3(0, 0, 3))
	flock.get_world().step(1)
	return (await _picture()).size.x


func test_a_model_keeps_its_vertex_colors():
	var flock = _untinted_flock()
	same(flock._view.gi_mode, GeometryInstance3D.GI_MODE_DYNAMIC)
	var mesh = _square_with_vertex_colors()
	var material = made(StandardMaterial3D.new(), {"vertex_color_use_as_albedo": true})
	mesh.surface_set_material(0, material)
	var plain = made(PlaneMesh.new(), {"size": Vector2(10, 10)})
	plain.material = made(StandardMaterial3D.new(), {"albedo_color": Color.RED})
	for motion in [VoleryFlock3D.Motion.NONE, VoleryFlock3D.Motion.LEGS]:
		flock.motion = motion
		flock.mesh = mesh
		near(await _drawn_width(flock), 39.0, 2)
		flock.mesh = plain
		near(await _drawn_width(flock), 19.0, 2)


# The texture is red, and half of it has an alpha of 0.
func test_a_bent_model_keeps_its_alpha():
	var flock = _untinted_flock()
	flock.motion = VoleryFlock3D.Motion.LEGS
	var image = Image.create_empty(64, 64, false, Image.FORMAT_RGBA8)
	image.fill(Color.RED)
	image.fill_rect(Rect2i(0, 0, 32, 64), Color(Color.RED, 0))
	var texture = ImageTexture.create_from_image(image)
	for transparency in BaseMaterial3D.TRANSPARENCY_MAX:
		var mesh = made(PlaneMesh.new(), {"size": Vector2(20, 20)})
		var properties = {"albedo_texture": texture, "transparency": transparency}
		mesh.material = made(StandardMaterial3D.new(), properties)
		flock.mesh = mesh
		near(await _drawn_width(flock), 19.0 if transparency else 39.0, 2)


func test_2d_bodies_and_sprites_are_drawn_and_bent():
	var flock = made(VoleryFlock2D.new(), {"count": 0, "species": _red()})
	flock.set_meta("way", Vector2(30, 0))
	flock.get_world().enabled = false
	var middle = Vector2(get_viewport().size) / 2
	await _check_drawn(flock, middle, true)
	var image = Image.create_empty(80, 60, false, Image.FORMAT_RGB8)
	image.fill(Color.WHITE)
	flock.texture = ImageTexture.create_from_image(image)
	flock.species.look_color = [Color.RED]
	for motion in 4:
		flock.motion = motion
		await _check_drawn(flock, middle, motion != 0)


# The test then gives the world its frames.
func _slow_world(flat):
	var world = made(VoleryWorld2D.new() if flat else VoleryWorld3D.new(), {"dt": 0.5})
	world.set_process_internal(false)
	if flat:
		world.unit = 2
		world.size = Vector2(80, 60)
	else:
		var from_above = {"position": Vector3(0, 40, 0), "rotation": Vector3(-PI / 2, 0, 0)}
		made(Camera3D.new(), from_above.merged({"projection": 1, "size": 60.0}), world)
		made(DirectionalLight3D.new(), from_above, world)
	return world


func _own_material(flat, interpolates):
	var code = "shader_type canvas_item;" if flat else "shader_type spatial; render_mode unshaded;"
	code += '\n#include "res://addons/volery/shaders/boid.gdshaderinc"\n'
	if interpolates:
		code += '#include "res://addons/volery/shaders/interpolation.gdshaderinc"\n'
		var point = "vec3(VERTEX, 0.0), INSTANCE_ID).xy" if flat else "VERTEX, INSTANCE_ID)"
		code += "void vertex() { VERTEX = interpolated_point(%s; }\n" % point
	code += (
		"void fragment() { %s; }"
		% ("COLOR = vec4(1, 0, 0, 1)" if flat else "ALBEDO = vec3(1, 0, 0)")
	)
	return made(ShaderMaterial.new(), {"shader": made(Shader.new(), {"code": code})})


# In both views a unit is 2 pixels, so a boid with a speed of 8 moves 2 pixels in 1/8 s.
func test_a_boid_moves_evenly_between_steps_in_any_material():
	for flat in [false, true]:
		for material in [null, _own_material(flat, false), _own_material(flat, true)]:
			var world = _slow_world(flat)
			var properties = {"count": 0, "species": _red(), "boid_material": material}
			var flock = made(
				VoleryFlock2D.new() if flat else VoleryFlock3D.new(), properties, world
			)
			flock.species.look_shape = "dart"
			if flat:
				flock.add_boid(Vector2(40, 60), Vector2(16, 0))
			else:
				flock.add_boid(Vector3(-20, 12, 0), Vector3(8, 0, 0))
			for frame in 4:
				world._take_frame(0.125)
			var start = (await _picture()).get_center()
			near(start, Vector2(40, 60), 3)
			for frame in range(1, 7):
				world._take_frame(0.125)
				near((await _picture()).get_center(), start + Vector2(2 * frame, 0), 0.6)
			world.free()


func _pixels():
	for i in 2:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().get_data()


func _share_that_differs(a, b):
	var count = 0
	for i in a.size():
		count += int(absi(a[i] - b[i]) > 40)
	return count / float(a.size())


# There are more boids than one row of the motion's texture holds.
func test_the_shaders_draw_what_the_engine_interpolates():
	for flat in [false, true]:
		var world = _slow_world(flat)
		var flock = made(
			VoleryFlock2D.new() if flat else VoleryFlock3D.new(), {"count": 1100}, world
		)
		flock.species = made(VolerySpecies.new(), {"look_size": 2.0, "look_color_by": "heading"})
		for frame in 8:
			world._take_frame(0.125)
		var earlier = await _pixels()
		world._take_frame(0.25)
		check(flock._painter._holds_motion)
		var by_shader = await _pixels()
		world._drawing.are_steps_long = false
		world._drawing.is_edited = true
		var by_engine = await _pixels()
		check(not flock._painter._holds_motion)
		check(_share_that_differs(by_shader, earlier) > 0.05)
		near(_share_that_differs(by_shader, by_engine), 0.0, 0.002)
		world.free()


func test_a_flock_that_flies_onto_a_2d_screen_is_drawn():
	var world = _slow_world(true)
	world.position.x = -200
	world.size = Vector2(200, 60)
	var flock = made(VoleryFlock2D.new(), {"count": 0, "species": _red()}, world)
	flock.culling = VoleryFlock2D.Culling.NEVER
	flock.add_boid(Vector2(-80, 60), Vector2(16, 0))
	world.step(1)
	same(await _picture(), Rect2())
	world.step(19)
	near((await _picture()).get_center(), Vector2(80, 60), 3)


# The camera looks at the ground from below most boids, and so sees little but their shadows.
func test_culling_loses_no_shadow():
	var world = made(VoleryWorld3D.new(), {"size": Vector3(300, 60, 300), "enabled": false})
	var flock = made(VoleryFlock3D.new(), {"species": loners({"look_size": 4.0})}, world)
	made(MeshInstance3D.new(), {"mesh": made(PlaneMesh.new(), {"size": Vector2(300, 300)})})
	var sun = made(DirectionalLight3D.new(), {"rotation": Vector3(-0.7, 0.5, 0)})
	made(
		Camera3D.new(),
		{"position": Vector3(0, 20, 0), "rotation": Vector3(-1.5, 0, 0), "far": 30.0}
	)
	await frames(2)
	var unshaded = await _pixels()
	sun.shadow_enabled = true
	world.step(1)
	var culled = await _pixels()
	check(flock._view.multimesh.visible_instance_count < 500)
	flock.culling = VoleryFlock3D.Culling.NEVER
	check(_share_that_differs(culled, unshaded) > 0.005)
	same(_share_that_differs(culled, await _pixels()), 0.0)
