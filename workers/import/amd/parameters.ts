// OpenCL's rows give no names, so the common calls' parameters are named here as the specification does.
const EVENTS = 'num_events_in_wait_list event_wait_list event';
const QUERY = 'param_name param_value_size param_value param_value_size_ret';
const CALLBACK = 'pfn_notify user_data';

const PARAMETERS = new Map(
  Object.entries({
    clEnqueueNDRangeKernel: `command_queue kernel work_dim global_work_offset global_work_size local_work_size ${EVENTS}`,
    clEnqueueTask: `command_queue kernel ${EVENTS}`,
    clEnqueueReadBuffer: `command_queue buffer blocking_read offset size ptr ${EVENTS}`,
    clEnqueueWriteBuffer: `command_queue buffer blocking_write offset size ptr ${EVENTS}`,
    clEnqueueCopyBuffer: `command_queue src_buffer dst_buffer src_offset dst_offset size ${EVENTS}`,
    clEnqueueFillBuffer: `command_queue buffer pattern pattern_size offset size ${EVENTS}`,
    clEnqueueMapBuffer: `command_queue buffer blocking_map map_flags offset size ${EVENTS} errcode_ret`,
    clEnqueueUnmapMemObject: `command_queue memobj mapped_ptr ${EVENTS}`,
    clSetKernelArg: 'kernel arg_index arg_size arg_value',
    clCreateBuffer: 'context flags size host_ptr errcode_ret',
    clCreateKernel: 'program kernel_name errcode_ret',
    clCreateCommandQueue: 'context device properties errcode_ret',
    clCreateCommandQueueWithProperties: 'context device properties errcode_ret',
    clCreateContext: `properties num_devices devices ${CALLBACK} errcode_ret`,
    clCreateContextFromType: `properties device_type ${CALLBACK} errcode_ret`,
    clCreateProgramWithSource: 'context count strings lengths errcode_ret',
    clBuildProgram: `program num_devices device_list options ${CALLBACK}`,
    clGetDeviceIDs: 'platform device_type num_entries devices num_devices',
    clGetPlatformInfo: `platform ${QUERY}`,
    clGetDeviceInfo: `device ${QUERY}`,
    clGetContextInfo: `context ${QUERY}`,
    clGetCommandQueueInfo: `command_queue ${QUERY}`,
    clGetEventInfo: `event ${QUERY}`,
    clGetEventProfilingInfo: `event ${QUERY}`,
    clWaitForEvents: 'num_events event_list',
    clFlush: 'command_queue',
    clFinish: 'command_queue',
    clReleaseCommandQueue: 'command_queue',
    clReleaseContext: 'context',
    clReleaseEvent: 'event',
    clReleaseKernel: 'kernel',
    clReleaseMemObject: 'memobj',
    clReleaseProgram: 'program',
  }).map(([call, names]) => [call, names.split(' ')]),
);

const NUMBERED: string[] = [];

/** At least `count` names. Those of other calls, and of a row with another count, are numbers. */
export function parameterNames(call: string, count: number): readonly string[] {
  const names = PARAMETERS.get(call);
  if (names?.length === count) return names;
  while (NUMBERED.length < count) NUMBERED.push(`argument ${NUMBERED.length + 1}`);
  return NUMBERED;
}
