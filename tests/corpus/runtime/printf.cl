// OpenCL's printf, which leaves records in a buffer.
kernel void conversions(int i, float x) {
  printf("int: %d|%5i|%-5u|%#x|%o|%c|%%\n", -i, i, i, i * 50, i + 3, 'a' + i);
  printf("narrow and wide: %hhd %hu %ld\n", (char)(i + 250), (ushort)-i, (long)i << 40);
  printf("float: %f %.2e %g %s\n", x, x * 1000, x / 4, "text");
  printf("vector: %.1v4hlf %v3hhd %v2ld\n", (float4)(x, 1, 2, 3), (char3)(i, -1, 2), (long2)(i, -7));
}

kernel void every_item(void) {
  int id = get_global_id(0);
  if (id % 3 != 0)
    printf("item %d\n", id);
}
