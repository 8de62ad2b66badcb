// A real program: it draws text and shapes, writes them in five image formats, reads them back, and prints checksums.
// The argument is the number of rounds.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#define STB_TRUETYPE_IMPLEMENTATION
#define STBI_NO_SIMD
#define STBI_NO_THREAD_LOCALS
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>
#include <stb/stb_truetype.h>

enum { width = 256, height = 128, channels = 3 };

static unsigned char picture[width * height * channels];
static unsigned char font_file[1 << 20];
static unsigned char encoded[1 << 20];
static int encoded_size;

static unsigned checksum(const unsigned char* bytes, int size) {
  unsigned sum = 0;
  for (int index = 0; index < size; ++index)
    sum = sum * 31 + bytes[index];
  return sum;
}

static void draw_text(const stbtt_fontinfo* font, const char* text, float size, int top) {
  float scale = stbtt_ScaleForPixelHeight(font, size);
  for (float pen = 4; *text != 0; ++text) {
    int columns, rows, left, rise, advance;
    unsigned char* glyph = *text == 'Q' ? stbtt_GetCodepointSDF(font, scale, *text, 2, 128, 32, &columns, &rows, &left, &rise)
                                        : stbtt_GetCodepointBitmap(font, 0, scale, *text, &columns, &rows, &left, &rise);
    for (int index = 0; glyph && index < columns * rows; ++index) {
      int x = (int)pen + left + index % columns, y = top + rise + index / columns;
      if (x >= 0 && x < width && y >= 0 && y < height)
        picture[(y * width + x) * channels + 1] |= glyph[index];
    }
    free(glyph);
    stbtt_GetCodepointHMetrics(font, *text, &advance, 0);
    pen += scale * (advance + stbtt_GetCodepointKernAdvance(font, text[0], text[1]));
  }
}

static void collect(void* unused, void* bytes, int size) {
  memcpy(encoded + encoded_size, bytes, size);
  encoded_size += size;
}

static void read_back(const char* format, int wanted_channels) {
  int columns, rows, found_channels;
  unsigned char* pixels = stbi_load_from_memory(encoded, encoded_size, &columns, &rows, &found_channels, wanted_channels);
  char line[100];
  stbsp_snprintf(line, sizeof line, "%-4s %'d bytes %08x, %dx%dx%d %08x, %.3f bits a pixel", format, encoded_size,
                 checksum(encoded, encoded_size), columns, rows, found_channels,
                 checksum(pixels, columns * rows * wanted_channels), 8.0 * encoded_size / (columns * rows));
  puts(line);
  stbi_image_free(pixels);
  encoded_size = 0;
}

static void run_round(const stbtt_fontinfo* font, int round) {
  for (int index = 0; index < (int)sizeof picture; ++index) {
    int x = index / channels % width, y = index / channels / width;
    picture[index] = index % channels == 1 ? 0 : index % channels == 0 ? x * y / 64 + round : (x ^ y) * 3;
  }
  char text[100];
  stbsp_sprintf(text, "Quiz %d: %e %g %a %llx %$d", round, 6.02e23, 1.0 / 3, 0.75, 0x123456789abcULL, 2536000);
  puts(text);
  for (int line = 1; line <= 4; ++line)
    draw_text(font, text, 10.5f * line, 30 * line);

  stbi_write_png_to_func(collect, 0, width, height, channels, picture, 0), read_back("png", 4);
  stbi_write_jpg_to_func(collect, 0, width, height, channels, picture, 80), read_back("jpg", 3);
  stbi_write_jpg_to_func(collect, 0, width, height, channels, picture, 95), read_back("jpg", 1);
  stbi_write_bmp_to_func(collect, 0, width, height, channels, picture), read_back("bmp", 2);
  stbi_write_tga_to_func(collect, 0, width, height, channels, picture), read_back("tga", 3);
  static float light[width * 16 * channels];
  for (int index = 0; index < width * 16 * channels; ++index)
    light[index] = picture[index] / 200.0f;
  stbi_write_hdr_to_func(collect, 0, width, 16, channels, light), read_back("hdr", 3);
}

int main(int count, char** arguments) {
  FILE* file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
  stbtt_fontinfo font;
  if (!file || fread(font_file, 1, sizeof font_file, file) == 0 || !stbtt_InitFont(&font, font_file, 0))
    return puts("the font can't be read"), 1;
  for (int round = 0; round < (count > 1 ? atoi(arguments[1]) : 1); ++round)
    run_round(&font, round);
}
