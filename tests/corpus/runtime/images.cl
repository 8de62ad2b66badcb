// Reads and writes images of every type through the device library.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define SAMPLE(type, part)                                                                                  \
  kernel void sample_##type(global float4* out, read_only type##_t image, sampler_t sampler, global float4* at) { \
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)].part);                         \
  }
SAMPLE(image1d, x)
SAMPLE(image1d_array, xy)
SAMPLE(image2d, xy)
SAMPLE(image2d_array, xyzw)
SAMPLE(image3d, xyzw)

#define COPY(name, type, suffix, part)                                                    \
  kernel void name(write_only type##_t to, read_only type##_t from) {                     \
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);            \
    write_image##suffix(to, at.part, read_image##suffix(from, at.part));                  \
  }
COPY(copy_image1d, image1d, f, x)
COPY(copy_image1d_buffer, image1d_buffer, f, x)
COPY(copy_image1d_array, image1d_array, f, xy)
COPY(copy_image2d, image2d, f, xy)
COPY(copy_image2d_array, image2d_array, f, xyzw)
COPY(copy_image3d, image3d, f, xyzw)
COPY(copy_halves, image2d, h, xy)
COPY(copy_integers, image2d, i, xy)

kernel void describe(global int* out, read_only image3d_t image) {
  vstore4(get_image_dim(image), 0, out);
  out[4] = get_image_channel_order(image) == CLK_BGRA;
  out[5] = get_image_channel_data_type(image) == CLK_UNORM_INT8;
}
