// Writes the manual's scene reference from the parameter table.
#include <fstream>
#include <iostream>

#include "scene/reference.hpp"

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: scene_reference FILE.md\n";
    return 2;
  }
  std::ofstream page(arguments[1], std::ios::binary);
  if (page << volery::scene_reference() << std::flush) return 0;
  std::cerr << "can't write " << arguments[1] << '\n';
  return 1;
}
