// Bends a sprite or default body that is 1 long, faces +X, and is seen from above.
shader_type canvas_item;

#include "boid.gdshaderinc"
#include "interpolation.gdshaderinc"

uniform int motion : hint_enum("None", "Wings", "Fins", "Legs") = 0;
// Whether COLOR is paint over the boid's color, and U the light, as on a default body.
uniform bool is_painted;

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
	vec3 point = 2.0 * vec3(VERTEX.y, -0.5 * abs(VERTEX.y), VERTEX.x);
	vec3 moved = motion == 1 ? wings(point, boid) : motion == 2 ? fins(point, boid) : legs(point, boid);
	VERTEX = motion == 0 ? VERTEX : moved.zx / 2.0;
	VERTEX = interpolated_point(vec3(VERTEX, 0.0), INSTANCE_ID).xy;
	vec3 heading = mat3(MODEL_MATRIX) * interpolated_direction(vec3(1.0, 0.0, 0.0), INSTANCE_ID);
	vec3 own = color_of(boid, heading.xy);
	COLOR = is_painted ? vec4(mix(own, COLOR.rgb, COLOR.a) * UV.x, 1.0) : COLOR * vec4(own, 1.0);
}
