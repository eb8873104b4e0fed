#include "gpu/device.hpp"

#include <algorithm>
#include <array>
#include <mutex>

namespace cairn::gpu {
namespace {

constexpr std::uint32_t kVulkanVersion = VK_API_VERSION_1_2;
constexpr std::string_view kDriverAdvice = "install your GPU's driver, such as Debian's mesa-vulkan-drivers";

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

/// Wraps the Vulkan calls that return first a count and then a list.
template <typename Item, typename Call, typename... Owners>
std::vector<Item> listed(Call call, Owners... owners) {
  std::uint32_t count = 0;
  call(owners..., &count, nullptr);
  std::vector<Item> items(count);
  call(owners..., &count, items.data());
  items.resize(std::min<std::size_t>(count, items.size()));
  return items;
}

/// These are the features that Cairn uses. Nearly every desktop and integrated GPU since 2015 has them all.
struct Features {
  Features() { all.pNext = &newer; }

  std::array<std::pair<VkBool32*, const char*>, 5> needed() {
    return {{{&newer.bufferDeviceAddress, "bufferDeviceAddress"},
             {&newer.scalarBlockLayout, "scalarBlockLayout"},
             {&all.features.fragmentStoresAndAtomics, "fragmentStoresAndAtomics"},
             {&all.features.multiDrawIndirect, "multiDrawIndirect"},
             {&all.features.drawIndirectFirstInstance, "drawIndirectFirstInstance"}}};
  }

  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
};

bool does_everything(const VkQueueFamilyProperties& family) {
  return (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
}

/// Returns what the device lacks, or nothing if it is suitable.
std::string objection_to(VkPhysicalDevice device, const VkPhysicalDeviceProperties& properties,
                         const GpuOptions& options) {
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && !options.allow_software) return "runs on the CPU";
  if (properties.apiVersion < kVulkanVersion) return "lacks Vulkan 1.2";
  Features features;
  vkGetPhysicalDeviceFeatures2(device, &features.all);
  for (const auto& [present, name] : features.needed()) {
    if (*present == VK_FALSE) return fmt::format("lacks {}", name);
  }
  const auto offered = listed<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  for (const std::string& name : options.device_extensions) {
    if (std::ranges::none_of(offered, [&](const VkExtensionProperties& each) { return name == each.extensionName; }))
      return "lacks " + name;
  }
  const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  return std::ranges::any_of(families, does_everything) ? "" : "has no queue for both graphics and compute";
}

int rank_of(VkPhysicalDeviceType type) {
  constexpr std::array kRising{VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
                               VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
  return static_cast<int>(std::ranges::find(kRising, type) - kRising.begin());
}

/// The loader unloads the drivers with the last instance, and NVIDIA's can be loaded only a few times in one process.
/// So one instance is never destroyed.
void keep_drivers_loaded(const VkApplicationInfo& application) {
  static std::once_flag once;
  std::call_once(once, [&] {
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    static VkInstance keeper = nullptr;
    vkCreateInstance(&info, nullptr, &keeper);
  });
}

}  // namespace

Result<void> check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return {};
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
    return fail(ErrorCode::device, "the GPU has too little free memory to {}; try a smaller GpuOptions::memory",
                action);
  }
  if (result == VK_ERROR_DEVICE_LOST) return fail(ErrorCode::device, "the GPU was lost when Cairn tried to {}", action);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
    return fail(ErrorCode::unsupported, "the Vulkan driver lacks an extension that was asked for");
  }
  return fail(ErrorCode::device, "the GPU could not {}: Vulkan error {}", action, static_cast<int>(result));
}

Result<std::unique_ptr<Device>> Device::create(const GpuOptions& options) {
  auto device = std::make_unique<Device>();
  CAIRN_TRY(device->start_instance(options));
  CAIRN_TRY(device->choose_physical(options));
  CAIRN_TRY(device->start_device(options));
  return device;
}

std::unique_ptr<Device> Device::borrowed(const VulkanHandles& handles) {
  auto device = std::make_unique<Device>();
  device->physical = static_cast<VkPhysicalDevice>(handles.physical_device);
  device->handle = static_cast<VkDevice>(handles.device);
  device->queue = static_cast<VkQueue>(handles.queue);
  device->queue_family = handles.queue_family;
  return device;
}

Result<void> Device::start_instance(const GpuOptions& options) {
  if (volkInitialize() != VK_SUCCESS) {
    return fail(ErrorCode::unsupported, "Vulkan's loader is missing: {}", kDriverAdvice);
  }
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Cairn", .apiVersion = kVulkanVersion};
  const std::vector<const char*> extensions = c_strings(options.instance_extensions);
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  const VkResult started = vkCreateInstance(&info, nullptr, &instance);
  if (started == VK_ERROR_INCOMPATIBLE_DRIVER || started == VK_ERROR_INITIALIZATION_FAILED) {
    return fail(ErrorCode::unsupported, "there is no Vulkan driver: {}", kDriverAdvice);
  }
  CAIRN_TRY(check(started, "start Vulkan"));
  // These are the loader's own entry points, which serve any instance and any device.
  volkLoadInstance(instance);
  keep_drivers_loaded(application);
  cleanup_.add([this] { vkDestroyInstance(instance, nullptr); });
  return {};
}

Result<void> Device::choose_physical(const GpuOptions& options) {
  std::string objections;
  for (VkPhysicalDevice candidate : listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    VkPhysicalDeviceProperties own;
    vkGetPhysicalDeviceProperties(candidate, &own);
    if (const std::string objection = objection_to(candidate, own, options); !objection.empty()) {
      objections += fmt::format("{} {}; ", own.deviceName, objection);
    } else if (physical == nullptr || rank_of(own.deviceType) > rank_of(properties.deviceType)) {
      physical = candidate;
      properties = own;
    }
  }
  if (physical != nullptr) return {};
  return fail(ErrorCode::unsupported, "Vulkan has no device that Cairn can use: {}{}", objections, kDriverAdvice);
}

Result<void> Device::start_device(const GpuOptions& options) {
  VkPhysicalDeviceMaintenance3Properties limits{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
  vkGetPhysicalDeviceProperties2(physical, &all);
  max_allocation = limits.maxMemoryAllocationSize;

  const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  queue_family = static_cast<std::uint32_t>(std::ranges::find_if(families, does_everything) - families.begin());
  timestamp_bits = families[queue_family].timestampValidBits;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = queue_family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
  Features features;
  for (const auto& feature : features.needed()) *feature.first = VK_TRUE;
  const std::vector<const char*> extensions = c_strings(options.device_extensions);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.all,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  CAIRN_TRY(check(vkCreateDevice(physical, &info, nullptr, &handle), "start"));
  cleanup_.add([this] { vkDestroyDevice(handle, nullptr); });
  vkGetDeviceQueue(handle, queue_family, 0, &queue);
  return {};
}

Result<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, Side side, Cleanup& cleanup) const {
  // Vulkan guarantees a memory type with the required flags for every buffer, and lists the types with fewer flags
  // first.
  const VkMemoryPropertyFlags required =
      side == Side::device ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                           : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags preferred =
      side == Side::download ? required | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : required;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  for (const VkMemoryPropertyFlags flags : {preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & flags) != flags)
        continue;
      if (needs.size > memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size) continue;
      const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
      const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size, type};
      return make(vkAllocateMemory, vkFreeMemory, info, cleanup);
    }
  }
  return tl::unexpected(check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "hold its buffers").error());
}

Result<DeviceBuffer> Device::buffer(VkDeviceSize bytes, Side side, Cleanup& cleanup) const {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = bytes,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (side == Side::device) {
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  }
  DeviceBuffer made;
  CAIRN_ASSIGN(made.handle, make(vkCreateBuffer, vkDestroyBuffer, info, cleanup));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(handle, made.handle, &needs);
  CAIRN_ASSIGN(VkDeviceMemory memory, allocate(needs, side, cleanup));
  CAIRN_TRY(check(vkBindBufferMemory(handle, made.handle, memory, 0), "hold its buffers"));
  if (side == Side::device) {
    const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = made.handle};
    made.address = vkGetBufferDeviceAddress(handle, &which);
  } else {
    CAIRN_TRY(check(vkMapMemory(handle, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped), "share a buffer"));
  }
  return made;
}

Result<VkImage> Device::image(VkFormat format, Size size, VkImageUsageFlags usage, Cleanup& cleanup) const {
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage};
  CAIRN_ASSIGN(VkImage made, make(vkCreateImage, vkDestroyImage, info, cleanup));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(handle, made, &needs);
  CAIRN_ASSIGN(VkDeviceMemory memory, allocate(needs, Side::device, cleanup));
  CAIRN_TRY(check(vkBindImageMemory(handle, made, memory, 0), "hold its images"));
  return made;
}

Result<VkShaderModule> Device::shader(std::span<const std::uint32_t> code, Cleanup& cleanup) const {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
  return make(vkCreateShaderModule, vkDestroyShaderModule, info, cleanup);
}

Result<VkPipeline> Device::compute_pipeline(std::span<const std::uint32_t> code, VkPipelineLayout layout,
                                            std::span<const std::uint32_t> constants, Cleanup& cleanup) const {
  std::vector<VkSpecializationMapEntry> entries(constants.size());
  for (std::uint32_t id = 0; id < constants.size(); ++id) entries[id] = {id, 4 * id, 4};
  const VkSpecializationInfo specialization{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                            constants.size_bytes(), constants.data()};
  Cleanup scratch;
  CAIRN_ASSIGN(VkShaderModule compiled, shader(code, scratch));
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = compiled,
                                                   .pName = "main",
                                                   .pSpecializationInfo = &specialization},
                                         .layout = layout};
  VkPipeline pipeline = nullptr;
  CAIRN_TRY(check(vkCreateComputePipelines(handle, nullptr, 1, &info, nullptr, &pipeline), "compile a shader"));
  cleanup.add([pipeline, device = handle] { vkDestroyPipeline(device, pipeline, nullptr); });
  return pipeline;
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

}  // namespace cairn::gpu
