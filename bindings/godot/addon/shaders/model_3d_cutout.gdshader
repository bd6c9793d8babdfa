shader_type spatial;
render_mode cull_disabled;

#define IS_CUTOUT
#include "model_3d.gdshaderinc"
