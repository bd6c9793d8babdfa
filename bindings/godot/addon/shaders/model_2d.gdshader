// Draws a sprite or default body that is 1 long, faces +X, and is seen from above or from the side.
shader_type canvas_item;

#include "boid.gdshaderinc"
#include "clips.gdshaderinc"

// For each state, how the model bends (not at all, or as wings, fins or legs), and which of the
// mesh's default bodies it has.
uniform vec2 state_shapes[32];
// Whether COLOR is paint over the boid's color, U the light and V the body, as on a default body.
uniform bool is_painted;
uniform bool is_upright;
// With sprite frames: the share of the atlas that a cell takes, and each clip's cells over time.
uniform vec2 cell_share;
uniform highp sampler2D cell_table : filter_nearest, repeat_disable;

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
	ivec2 shape = ivec2(state_shapes[state_of(boid)]);
	vec3 point = 2.0 * vec3(VERTEX.y, -0.5 * abs(VERTEX.y), VERTEX.x);
	vec3 moved = shape.x == 1 ? wings(point, boid) : shape.x == 2 ? fins(point, boid) : legs(point, boid);
	VERTEX = shape.x == 0 ? VERTEX : moved.zx / 2.0;
	vec3 heading = mat3(MODEL_MATRIX) * interpolated_direction(vec3(1.0, 0.0, 0.0), INSTANCE_ID);
	if (is_upright) {
		// This undoes the turn that the instance's matrix will add.
		mat2 turn = mat2(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy));
		VERTEX = (VERTEX * vec2(heading.x < 0.0 ? -1.0 : 1.0, 1.0)) * turn;
		VERTEX += interpolated_point(vec3(0.0), INSTANCE_ID).xy;
	} else {
		VERTEX = interpolated_point(vec3(VERTEX, 0.0), INSTANCE_ID).xy;
	}
	if (cell_share.x > 0.0) {
		vec4 clips = interpolated_clips(INSTANCE_ID);
		float clip = clips.z > 0.5 ? clips.y : clips.x;
		int moment = int(fract(clip) * float(textureSize(cell_table, 0).x));
		UV = (UV + texelFetch(cell_table, ivec2(moment, int(clip)), 0).xy) * cell_share;
	}
	vec3 own = color_of(boid, heading.xy);
	COLOR = is_painted ? vec4(mix(own, COLOR.rgb, COLOR.a) * UV.x, 1.0) : COLOR * vec4(own, 1.0);
	VERTEX *= is_painted && int(UV.y + 0.5) != shape.y ? 0.0 : 1.0;
}
