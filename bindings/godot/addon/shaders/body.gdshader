// For the default bodies in 3D, whose vertices say how they swing, are painted, fold and step.
shader_type spatial;
render_mode cull_disabled;

#include "boid.gdshaderinc"
#include "interpolation.gdshaderinc"

uniform bool has_legs;
uniform float gloss;
// A bit for each state that has this shape.
uniform uint shown_states;
// For each state, how far a body that is down is raised, so that it stands on its feet.
uniform float lifts[32];

varying vec3 albedo;

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
	float swing = sin(TAU * boid.x - CUSTOM0.w) * (has_legs ? stride(boid) : beat(boid));
	float fold = has_legs ? 1.0 - stride(boid) : folded(boid);
	VERTEX += CUSTOM0.xyz * swing + CUSTOM2.xyz * fold;
	VERTEX += (CUSTOM3.xyz * sin(TAU * boid.x) * stride(boid) + vec3(0.0, lifts[state_of(boid)], 0.0)) * folded(boid);
	VERTEX = interpolated_point(VERTEX, INSTANCE_ID) * float((shown_states >> uint(state_of(boid))) & 1u);
	NORMAL = interpolated_direction(NORMAL, INSTANCE_ID);
	vec3 heading = mat3(MODEL_MATRIX) * interpolated_direction(vec3(0.0, 0.0, 1.0), INSTANCE_ID);
	vec3 paint = OUTPUT_IS_SRGB ? CUSTOM1.rgb : pow(CUSTOM1.rgb, vec3(2.2));
	albedo = mix(color_of(boid, heading.xz), paint, CUSTOM1.a);
}

void fragment() {
	NORMAL = dot(NORMAL, VIEW) < 0.0 ? -NORMAL : NORMAL;
	ALBEDO = albedo;
	ROUGHNESS = 0.9 - 0.6 * gloss;
}
