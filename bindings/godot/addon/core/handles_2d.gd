@tool
extends EditorPlugin
# Shows the handles of the selected 2D node in the editor. Each is a small control over the canvas,
# since the editor sends the mouse only to plugins that the user has enabled.

const Handle := preload("handle_2d.gd")

const HOLDER := "VoleryHandles2D"

var _knobs: Array[TextureRect] = []
var _shown := []
var _value_before_drag: Variant = null


# The add-on has no plugin to enable, so the first node in the editor calls this.
static func install() -> void:
	var editor := EditorInterface.get_base_control()
	if editor.has_node(HOLDER):
		return
	var plugin: EditorPlugin = new()
	plugin.name = HOLDER
	editor.add_child(plugin)
	plugin.set_force_draw_over_forwarding_enabled()
	EditorInterface.get_selection().selection_changed.connect(plugin.update_overlays)
	EditorInterface.get_editor_undo_redo().version_changed.connect(plugin.update_overlays)


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var has_handles := selected.size() == 1 and selected[0] is VoleryNode2D
	_shown = Handle.all_of(selected[0]) if has_handles else []
	while _knobs.size() < _shown.size():
		_add_knob(overlay)
	for i in _knobs.size():
		_knobs[i].visible = i < _shown.size()
		if _knobs[i].visible:
			var handle: Handle = _shown[i]
			_knobs[i].position = _to_overlay(handle) * handle.point() - _knobs[i].size / 2
			_knobs[i].tooltip_text = handle.property.capitalize()


func _add_knob(overlay: Control) -> void:
	var knob := TextureRect.new()
	knob.texture = overlay.get_theme_icon(&"EditorHandle", &"EditorIcons")
	knob.size = knob.texture.get_size()
	knob.mouse_filter = Control.MOUSE_FILTER_STOP
	knob.gui_input.connect(_take_input.bind(_knobs.size()))
	overlay.add_child(knob)
	_knobs.append(knob)


func _take_input(event: InputEvent, index: int) -> void:
	var handle: Handle = _shown[index]
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		if not event.pressed and _value_before_drag != null:
			handle.commit(_value_before_drag)
		_value_before_drag = handle.node.get(handle.property) if event.pressed else null
	elif event is InputEventMouseMotion and _value_before_drag != null:
		var pointer: Vector2 = _knobs[index].position + event.position
		handle.drag_to(_to_overlay(handle).affine_inverse() * pointer)
		update_overlays()


static func _to_overlay(handle: Handle) -> Transform2D:
	return handle.node.get_viewport_transform() * handle.node.global_transform
