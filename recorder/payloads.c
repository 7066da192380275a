#include "payloads.h"

#include "schemas.h"

void warn_of_structured_payloads(void) {
  WARN_ONCE("Structured payloads were left out; the ranges and marks that carry them were kept.");
}

static Text name_in(const PayloadData *payload, NameField field) {
  if (field.form == NO_NAME || !payload->bytes || field.offset >= payload->size) return (Text){0};
  const char *at = payload->bytes + field.offset;
  size_t left = payload->size - field.offset;
  if (field.form == NAME_IN_PLACE)
    return narrow_within(at, left < field.most_bytes ? left : field.most_bytes);
  Message message;
  if (left < sizeof message) return (Text){0};
  memcpy(&message, at, sizeof message);
  return field.form == NAME_REGISTERED ? text_of(MESSAGE_REGISTERED, message)
                                       : narrow_within(message.narrow, field.most_bytes);
}

Text name_in_payloads(Id domain, const PayloadData *payloads, size_t count, Text otherwise) {
  warn_of_structured_payloads();
  while (payloads && count-- > 0) {
    const Schema *schema = schema_find(domain, payloads[count].schema);
    Text name = schema ? name_in(&payloads[count], schema->name) : (Text){0};
    if (name.type) return name;
  }
  return otherwise;
}
