@tool
extends "sight.gd"
# What is seen of a 2D world. The editor has too many ways to look, so it sees all.


func look() -> bool:
	if Engine.is_editor_hint():
		return false
	var screens := _screens()
	if screens == _state:
		return false
	_state = screens
	sees_all = _is_drawn_elsewhere()
	frustums = []
	for screen: Transform2D in screens:
		for corner in 8:
			var point := screen * Vector2(corner & 1, corner >> 1 & 1)
			frustums.append(Vector3(point.x, point.y, 1 if corner & 4 else -1))
	return true


# Boids don't block a 2D light.
func shadows() -> PackedVector3Array:
	return []


func eyes() -> Array:
	return _screens().map(func(screen: Transform2D) -> Vector2: return screen * Vector2(0.5, 0.5))


# For each viewport, the transform from a unit square that fills it to the scene.
func _screens() -> Array:
	var screens := []
	var own := _world.get_viewport()
	var canvas: RID = _world.get_canvas()
	var to_scene: Transform2D = _world._to_scene()
	for viewport in [own] if Engine.is_editor_hint() else _viewports:
		var to_screen: Transform2D = viewport.global_canvas_transform
		if viewport == own:
			to_screen *= _world.get_canvas_transform()
		elif viewport.find_world_2d().canvas == canvas and not _is_off(viewport):
			to_screen *= viewport.canvas_transform
		else:
			continue
		if to_screen.determinant() != 0:
			var size: Vector2 = viewport.get_visible_rect().size
			screens.append(to_scene * to_screen.affine_inverse().scaled_local(size))
	return screens


# A parallax layer repeats what it holds, and a canvas layer may be scaled or in another viewport.
func _is_drawn_elsewhere() -> bool:
	var above := _world.get_parent()
	while above and above is not Viewport:
		if above is Parallax2D or above.is_class("ParallaxLayer"):
			return true
		if above is CanvasLayer and (above.custom_viewport or above.follow_viewport_enabled):
			return true
		above = above.get_parent()
	return false
