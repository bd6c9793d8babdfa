#pragma once

#include <map>
#include <memory>
#include <optional>

#include "draw/flock_batches.hpp"
#include "draw/gl.hpp"

namespace volery::draw {

/// Paints the batches of species that have a `look.model`. The vertex shader plays the clips.
class ModelPainter {
 public:
  /// A model on the GPU, which all batches that show it share.
  struct UploadedModel {
    explicit UploadedModel(std::shared_ptr<const BakedModel> model);

    std::shared_ptr<const BakedModel> baked;
    Buffer vertices,
        indices{GL_ELEMENT_ARRAY_BUFFER};  ///< Each part's indices precede its far ones.
    Texture poses;
    /// By an image's index, and by whether its alpha counts.
    std::map<std::pair<std::int32_t, bool>, Texture> images;
  };

  /// What a batch needs on the GPU besides its bodies.
  struct Instances {
    std::shared_ptr<const UploadedModel> model;
    Buffer clips;
    VertexArray array;
  };

  void upload(const FlockBatch& batch, const Buffer& bodies, std::unique_ptr<Instances>& instances);

  /// Paints either the parts that are blended, or all others.
  void paint(const Studio& studio, const FlockBatch& batch, const Instances& instances,
             bool blended);

 private:
  /// It is compiled when the first model is drawn.
  std::optional<Program> program_;
  std::map<const BakedModel*, std::weak_ptr<const UploadedModel>> uploaded_;
};

}  // namespace volery::draw
