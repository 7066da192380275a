// NVTX's CORE and CORE2 modules.
#include "definitions.h"
#include "events.h"
#include "payloads.h"

static Event event_of(Id domain, const EventAttributes *attributes) {
  if (!attributes) return (Event){.domain = domain};
  // A `size` of 0 is taken as never set, not as too small.
  if (attributes->size != 0 && attributes->size < sizeof *attributes) {
    WARN_ONCE("Event attributes smaller than NVTX's own were left out; their events were kept.");
    return (Event){.domain = domain};
  }
  Text name = text_of(attributes->message_type, attributes->message);
  if ((uint32_t)attributes->payload_type == PAYLOAD_STRUCTURED && attributes->payload_count > 0)
    name = name_in_payloads(domain, (const PayloadData *)attributes->payload.uint64,
                            (size_t)attributes->payload_count, name);
  else if ((uint32_t)attributes->payload_type > PAYLOAD_FLOAT) warn_of_structured_payloads();
  return (Event){domain, name, attributes, NULL};
}

// The four forms of a call: in a domain, with attributes, narrow and wide. `result` is `return` or nothing.
#define EVENT_CALLS(Type, result, call)                                                                \
  static Type call##_in_domain(Id domain, const EventAttributes *attributes) {                         \
    Event event = event_of(domain, attributes);                                                        \
    result event_##call(&event);                                                                       \
  }                                                                                                    \
  static Type call##_ex(const EventAttributes *attributes) { result call##_in_domain(0, attributes); } \
  static Type call##_narrow(const char *name) { result event_##call(&(Event){.name = narrow(name)}); } \
  static Type call##_wide(const wchar_t *name) { result event_##call(&(Event){.name = wide(name)}); }

EVENT_CALLS(void, , mark)
EVENT_CALLS(Id, return, start)
EVENT_CALLS(int, return, push)

static int pop(void) { return event_pop(0); }

static void end_in_domain(Id domain, Id range) {
  (void)domain;
  event_end(range);
}

// The calls that name something, for `narrow` or `wide` text.
#define NAMING_CALLS(width, Character)                                                                      \
  static void category_in_domain_##width(Id domain, uint32_t category, const Character *name) {             \
    define_category(domain, category, width(name));                                                         \
  }                                                                                                         \
  static void category_##width(uint32_t category, const Character *name) {                                  \
    define_category(0, category, width(name));                                                              \
  }                                                                                                         \
  static void thread_##width(uint32_t tid, const Character *name) { record_thread_name(tid, width(name)); } \
  static Id string_##width(Id domain, const Character *text) {                                              \
    (void)domain;                                                                                           \
    return define_string(width(text));                                                                      \
  }                                                                                                         \
  static Id domain_##width(const Character *name) { return define_domain(width(name)); }

NAMING_CALLS(narrow, char)
NAMING_CALLS(wide, wchar_t)

static Id create_resource(Id domain, const ResourceAttributes *attributes) {
  if (!attributes) return unrecorded_id();
  inherit_definitions();
  Text name = text_of(attributes->message_type, attributes->message);
  char *at = RECORD("resource", name.bytes);
  if (!at) return unrecorded_id();
  Id resource = record_id();
  at = put_name(put_domain(put_id(put_time(at, capture_now()), resource), domain), &name);
  at = put_signed(PUT(at, ",\"type\":"), attributes->object_type);
  record_end(PUT(put_hexadecimal(PUT(at, ",\"object\":\"0x"), attributes->object), "\""));
  return resource;
}

static void destroy_resource(Id resource) {
  char *at = is_own_id(resource) ? RECORD("resourceDestroy", 0) : NULL;
  if (at) record_end(put_id(put_time(at, capture_now()), resource));
}

// NVTX loads the tool before it calls this, which is all that the call is for.
static void initialize(const void *reserved) { (void)reserved; }

// In the order of NVTX's callback ids, which start at 1.
static const void *const CORE[] = {
    mark_ex,     mark_narrow, mark_wide, start_ex,        start_narrow,  start_wide,    event_end,   push_ex,
    push_narrow, push_wide,   pop,       category_narrow, category_wide, thread_narrow, thread_wide,
};
static const void *const CORE2[] = {
    mark_in_domain,
    start_in_domain,
    end_in_domain,
    push_in_domain,
    event_pop,
    create_resource,
    destroy_resource,
    category_in_domain_narrow,
    category_in_domain_wide,
    string_narrow,
    string_wide,
    domain_narrow,
    domain_wide,
    destroy_domain,
    initialize,
};

// Serves any call in the other modules: none needs its arguments read, or more than a null handle back.
static Id leave_out(void) {
  WARN_ONCE("Names of CUDA and OpenCL objects, and nvtxDomainSyncUser calls, were left out.");
  return 0;
}

// With no `callbacks`, every slot gets `leave_out`.
static bool fill(const CallbackTable *table, int module, const void *const *callbacks, unsigned count) {
  Callback **slots;
  unsigned slot_count;
  if (!table->get_slots(module, &slots, &slot_count)) return false;
  for (unsigned id = 1; id < slot_count && (!callbacks || id <= count); id++)
    if (slots[id]) *slots[id] = callbacks ? (Callback)callbacks[id - 1] : (Callback)leave_out;
  return true;
}

// Every copy of NVTX in a process calls this, each with tables of its own.
EXPORT int InitializeInjectionNvtx2(GetExportTable get_table) {
  const VersionTable *version = get_table(TABLE_VERSION);
  const CallbackTable *table = get_table(TABLE_CALLBACKS);
  if (!writer_start()) return 0;
  if (!version || version->size < sizeof *version || version->version < OLDEST_VERSION || !table ||
      table->size < sizeof *table || !fill(table, MODULE_CORE, CORE, sizeof CORE / sizeof *CORE)) {
    WARN_ONCE("A copy of NVTX has tables that the recorder does not know; its calls were left out.");
    return 0;
  }
  fill(table, MODULE_CORE2, CORE2, sizeof CORE2 / sizeof *CORE2);
  for (int module = MODULE_CORE; module <= LAST_MODULE; module++)
    if (module != MODULE_CORE && module != MODULE_CORE2) fill(table, module, NULL, 0);
  if (version->set_tool_version) version->set_tool_version(OUR_VERSION);
  return 1;
}
