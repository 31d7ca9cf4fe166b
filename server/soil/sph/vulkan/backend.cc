#include "soil/sph/vulkan/backend.h"

#include <exception>

#include "base/error.h"
#include "soil/sph/vulkan/resident.h"

namespace rodasolo::sph {
namespace {

absl::StatusOr<std::unique_ptr<vulkan::Stream>> OpenStream() {
  try {
    return std::make_unique<vulkan::Stream>();
  } catch (const std::exception& error) {
    return absl::FailedPreconditionError(absl::StrCat(
        "this machine has no usable Vulkan device (", error.what(),
        "); install the Vulkan loader (libvulkan1) and the graphics card's Vulkan driver"));
  }
}

class VulkanBackend final : public Backend {
 public:
  explicit VulkanBackend(std::unique_ptr<vulkan::Stream> stream) : stream_(std::move(stream)) {}

  absl::Status Relocate(const Relocation& relocation, absl::FunctionRef<void()> place) override {
    return OnDevice([&] { vulkan::RelocateOnDevice(*stream_, relocation, place); });
  }

  absl::Status Advance(const SoilStep& step) override {
    bool in_range = true;
    RODASOLO_RETURN_IF_ERROR(
        OnDevice([&] { in_range = vulkan::AdvanceOnDevice(*stream_, step, kMaxCoordinate); }));
    return in_range ? absl::OkStatus() : Diverged();
  }

  Eigen::AlignedBox3f BoundsOf(const Domain& domain) const override { return domain.resident->box; }

  absl::Status Download(std::span<Domain> domains) override {
    return OnDevice([&] {
      for (Domain& domain : domains) {
        domain.particles = vulkan::ReadParticles(*stream_, *domain.resident);
        domain.resident = nullptr;
      }
    });
  }

 private:
  absl::Status OnDevice(absl::FunctionRef<void()> work) const {
    try {
      work();
      return absl::OkStatus();
    } catch (const std::exception& error) {
      return absl::InternalError(
          absl::StrCat("failed on ", stream_->device_name(), ": ", error.what()));
    }
  }

  std::unique_ptr<vulkan::Stream> stream_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> MakeVulkanBackend() {
  RODASOLO_ASSIGN_OR_RETURN(auto stream, OpenStream());
  return std::make_unique<VulkanBackend>(std::move(stream));
}

absl::StatusOr<std::string> VulkanDeviceName() {
  RODASOLO_ASSIGN_OR_RETURN(const auto stream, OpenStream());
  return stream->device_name();
}

}  // namespace rodasolo::sph
