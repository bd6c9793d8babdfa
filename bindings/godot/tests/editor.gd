@tool
extends "suite.gd"


func _opened(file):
	EditorInterface.open_scene_from_path(file)
	await frames(10)
	return EditorInterface.get_edited_scene_root()


func _new_scene(file, root):
	root.name = "Root"
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, file)
	return await _opened(file)


func _history_of(object):
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


func _row_for(object, property):
	EditorInterface.inspect_object(object)
	await frames(5)
	var rows = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	rows = rows.filter(func(row): return row.get_edited_property() == property)
	return rows[0] if rows else null


func test_the_demos_have_a_preview_and_gizmos_and_save_neither():
	for each in [["square", "Pigeons"], ["pond", "Koi"]]:
		var file = "res://addons/volery/demo/%s.tscn" % each[0]
		var size = FileAccess.get_file_as_bytes(file).size()
		var root = await _opened(file)
		var flock = root.get_node("World/" + each[1])
		var before = flock.get_positions()
		await get_tree().create_timer(0.2).timeout
		check(flock.get_positions() != before)
		same(flock.get_view().multimesh.visible_instance_count, flock.count)
		for node in [flock, flock.get_parent(), root.get_node("World/Crumbs")]:
			same(node._gizmo.mesh.get_surface_count(), 1)
			same(Array(node._get_configuration_warnings()), [])
		EditorInterface.save_scene_as(file, false)
		var text = FileAccess.get_file_as_string(file)
		check("MultiMesh" not in text and "ArrayMesh" not in text and text.length() < 1.1 * size)


func test_undo_in_the_inspector_gives_a_key_back_to_its_default():
	var root = await _new_scene("res://undo.tscn", Node3D.new())
	var flock = made(VoleryFlock3D.new(), {"species": VolerySpecies.new()}, root)
	flock.owner = root
	var row = await _row_for(flock.species, "separation_radius")
	row.emit_changed("separation_radius", 3.0)
	await frames(2)
	same(flock.species.keys, {"separation.radius": 3.0})
	_history_of(flock.species).undo()
	same(flock.species.keys, {})
	flock.species.vision_radius = 10
	near(flock.species.separation_radius, 4.0)


func test_a_choice_shows_the_keys_that_it_needs():
	var species = VolerySpecies.new()
	same(await _row_for(species, "zones_repulsion"), null)
	species.steering = "couzin"
	check(await _row_for(species, "zones_repulsion") != null)


func test_an_import_is_saved_and_can_be_undone():
	var world = await _new_scene("res://import.tscn", VoleryWorld3D.new())
	var old = made(VoleryFlock3D.new(), {"name": "Old"}, world)
	var within = made(VoleryGoal3D.new(), {}, old)
	old.owner = world
	within.owner = world
	same(world.import_scene("sheep"), OK)
	await frames(3)
	same(world.get_node("sheep").get_boid_count(), 56)
	same(world.get_node("sheep").owner, world)
	_history_of(world).undo()
	await frames(3)
	same(
		[world.get_children(), world.keys, within.owner, old.get_boid_count()],
		[[old], {}, world, 1000]
	)


func test_a_node_with_no_world_and_a_bad_value_get_warnings():
	var root = await _new_scene("res://lost.tscn", Node3D.new())
	var goal = made(VoleryGoal3D.new(), {"radius": -1.0, "name": "Lure"}, root)
	await frames(3)
	check("No world" in goal._get_configuration_warnings()[0])
	made(VoleryFlock3D.new(), {}, root)
	await frames(3)
	check("goals.Lure.radius" in goal._get_configuration_warnings()[0])


func test_handles_are_dragged_and_undone():
	var root = await _new_scene("res://handles.tscn", Node3D.new())
	var world = made(VoleryWorld3D.new(), {"unit": 2.0}, root)
	var flock = made(VoleryFlock3D.new(), {"count": 5, "spawn_radius": 3}, world)
	world.owner = root
	flock.owner = root
	var screen = made(SubViewport.new(), {"size": Vector2i(800, 600)})
	var camera = made(Camera3D.new(), {"position": Vector3(0, 10, 90)}, screen)
	for drag in [
		[world, 0, Vector3(30, 25, 0), "size", Vector3(30, 25, 50)],
		[world, 1, Vector3(0, 20, 0), "size", Vector3(50, 10, 50)],
		[flock, 0, Vector3(14, 0, 0), "spawn_radius", 7.0],
	]:
		var node = drag[0]
		EditorInterface.edit_node(node)
		await frames(5)
		var gizmo = node.get_gizmos().filter(func(each): return each.get_plugin().get_script())[0]
		var handles = gizmo.get_plugin()
		var before = handles._get_handle_value(gizmo, drag[1], false)
		handles._set_handle(gizmo, drag[1], false, camera, camera.unproject_position(drag[2]))
		handles._commit_handle(gizmo, drag[1], false, before, false)
		near(node.get(drag[3]), drag[4], 0.05)
		_history_of(node).undo()
		same(node.get(drag[3]), before)


func test_a_2d_handle_is_dragged_and_undone():
	var root = await _new_scene("res://handles_2d.tscn", Node2D.new())
	var flock = made(VoleryFlock2D.new(), {"count": 5, "spawn_radius": 3}, root)
	flock.owner = root
	flock.position = Vector2(100, 50)
	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(flock)
	await frames(10)
	var knob = EditorInterface.get_base_control().get_node("VoleryHandles2D")._knobs[0]
	var to_overlay = flock.get_viewport_transform()
	near(knob.position + knob.size / 2, to_overlay * Vector2(130, 50), 0.5)
	for event in [
		made(InputEventMouseButton.new(), {"button_index": MOUSE_BUTTON_LEFT, "pressed": true}),
		made(
			InputEventMouseMotion.new(), {"position": to_overlay * Vector2(170, 0) - knob.position}
		),
		made(InputEventMouseButton.new(), {"button_index": MOUSE_BUTTON_LEFT}),
	]:
		knob.gui_input.emit(event)
	near(flock.spawn_radius, 7.0, 0.05)
	_history_of(flock).undo()
	same(flock.spawn_radius, 3.0)
