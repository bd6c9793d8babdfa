@tool
extends RefCounted
# Advances the engine in each frame, and chooses the thread on which it steps.

# A machine that can't keep up gets a slow flock, and not ever longer frames.
const MOST_STEPS := 4
# Starting a thread and copying the boids costs about as much as a step of half this many.
const BOIDS_WORTH_A_THREAD := 500
# Going back to the background copies the world, which isn't worth it for fewer steps than this.
const STEPS_WORTH_A_COPY := 120
# This share of a step covers the rounding of the frames' seconds.
const ROUNDING := 0.001

# The seconds of a step.
var dt := 1.0
# How far through the last step the frame is, from 0 to 1.
var interpolation := 1.0
var is_in_background := false
# Whether frames come by the clock, and not at a fixed rate however long they take.
var follows_the_clock := false

var _engine: RefCounted
var _steps_since_halt := STEPS_WORTH_A_COPY
var _steps_to_stay := 0
var _has_stepped := false
var _last_seconds := 0.0
var _last_time_scale := 0.0
var _frames_at_that_scale := 0


func _init(engine: RefCounted) -> void:
	_engine = engine


# A new engine steps on the main thread.
func reset() -> void:
	is_in_background = false
	interpolation = 1
	_steps_since_halt = STEPS_WORTH_A_COPY
	_steps_to_stay = 0
	_has_stepped = false


# Drops the step under way, so that the engine's state is the one on show. A script that asks for
# this often keeps the steps on the main thread.
func halt() -> void:
	_set_background(false)
	if _steps_since_halt > 0:
		_steps_to_stay = STEPS_WORTH_A_COPY if _steps_since_halt < STEPS_WORTH_A_COPY else 1
	_steps_since_halt = 0


func is_due_within(seconds: float) -> bool:
	return interpolation + seconds / dt > 1 - ROUNDING


# Returns the number of steps. Their events last until the next call.
func advance(seconds: float, may_use_thread: bool) -> int:
	_watch_frames(seconds)
	if _has_stepped:
		var fewest := BOIDS_WORTH_A_THREAD * (0.5 if is_in_background else 1.0)
		_set_background(may_use_thread and _steps_to_stay <= 0 and _engine.total_count() >= fewest)
	if is_in_background and not follows_the_clock and is_due_within(seconds):
		_engine.wait_for_step()
	var steps: Variant = _engine.advance(seconds, MOST_STEPS * ceili(maxf(Engine.time_scale, 1)))
	if steps == null:
		push_error(_engine.error())
		return 0
	interpolation = _engine.interpolation()
	_has_stepped = steps > 0
	_steps_since_halt += steps
	_steps_to_stay -= steps
	return steps


func _set_background(is_wanted: bool) -> void:
	if is_wanted == is_in_background:
		return
	is_in_background = is_wanted
	_engine.set_stepping("background" if is_wanted else "immediate")
	if is_wanted:
		_engine.advance(0, 1)  # This starts the first step.


# Under --fixed-fps or Movie Maker, frames come at any pace, and a late step has to be waited for.
# Godot tells no script of that flag, but only then do all frames have the same seconds.
func _watch_frames(seconds: float) -> void:
	if follows_the_clock:
		return
	_frames_at_that_scale = (
		_frames_at_that_scale + 1 if Engine.time_scale == _last_time_scale else 0
	)
	follows_the_clock = _frames_at_that_scale > 1 and seconds != _last_seconds
	_last_seconds = seconds
	_last_time_scale = Engine.time_scale
