// A Vulkan driver that forwards to the library in REAL_DRIVER, but calls its device a discrete GPU. So pulsefield plans and
// chooses as it would on a user's machine. These variables make it act up:
//
//   DEVICE_LOG      a file that gets a line for each device that is opened
//   LOST_AT, LOSSES the first LOSSES devices are lost at their submission number LOST_AT
//   BUDGET_MIB      the memory budget that it reports
//   WRONG_CONSTANT  a number that is changed in every shader that has it

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceProperties real_vkGetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceProperties2 real_vkGetPhysicalDeviceProperties2;
static PFN_vkGetPhysicalDeviceMemoryProperties2 real_vkGetPhysicalDeviceMemoryProperties2;
static PFN_vkEnumerateDeviceExtensionProperties real_vkEnumerateDeviceExtensionProperties;
static PFN_vkCreateDevice real_vkCreateDevice;
static PFN_vkGetDeviceProcAddr real_vkGetDeviceProcAddr;
static PFN_vkQueueSubmit real_vkQueueSubmit;
static PFN_vkQueueWaitIdle real_vkQueueWaitIdle;
static PFN_vkCreateShaderModule real_vkCreateShaderModule;

static unsigned long devices, submissions;

static unsigned long setting(const char *name) { return getenv(name) ? strtoul(getenv(name), NULL, 0) : 0; }

static void *real(const char *name) { return dlsym(dlopen(getenv("REAL_DRIVER"), RTLD_NOW), name); }

static void get_properties(VkPhysicalDevice card, VkPhysicalDeviceProperties *properties) {
  real_vkGetPhysicalDeviceProperties(card, properties);
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void get_properties2(VkPhysicalDevice card, VkPhysicalDeviceProperties2 *properties) {
  real_vkGetPhysicalDeviceProperties2(card, properties);
  properties->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void get_memory(VkPhysicalDevice card, VkPhysicalDeviceMemoryProperties2 *memory) {
  real_vkGetPhysicalDeviceMemoryProperties2(card, memory);
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = memory->pNext;
  if (setting("BUDGET_MIB") && budget && budget->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT) {
    budget->heapBudget[0] = setting("BUDGET_MIB") << 20;
    budget->heapUsage[0] = 0;
  }
}

// Older software drivers have no budget, so the extension is added here and taken out again in create_device.
static VkResult list_extensions(VkPhysicalDevice card, const char *layer, uint32_t *count, VkExtensionProperties *list) {
  VkResult result = real_vkEnumerateDeviceExtensionProperties(card, layer, count, list);
  if (setting("BUDGET_MIB") && result == VK_SUCCESS) {
    if (list) list[*count] = (VkExtensionProperties){VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
    ++*count;
  }
  return result;
}

static VkResult create_device(VkPhysicalDevice card, const VkDeviceCreateInfo *asked, const VkAllocationCallbacks *allocator,
                              VkDevice *device) {
  const char *names[asked->enabledExtensionCount + 1];
  VkDeviceCreateInfo info = *asked;
  info.ppEnabledExtensionNames = names;
  info.enabledExtensionCount = 0;
  for (uint32_t index = 0; index < asked->enabledExtensionCount; index++) {
    const char *name = asked->ppEnabledExtensionNames[index];
    if (strcmp(name, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) names[info.enabledExtensionCount++] = name;
  }
  FILE *log = getenv("DEVICE_LOG") ? fopen(getenv("DEVICE_LOG"), "a") : NULL;
  if (log) {
    fputs("opened\n", log);
    fclose(log);
  }
  devices++;
  submissions = 0;
  return real_vkCreateDevice(card, &info, allocator, device);
}

// The work is still done, so that nothing waits for it for ever, and no driver is busy with buffers that are then freed.
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence) {
  VkResult result = real_vkQueueSubmit(queue, count, work, fence);
  if (++submissions != setting("LOST_AT") || devices > setting("LOSSES")) return result;
  real_vkQueueWaitIdle(queue);
  return VK_ERROR_DEVICE_LOST;
}

static VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo *asked, const VkAllocationCallbacks *allocator,
                              VkShaderModule *module) {
  uint32_t wrong = setting("WRONG_CONSTANT"), *code = memcpy(malloc(asked->codeSize), asked->pCode, asked->codeSize);
  for (size_t index = 0; wrong && index < asked->codeSize / 4; index++) {
    if (code[index] == wrong) code[index] += 2;
  }
  VkShaderModuleCreateInfo info = *asked;
  info.pCode = code;
  VkResult result = real_vkCreateShaderModule(device, &info, allocator, module);
  free(code);
  return result;
}

static PFN_vkVoidFunction replaced(const char *name, PFN_vkVoidFunction function);

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
  real_vkQueueWaitIdle = (PFN_vkQueueWaitIdle)real_vkGetDeviceProcAddr(device, "vkQueueWaitIdle");
  return replaced(name, real_vkGetDeviceProcAddr(device, name));
}

// An extension's name for a function is the same with KHR at its end.
#define REPLACE(original, ours)                                       \
  if (!strcmp(name, #original) || !strcmp(name, #original "KHR")) { \
    real_##original = (PFN_##original)function;                       \
    return (PFN_vkVoidFunction)ours;                                  \
  }

static PFN_vkVoidFunction replaced(const char *name, PFN_vkVoidFunction function) {
  if (!function) return NULL;
  REPLACE(vkGetPhysicalDeviceProperties, get_properties)
  REPLACE(vkGetPhysicalDeviceProperties2, get_properties2)
  REPLACE(vkGetPhysicalDeviceMemoryProperties2, get_memory)
  REPLACE(vkEnumerateDeviceExtensionProperties, list_extensions)
  REPLACE(vkCreateDevice, create_device)
  REPLACE(vkGetDeviceProcAddr, device_function)
  REPLACE(vkQueueSubmit, submit)
  REPLACE(vkCreateShaderModule, create_shader)
  return function;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return ((VkResult(*)(uint32_t *))real(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return replaced(name, ((PFN_vkGetInstanceProcAddr)real(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
  return replaced(name, ((PFN_vkGetInstanceProcAddr)real(__func__))(instance, name));
}
