// What a shader needs to animate and color a boid. `boid` is INSTANCE_CUSTOM: its phase, its effort,
// its state, and a number of its own.

uniform vec4 colors[8] : source_color;
uniform int color_count = 1;
uniform int color_by : hint_enum("Species", "Boid", "Heading", "Speed", "State") = 0;
uniform int state_count = 1;
// Eight colors for each state, and its count of them and its color_by. A state whose count is 0 takes
// those of its species.
uniform vec4 state_colors[256] : source_color;
uniform vec2 state_colorings[32];

int state_of(vec4 boid) {
	return int(boid.z + 0.5);
}

// From 0 with its wings spread to 1 at rest.
float folded(vec4 boid) {
	return clamp(3.0 - 10.0 * boid.y, 0.0, 1.0);
}

// The share of their usual reach by which legs swing.
float stride(vec4 boid) {
	return min(12.0 * boid.y, 1.0);
}

// The same for wings and fins.
float beat(vec4 boid) {
	return clamp(3.0 * boid.y - 0.8, 0.1, 0.4 + boid.y) * (1.0 - folded(boid));
}

// These three take and move a point of a model that spans -1 to 1, faces +Z and has +Y up.
vec3 wings(vec3 point, vec4 boid) {
	float span = max(abs(point.x) - 0.15, 0.0);
	float angle = 0.8 * beat(boid) * sin(TAU * boid.x - span);
	float spread = cos(angle) * (1.0 - 0.85 * folded(boid));
	return point + span * vec3(sign(point.x) * (spread - 1.0), sin(angle), -0.7 * folded(boid));
}

vec3 fins(vec3 point, vec4 boid) {
	float aft = 0.5 - 0.5 * point.z;
	return point + vec3((0.03 + 0.25 * aft * aft) * beat(boid) * sin(TAU * boid.x - 3.5 * aft), 0.0, 0.0);
}

// Opposite corners move together, as in a trot.
vec3 legs(vec3 point, vec4 boid) {
	float swing = sin(TAU * boid.x) * sign(point.x * point.z) * stride(boid);
	return point + vec3(0.0, 0.0, 0.35 * max(-point.y, 0.0) * swing);
}

vec3 on_wheel(float turns) {
	return 0.6 + 0.4 * cos(TAU * (turns + vec3(0.0, 0.67, 0.33)));
}

vec3 color_stop(int state, int stop) {
	return state_colorings[state].x > 0.0 ? state_colors[8 * state + stop].rgb : colors[stop].rgb;
}

vec3 on_gradient(int state, int count, float place) {
	if (count < 2) {
		return mix(color_stop(state, 0) * 0.5, mix(color_stop(state, 0), vec3(1.0), 0.35), place);
	}
	float at = clamp(place, 0.0, 0.999) * float(count - 1);
	return mix(color_stop(state, int(at)), color_stop(state, int(at) + 1), fract(at));
}

// A shader isn't told the speed, so the effort stands for it.
vec3 color_of(vec4 boid, vec2 heading) {
	int state = state_of(boid);
	ivec2 coloring = state_colorings[state].x > 0.0 ? ivec2(state_colorings[state]) : ivec2(color_count, color_by);
	if (coloring.y == 2) {
		return on_wheel(atan(heading.y, heading.x) / TAU);
	}
	if (coloring.y == 4) {
		return coloring.x == state_count ? color_stop(state, state) : on_wheel(boid.z / float(state_count));
	}
	return coloring.y == 0 ? color_stop(state, 0) : on_gradient(state, coloring.x, coloring.y == 1 ? boid.w : boid.y);
}
