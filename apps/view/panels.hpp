// What surrounds the picture in the window.
#pragma once

#include "draw/pointer.hpp"
#include "view/document.hpp"
#include "view/sliders.hpp"

namespace volery::view {

/// The part of the window that the picture takes, in pixels from the top left corner.
struct Area {
  draw::vec2 corner, size;
};

/// The column at the left: the scene, the clock, the overlays and the sliders.
void show_side_panel(Document& document, Sliders& sliders, float width);

// These float over the picture.
void show_tools(draw::Pointer& pointer, Area picture);
void show_plots(Document& document, Area picture);
void show_selection(draw::Studio& studio, Area picture);
void show_notice(Document& document, Area picture);

}  // namespace volery::view
