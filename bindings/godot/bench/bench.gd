extends SceneTree
# Times whole frames in processor time, which Linux reports. Its arguments may name cases.

const Grid := preload("grid.gd")
const Hitches := preload("hitches.gd")
const Levels := preload("levels.gd")

const FRAME := 1.0 / 60
# The kernel counts a process's time in hundredths of a second, so a case takes at least this many.
const LEAST_MILLISECONDS := 1000
const FRAMES_FOR_PERCENTILE := 400
const FRAMES_FOR_HITCHES := 300
# For each: its title, its boids, and its steps a second.
const CASES := {
	"busy-60": ["Busy", 10_000, 60],
	"busy": ["Busy", 10_000, 15],
	"foreground": ["Busy, with `in_background` off", 10_000, 15],
	"hills": ["Hills", 10_000, 15],
	"asleep": ["Hills, asleep beyond 200 m", 10_000, 15],
	"plain": ["Plain", 10_000, 15],
	"large": ["Busy", 100_000, 15],
}

var _levels := Levels.new()
var _frame := 0
# Godot's other threads, such as the one that polls the display, spin when frames come unpaced.
var _threads_left_out := PackedStringArray()


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	await process_frame
	_threads_left_out = DirAccess.get_directories_at("/proc/self/task")
	_threads_left_out.erase(str(OS.get_process_id()))
	print(
		"| Level | Boids | Steps a second | All threads, ms | In plain steps",
		" | Main thread at the 95th percentile, ms | In plain steps | With no world, ms |"
	)
	print("|---|---|---|---|---|---|---|---|")
	var wanted := Array(OS.get_cmdline_user_args())
	for name: String in wanted if wanted else CASES.keys() + ["hitches", "loading"]:
		if name == "hitches":
			await _time_hitches()
		elif name == "loading":
			await _time_loading()
		else:
			await _time_case(name)
	quit()


func _time_hitches() -> void:
	print("\n| Going on | Main thread's mean, ms | Its worst frame, ms |\n|---|---|---|")
	var level := _levels.hills({})
	level.get_child(0).dt = 1.0 / 15
	var hitches := Hitches.new(level)
	root.add_child(level)
	for method: StringName in Hitches.TITLES:
		# What the case before has changed is taken in first.
		for frame in FRAMES_FOR_HITCHES:
			await _take_frame()
		var sum := 0.0
		var worst := 0.0
		for frame in FRAMES_FOR_HITCHES:
			hitches.load_ahead(frame)
			# The other threads get the time that they have in a game.
			OS.delay_msec(roundi(1000 * FRAME))
			var start := _thread_milliseconds()
			hitches.call(method, frame)
			await _take_frame()
			var spent := _thread_milliseconds() - start
			sum += spent
			worst = maxf(worst, spent)
		print("| %s | %.2f | %.2f |" % [Hitches.TITLES[method], sum / FRAMES_FOR_HITCHES, worst])
	level.free()


func _time_loading() -> void:
	print(
		"\n| Lone flocks on the hills | All threads until the first frame is done, ms |\n|---|---|"
	)
	for count: int in [1, 40]:
		var level := _levels.hills({})
		var world := level.get_child(0)
		for flock: VoleryFlock3D in world.get_children().slice(0, count):
			flock.position.y -= 20
			flock.reparent(level, false)
		world.free()
		var start := _process_milliseconds()
		root.add_child(level)
		for frame in 2:
			await _take_frame()
		print("| %d | %.0f |" % [count, _process_milliseconds() - start])
		level.free()


func _time_case(name: String) -> void:
	var boids: int = CASES[name][1]
	var rate: int = CASES[name][2]
	var level: Node3D
	if name in ["hills", "asleep"]:
		level = _levels.hills({"lod.far": 200} if name == "asleep" else {})
	else:
		level = _levels.square(boids, name != "plain")
	var world: VoleryWorld3D = level.get_child(0)
	world.dt = 1.0 / rate
	world.in_background = name != "foreground"
	root.add_child(level)
	world.step(10 * rate)
	var lag := _frame * FRAME - world.get_time()
	await _mean_of_all_threads(200)
	var plain := _plain_step(boids)
	var mean := await _mean_of_all_threads(LEAST_MILLISECONDS)
	var slow := await _slow_frame_of_main_thread()
	plain = minf(plain, _plain_step(boids))
	if _frame * FRAME - world.get_time() > lag + 2.0 / rate:
		push_error("The world has dropped steps, so these figures are too low.")
	var grid := _grid_frame(world.get_child(0)) if name == "busy-60" else 0.0
	world.free()
	var idle := await _mean_of_all_threads(200)
	level.free()
	print(
		(
			"| %s | %d | %d | %.2f | %.2f | %.2f | %.2f | %.2f |"
			% [CASES[name][0], boids, rate, mean, mean / plain, slow, slow / plain, idle]
		)
	)
	if grid:
		print(
			(
				"| The same as a grid in GDScript, with no colliders | %d | %d | %.0f | %.0f | | | |"
				% [boids, rate, grid, grid / plain]
			)
		)


# The game's part: bodies move, and the camera turns once in 12 s.
func _take_frame() -> void:
	_frame += 1
	for mover in _levels.movers:
		mover.position.x += 0.05 * cos(_frame / 30.0)
	_levels.camera.rotate_y(TAU / 720)
	# Godot would emit this if it drew.
	RenderingServer.frame_pre_draw.emit()
	await process_frame


func _mean_of_all_threads(least_milliseconds: float) -> float:
	var start := _process_milliseconds()
	var frames := 0
	while _process_milliseconds() - start < least_milliseconds:
		for i in 120:
			await _take_frame()
		frames += 120
	return (_process_milliseconds() - start) / frames


func _slow_frame_of_main_thread() -> float:
	var times: Array[float] = []
	for i in FRAMES_FOR_PERCENTILE:
		var start := _thread_milliseconds()
		await _take_frame()
		times.append(_thread_milliseconds() - start)
	times.sort()
	return times[int(0.95 * times.size())]


# The milliseconds of a step of `uniform-3d` on one thread, in the best of many turns.
func _plain_step(boids: int) -> float:
	var output := []
	var turns := maxi(roundi(3e5 / boids), 5)
	var flags := "bench uniform-3d --threads 1 --boids %d --turns %d" % [boids, turns]
	OS.execute("volery", flags.split(" "), output)
	return float(output[0].get_slice("\nuniform-3d", 1).split(" ", false)[0]) * boids / 1e6


# It starts from the flocks that Volery has formed, and knows no colliders.
func _grid_frame(flock: VoleryFlock3D) -> float:
	const FRAMES := 3
	var grid := Grid.new()
	grid.radius = flock.species.vision_radius
	grid.positions = flock.get_positions()
	grid.velocities = Array(flock.get_ids()).map(
		func(id: int) -> Vector3: return flock.get_boid(id).velocity
	)
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.instance_count = flock.count
	var start := _thread_milliseconds()
	for frame in FRAMES:
		grid.step(FRAME)
		grid.draw(multimesh)
	return (_thread_milliseconds() - start) / FRAMES


func _process_milliseconds() -> float:
	var line := FileAccess.open("/proc/self/stat", FileAccess.READ).get_line()
	var fields := line.get_slice(") ", 1).split(" ")
	var all := 10.0 * (fields[11].to_int() + fields[12].to_int())
	for thread in _threads_left_out:
		all -= _milliseconds_of("/proc/self/task/" + thread)
	return all


# The kernel brings this figure up to date only when the thread sleeps.
func _thread_milliseconds() -> float:
	OS.delay_usec(1)
	return _milliseconds_of("/proc/thread-self")


func _milliseconds_of(thread: String) -> float:
	var file := FileAccess.open(thread + "/schedstat", FileAccess.READ)
	return file.get_line().get_slice(" ", 0).to_int() / 1e6 if file else 0.0
