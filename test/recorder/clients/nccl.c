// As NCCL does, pops a communicator's set-up with a payload, and pushes a collective with one.
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtPayload.h>

#include "../../../recorder/nvtx-abi.h"
#include "same.h"

SAME(OLDEST_PAYLOADS_COMPATIBILITY, NVTX_EXT_PAYLOAD_COMPATID);
SAME(sizeof(PayloadData), sizeof(nvtxPayloadData_t));
SAME(sizeof(SchemaEntry), sizeof(nvtxPayloadSchemaEntry_t));
SAME_FIELD(SchemaAttributes, id, nvtxPayloadSchemaAttr_t, schemaId);

int main(void) {
  nvtxDomainHandle_t domain = nvtxDomainCreateA("NCCL");
  nvtxPayloadSchemaEntry_t entry = {0, NVTX_PAYLOAD_ENTRY_TYPE_INT, "Rank"};
  nvtxPayloadSchemaAttr_t schema = {.fieldMask = SCHEMA_HAS_ID,
                                    .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC,
                                    .entries = &entry,
                                    .numEntries = 1,
                                    .schemaId = FIRST_STATIC_ID};
  int rank = 0;
  nvtxPayloadData_t payload = {nvtxPayloadSchemaRegister(domain, &schema), sizeof rank, &rank};
  nvtxEventAttributes_t event = {NVTX_VERSION, sizeof event, .messageType = NVTX_MESSAGE_TYPE_ASCII};

  event.message.ascii = "ncclCommInitRankConfig";
  nvtxDomainRangePushEx(domain, &event);
  nvtxRangePopPayload(domain, &payload, 1);

  event.message.ascii = "ncclAllReduce";
  event.payloadType = NVTX_PAYLOAD_TYPE_EXT;
  event.reserved0 = 1;
  event.payload.ullValue = (uintptr_t)&payload;
  nvtxDomainRangePushEx(domain, &event);
  nvtxDomainRangePop(domain);
}
