@tool
@abstract
extends RefCounted
# The cameras that show a world, and the lights that may throw its shadows into their view.

# Whether boids may be seen in a way that no frustum tells of.
var sees_all := true
# Whether a viewport finds motion vectors, by comparing each instance with that of the last frame.
var compares_frames := false
# The eight corners of each camera's frustum, in the scene's axes.
var frustums := PackedVector3Array()

var _world: Node
var _viewports: Array[Viewport] = []
var _state := []

# Renews the members above, and returns whether any camera has changed.
@abstract func look() -> bool

# For each volume from which a shadow may fall into view, its eight corners and the direction in
# which it goes on without end, or zero.
@abstract func shadows() -> PackedVector3Array

# Where the cameras are, in the scene's axes.
@abstract func eyes() -> Array


func _init(world: Node) -> void:
	_world = world


# The classes of the nodes that `add` has a use for.
func types() -> Array[String]:
	return ["Viewport"]


func add(node: Node) -> void:
	if node is Viewport and node not in _viewports:
		_viewports.append(node)


func remove(node: Node) -> void:
	if node is Viewport:
		_viewports.erase(node)


func clear() -> void:
	_viewports.clear()
	_state = []


static func _is_off(viewport: Viewport) -> bool:
	return (
		viewport is SubViewport
		and viewport.render_target_update_mode == SubViewport.UPDATE_DISABLED
	)
