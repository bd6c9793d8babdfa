// Draws a boid between two steps, so that its flock is uploaded only once a step. A shader that
// includes this has to use it. `index` is INSTANCE_ID.

// The add-on sets these two. The texture has two texels for each boid: its travel in the model's
// axes and its phase's advance, then the quaternion that turns it back and its effort's change.
uniform highp sampler2D step_motion : filter_nearest, repeat_disable;
// The share of that motion which is taken back.
uniform float step_rewind = 0.0;

vec4 motion_texel(int index, int which) {
	return step_rewind > 0.0 ? texelFetch(step_motion, ivec2(2 * (index & 1023) + which, index >> 10), 0) : vec4(0.0);
}

// Takes INSTANCE_CUSTOM, and gives it as it is in this frame.
vec4 interpolated_boid(vec4 boid, int index) {
	float phase = fract(boid.x - motion_texel(index, 0).w * step_rewind);
	return vec4(phase, boid.y - motion_texel(index, 1).w * step_rewind, boid.zw);
}

// For NORMAL, TANGENT and BINORMAL.
vec3 interpolated_direction(vec3 direction, int index) {
	vec3 turn = motion_texel(index, 1).xyz;
	vec4 whole = vec4(turn, sqrt(max(1.0 - dot(turn, turn), 0.0)));
	vec4 part = normalize(mix(vec4(0.0, 0.0, 0.0, 1.0), whole, step_rewind));
	return direction + 2.0 * cross(part.xyz, cross(part.xyz, direction) + part.w * direction);
}

// For VERTEX, once it has been bent. In 2D, give it a z of 0.
vec3 interpolated_point(vec3 point, int index) {
	return interpolated_direction(point, index) - motion_texel(index, 0).xyz * step_rewind;
}
