// The constant shapes of a world, for those who draw it.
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

// It shares the world's constant parts, and outlives it. Any thread may use it.
class Scene {
 public:
  explicit Scene(const World& world);

  // Stops, and returns false, once `send` does.
  bool Send(const std::function<bool(const v1::GetSceneResponse&)>& send) const;

  const std::vector<std::shared_ptr<const RoverModel>>& rovers() const { return rovers_; }
  const std::vector<std::string>& names() const { return names_; }
  const Terrain& terrain() const { return *terrain_; }

 private:
  std::vector<std::shared_ptr<const RoverModel>> rovers_;
  std::vector<std::string> names_;  // By rover.
  std::shared_ptr<const Terrain> terrain_;
};

}  // namespace rodasolo
