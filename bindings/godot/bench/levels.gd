extends RefCounted
# The levels that the manual describes. A level's first child is its world, and its camera turns.

const HILLS_SIDE := 1024.0

# The bodies of the last level that are to be moved in each frame.
var movers: Array[Node3D] = []
var camera: Camera3D

var _random := RandomNumberGenerator.new()
var _noise := FastNoiseLite.new()


# One flock among bodies, all of it in view.
func square(boids: int, is_busy: bool) -> Node3D:
	var side := 2 * sqrt(boids)
	var level := _new_level(Vector3(side, 50, side))
	var flock := VoleryFlock3D.new()
	flock.count = boids
	flock.species = VolerySpecies.new()
	flock.species.keys = {} if is_busy else {"vision.radius": 3, "separation.radius": 2}
	level.get_child(0).add_child(flock)
	camera.position = Vector3(0, 2 * side, 0)
	camera.rotation.x = -PI / 2
	var ground := _add_body(
		level, StaticBody3D.new(), _ripples() if is_busy else WorldBoundaryShape3D.new()
	)
	ground.scale = Vector3.ONE * side / 128
	var rock := SphereMesh.new()
	rock.radius = 2
	rock.height = 5
	rock.radial_segments = 12
	rock.rings = 6
	var shapes := [
		BoxShape3D.new(), CylinderShape3D.new(), CapsuleShape3D.new(), rock.create_trimesh_shape()
	]
	for i in roundi(boids * (0.031 if is_busy else 0.0031)):
		var body := _add_body(
			level,
			AnimatableBody3D.new() if i % 31 == 0 else StaticBody3D.new(),
			shapes[i % (4 if is_busy else 3)]
		)
		body.position = Vector3(_random.randf() - 0.5, 0, _random.randf() - 0.5) * side
		body.position.y = _random.randf_range(2, 25)
		body.rotation.y = _random.randf() * TAU
		body.scale = Vector3.ONE * _random.randf_range(1, 3)
		if body is AnimatableBody3D:
			body.sync_to_physics = false
			movers.append(body)
	return level


# 40 flocks of 250, each with a goal for its home, over hills with 1,500 trees. The camera stands in
# the middle.
func hills(species_keys: Dictionary) -> Node3D:
	var level := _new_level(Vector3(HILLS_SIDE, 120, HILLS_SIDE))
	_noise.frequency = 0.004
	_noise.fractal_octaves = 3
	var land := HeightMapShape3D.new()
	land.map_width = 257
	land.map_depth = 257
	var heights := PackedFloat32Array()
	for z in 257:
		for x in 257:
			heights.append(_on_hills(4 * x - 512, 4 * z - 512).y / 4)
	land.map_data = heights
	_add_body(level, StaticBody3D.new(), land).scale = Vector3.ONE * 4
	var trunk := CylinderShape3D.new()
	trunk.radius = 0.3
	trunk.height = 5
	var crown := SphereShape3D.new()
	crown.radius = 2.5
	for i in 1500:
		var tree := _add_body(level, StaticBody3D.new(), trunk)
		tree.position = _anywhere(500) + 2.3 * Vector3.UP
		var holder := CollisionShape3D.new()
		holder.shape = crown
		holder.position.y = 4
		tree.add_child(holder)
	var species := VolerySpecies.new()
	species.keys = species_keys
	for i in 40:
		var flock := VoleryFlock3D.new()
		flock.name = "Flock%d" % i
		flock.species = species
		flock.keys = {"count": 250, "spawn.radius": 15}
		flock.position = _anywhere(450) + 20 * Vector3.UP
		var home := VoleryGoal3D.new()
		home.keys = {"species": [str(flock.name)]}
		flock.add_child(home)
		level.get_child(0).add_child(flock)
	camera.position = _on_hills(0, 0) + 2 * Vector3.UP
	return level


func _new_level(size: Vector3) -> Node3D:
	_random.seed = 1
	movers.clear()
	var level := Node3D.new()
	var world := VoleryWorld3D.new()
	world.size = size
	level.add_child(world)
	camera = Camera3D.new()
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	level.add_child(camera)
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.9, 0.5, 0)
	sun.shadow_enabled = true
	level.add_child(sun)
	return level


func _on_hills(x: float, z: float) -> Vector3:
	return Vector3(x, 22 + 30 * _noise.get_noise_2d(x, z), z)


func _anywhere(reach: float) -> Vector3:
	return _on_hills(_random.randf_range(-reach, reach), _random.randf_range(-reach, reach))


func _ripples() -> Shape3D:
	var ripples := HeightMapShape3D.new()
	ripples.map_width = 129
	ripples.map_depth = 129
	ripples.map_data = range(129 * 129).map(
		func(i: int) -> float: return 2 + 2 * sin(i % 129 / 7.0) * sin(i / 1200.0)
	)
	return ripples


func _add_body(level: Node, body: PhysicsBody3D, shape: Shape3D) -> PhysicsBody3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	level.add_child(body)
	return body
