// The UI panels around and over the viewport.
#pragma once

#include "draw/pointer.hpp"
#include "view/document.hpp"
#include "view/sliders.hpp"

namespace volery::view {

/// The viewport's rectangle, in pixels from the window's top left corner.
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
