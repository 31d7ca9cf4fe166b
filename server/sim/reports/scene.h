// The constant shapes of a world, for viewers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace rodasolo {

namespace v1 {
class GetSceneResponse;
}

struct RoverModel;
class Terrain;
class World;

using SceneSink = std::function<bool(const v1::GetSceneResponse&)>;

// It shares the world's constant data, and may outlive the world. It is thread-safe.
class Scene {
 public:
  explicit Scene(const World& world);

  // Stops and returns false if `send` returns false.
  bool Send(const SceneSink& send) const;

  const std::vector<std::shared_ptr<const RoverModel>>& rovers() const { return rovers_; }
  const std::vector<std::string>& names() const { return names_; }
  const Terrain& terrain() const { return *terrain_; }

 private:
  std::vector<std::shared_ptr<const RoverModel>> rovers_;
  std::vector<std::string> names_;  // By rover.
  std::vector<std::shared_ptr<const RoverModel>> loose_bodies_;
  std::shared_ptr<const Terrain> terrain_;
};

}  // namespace rodasolo
