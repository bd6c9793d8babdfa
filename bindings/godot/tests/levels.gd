extends "suite.gd"
# Godot's own physics says where each collider is.

const TURN := Vector3(0.4, 1.1, -0.7)


func _empty_world(flat = false):
	return made(VoleryFlock2D.new() if flat else VoleryFlock3D.new(), {"count": 0}).get_world()


# Shoots rays from all round at places near a point.
func _agree(world, middle, about, slack = 0.01, distance = 11):
	await frames(3)
	var flat = middle is Vector2
	var space = (world.get_world_2d() if flat else world.get_world_3d()).direct_space_state
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var draw = func():
		return type_convert(
			Vector3(random.randfn(), random.randfn(), random.randfn()), typeof(middle)
		)
	var hits = 0
	var misfits = 0
	for i in 200:
		var from = middle + draw.call().normalized() * (200 if flat else distance)
		if not flat:
			from.y = middle.y + absf(from.y - middle.y) + 1
		var to = from.lerp(middle + draw.call() * (25 if flat else 1.5), 1.3)
		var query = (
			PhysicsRayQueryParameters2D.create(from, to)
			if flat
			else PhysicsRayQueryParameters3D.create(from, to)
		)
		var expected = space.intersect_ray(query)
		var found = world.cast(from, to)
		if found and found.position.is_equal_approx(from):
			continue  # Godot's rays ignore a solid that they start in
		hits += int(not found.is_empty())
		if found and expected:
			misfits += int(
				found.position.distance_to(expected.position) > slack * (20 if flat else 1)
			)
			same(found.node, expected.collider)
		elif found or expected:
			misfits += 1
	check(hits > 20 and misfits <= 2, "%s: %d hits, %d misfits" % [about, hits, misfits])


func _hill():
	var hill = made(HeightMapShape3D.new(), {"map_width": 31, "map_depth": 33})
	hill.map_data = range(31 * 33).map(
		func(i): return -1 + sin(i % 31 / 4.0) * 0.8 + 0.02 * floorf(i / 31.0)
	)
	return hill


func test_every_3d_shape_is_where_godot_has_it():
	var world = _empty_world()
	var sheet = (
		made(PrismMesh.new(), {"size": Vector3(6, 5, 4), "left_to_right": 0.2})
		. create_trimesh_shape()
	)
	sheet.backface_collision = true
	for shape in [
		made(SphereShape3D.new(), {"radius": 2.0}),
		made(BoxShape3D.new(), {"size": Vector3(2, 5, 3)}),
		made(CapsuleShape3D.new(), {"radius": 1.2, "height": 6.0}),
		made(CylinderShape3D.new(), {"radius": 1.5, "height": 5.0}),
		made(WorldBoundaryShape3D.new(), {"plane": Plane(Vector3(0.2, 1, 0).normalized(), -1)}),
		made(
			ConvexPolygonShape3D.new(),
			{
				"points":
				[Vector3(-3, -2, -2), Vector3(4, -1, 0), Vector3(0, 4, 0), Vector3(0, -1, 4)]
			}
		),
		sheet,
	]:
		for scale in (
			[1.0, 1.3, -1.0] if shape == sheet or shape is ConvexPolygonShape3D else [1.0, 1.3]
		):
			var body = body_of(
				shape,
				{"position": Vector3(2, 12, 1), "rotation": TURN, "scale": Vector3.ONE * scale}
			)
			await _agree(world, body.position, "%s at %s" % [shape, scale])
			body.free()


func test_a_room_is_where_godot_has_it_from_within():
	var world = _empty_world()
	var room = made(BoxMesh.new(), {"size": Vector3(6, 7, 8), "flip_faces": true})
	var two_sided = made(BoxMesh.new(), {"size": room.size}).create_trimesh_shape()
	two_sided.backface_collision = true
	for shape in [room.create_trimesh_shape(), two_sided]:
		var body = body_of(shape, {"position": Vector3(2, 12, 1), "rotation": TURN})
		await _agree(world, body.position, shape, 0.01, 1.5)
		body.free()


func test_a_height_map_upright_turned_and_flat():
	var world = _empty_world()
	var flat = made(HeightMapShape3D.new(), {"map_width": 9, "map_depth": 9})
	for each in [[_hill(), 0], [_hill(), 0.6], [flat, 0]]:
		var body = body_of(
			each[0], {"position": Vector3(2, 12, 1), "rotation": Vector3(0, each[1], 0)}
		)
		await _agree(world, body.position, each)
		body.free()


func test_csg_is_followed_when_it_changes():
	var world = _empty_world()
	var arch = made(
		CSGBox3D.new(),
		{
			"size": Vector3(6, 6, 2),
			"use_collision": true,
			"position": Vector3(0, 12, 0),
			"rotation": TURN
		}
	)
	var hole = made(
		CSGCylinder3D.new(),
		{"operation": CSGShape3D.OPERATION_SUBTRACTION, "radius": 0.7, "height": 9.0},
		arch
	)
	await _agree(world, arch.position, "csg")
	hole.radius = 1.8
	await frames(20)
	await _agree(world, arch.position, "csg with a wider hole")


func test_a_grid_map_is_followed_when_it_changes():
	var world = _empty_world()
	var library = MeshLibrary.new()
	for item in 2:
		library.create_item(item)
	library.set_item_shapes(
		0,
		[made(BoxShape3D.new(), {"size": Vector3(2, 1, 2)}), Transform3D(Basis(), Vector3.DOWN / 2)]
	)
	library.set_item_shapes(
		1, [made(PrismMesh.new(), {"size": Vector3(2, 2, 1)}).create_convex_shape(), Transform3D()]
	)
	var grid = made(GridMap.new(), {"mesh_library": library, "position": Vector3(0, 11, 0)})
	for i in 16:
		grid.set_cell_item(Vector3i(i % 4 - 2, 0, (i >> 2) - 2), i % 2, i)
	await _agree(world, grid.position, "grid")
	for i in 8:
		grid.set_cell_item(Vector3i(i % 4 - 2, 0, (i >> 2) - 1), -1 if i % 3 else 0)
	await frames(20)
	await _agree(world, grid.position, "grid with other cells")


func test_every_2d_shape_is_where_godot_has_it():
	var world = _empty_world(true)
	var corners = [Vector2(-50, -30), Vector2(60, -20), Vector2(0, 70)]
	for shape in [
		made(CircleShape2D.new(), {"radius": 40.0}),
		made(RectangleShape2D.new(), {"size": Vector2(40, 90)}),
		made(CapsuleShape2D.new(), {"radius": 20.0, "height": 120.0}),
		made(WorldBoundaryShape2D.new(), {"normal": Vector2(0.6, -0.8), "distance": 10.0}),
		made(SegmentShape2D.new(), {"a": corners[0], "b": corners[1]}),
		made(ConvexPolygonShape2D.new(), {"points": corners}),
		made(ConcavePolygonShape2D.new(), {"segments": corners + [corners[1]]}),
	]:
		for scale in [Vector2.ONE, Vector2(1.3, -1.3)]:
			var body = body_of(
				shape, {"position": Vector2(500, 300), "rotation": 0.7, "scale": scale}
			)
			await _agree(world, body.position, "%s at %s" % [shape, scale])
			body.free()


func test_a_tile_map_with_flipped_tiles_is_followed_when_it_changes():
	var world = _empty_world(true)
	var tiles = made(TileSet.new(), {"tile_size": Vector2i(32, 32)})
	var atlas = TileSetAtlasSource.new()
	atlas.texture = made(PlaceholderTexture2D.new(), {"size": Vector2(32, 16)})
	tiles.add_physics_layer()
	tiles.add_source(atlas)
	var square = [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	for i in 2:
		atlas.create_tile(Vector2i(i, 0))
		var tile = atlas.get_tile_data(Vector2i(i, 0), 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(
			0, 0, square if i == 0 else [square[0], square[1], Vector2(-16, 4)]
		)
	var map = made(TileMapLayer.new(), {"tile_set": tiles, "position": Vector2(500, 300)})
	for i in 16:
		var flips = i % 8 * TileSetAtlasSource.TRANSFORM_FLIP_H
		map.set_cell(
			Vector2i(i % 4 - 2, (i >> 2) - 2), 0, Vector2i(int(i % 5 != 0 and i != 6), 0), flips
		)
	await _agree(world, map.position, "tiles")
	map.erase_cell(Vector2i(-2, -2))
	map.set_cell(Vector2i(2, 0), 0, Vector2i.ZERO)
	await frames(20)
	await _agree(world, map.position, "other tiles")


func test_bodies_come_move_change_and_go():
	var world = _empty_world()
	var top = func():
		return world.cast(Vector3(0, 24, 0), Vector3(0, 1, 0)).get("position", Vector3.ZERO).y
	await frames(2)
	var ball = SphereShape3D.new()
	for kind in [StaticBody3D, CharacterBody3D]:
		ball.radius = 1
		var body = body_of(ball, {"position": Vector3(0, 5, 0)}, kind.new())
		for change in [
			[body, "position", Vector3(0, 8, 0), 9.0],
			[ball, "radius", 2, 10.0],
			[body, "position", Vector3(0, 500, 0), 0.0],
			[body, "position", Vector3(0, 8, 0), 10.0],
			[body, "collision_layer", 2, 0.0],
			[world, "collision_mask", 3, 10.0],
			[body.get_child(0), "disabled", true, 0.0],
			[body.get_child(0), "disabled", false, 10.0],
		]:
			change[0].set(change[1], change[2])
			await frames(20)
			near(top.call(), change[3])
		body.free()
		world.collision_mask = 1
		await frames(2)
		near(top.call(), 0.0)


func test_a_collider_that_is_refused_is_named_and_stops_nothing_else():
	var flock = made(VoleryFlock3D.new(), {"count": 5})
	body_of(made(BoxShape3D.new(), {"size": Vector3.ONE * 3e9}), {"name": "Monolith"})
	await frames(2)
	expect_logged("the collider of Monolith")
	same(flock.get_boid_count(), 5)


func test_birds_sit_on_an_obstacle_and_walkers_flee_a_goal():
	var crate = made(VoleryObstacle3D.new(), {"name": "Crate", "shape": BoxShape3D.new()})
	crate.position = Vector3(0, 2, 0)
	made(VoleryPerch3D.new(), {"on": PackedStringArray(["Crate"])})
	var sitters = loners({"gait": "perch", "body_radius": 0.1})
	var birds = made(VoleryFlock3D.new(), {"count": 3, "species": sitters, "spawn_radius": 3.0})
	made(VoleryGoal3D.new(), {"name": "Player", "weight": 0.0})
	var fear := VoleryFlee.new()
	fear.name = "Player"
	fear.radius = 6.0
	var shy = loners({"gait": "walk", "walk_friction": 8.0})
	shy.flees.append(fear)
	var herd = made(VoleryFlock3D.new(), {"count": 9, "species": shy, "spawn_radius": 3.0})
	await frames(600)
	for at in birds.get_positions():
		near(at.y, 2.6, 0.02)
	for at in herd.get_positions():
		same(at.length() > 5.9, true)


func test_walkers_stand_on_the_level():
	body_of(_hill(), {"position": Vector3(0, 5, 0)})
	var species = loners({"gait": "walk", "body_radius": 0.3, "wander_weight": 5.0})
	var flock = made(VoleryFlock3D.new(), {"count": 30, "species": species, "spawn_radius": 9.0})
	await frames(120)
	var space = flock.get_world_3d().direct_space_state
	for at in flock.get_positions():
		near(
			(
				space
				. intersect_ray(PhysicsRayQueryParameters3D.create(at, at + Vector3.DOWN))
				. position
				. y
			),
			at.y - 0.3,
			0.02
		)
