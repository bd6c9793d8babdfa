shader_type spatial;
render_mode cull_disabled;

#include "model_3d.gdshaderinc"
