# The decoders of images.

library(skiff_zlib HEADERS ${zlib} SOURCES ${zlib}/*.c EXCEPT "/gz")

configure_file(${png}/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
library(skiff_png HEADERS ${png} ${CMAKE_CURRENT_BINARY_DIR}/png
  SOURCES ${png}/png*.c ${png}/arm/*.c ${png}/intel/*.c EXCEPT "pngtest")
target_compile_definitions(skiff_png PRIVATE PNG_INTEL_SSE)
target_link_libraries(skiff_png PUBLIC skiff_zlib)

# Its time is spent in assembly, so its C loses nothing by being small.
if(MSVC)
  set(archive jpeg-static.lib)
else()
  set(archive libjpeg.a)
endif()
own_project(jpeg ${jpeg} jpeg-static ${archive}
  -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_CRT_DLL=ON)
target_include_directories(skiff_jpeg SYSTEM INTERFACE ${jpeg} ${jpeg_build})

library(skiff_gif HEADERS ${gif}
  SOURCES ${gif}/dgif_lib.c ${gif}/gif_err.c ${gif}/gifalloc.c ${gif}/openbsd-reallocarray.c)
skiff_optimize(skiff_gif size)

library(skiff_webp HEADERS ${webp}/src
  SOURCES ${webp}/src/dec/*.c ${webp}/src/demux/*.c ${webp}/src/dsp/*.c ${webp}/src/utils/*.c
  EXCEPT "/(bit_writer|cost|enc|huffman_encode|lossless_enc|quant_levels_utils|ssim)|_(mips|msa)")
target_include_directories(skiff_webp PRIVATE ${webp})
target_compile_definitions(skiff_webp PUBLIC WEBP_EXTERN=extern PRIVATE WEBP_REDUCE_SIZE)
skiff_optimize(skiff_webp size)

# Its own build would try a hundred things that are the same on all of Skiff's targets.
block()
  foreach(feature CCITT JPEG LZW OJPEG PACKBITS ZIP)
    set(${feature}_SUPPORT ON)
  endforeach()
  foreach(setting CHECK_JPEG_YCBCR_SUBSAMPLING DEFAULT_EXTRASAMPLE_AS_ALPHA HAVE_ASSERT_H
                  HAVE_FCNTL_H HAVE_IEEEFP HAVE_SYS_TYPES_H STRIPCHOP_DEFAULT)
    set(${setting} ON)
  endforeach()
  foreach(bits 8 16 32 64)
    set(TIFF_INT${bits}_T int${bits}_t)
    set(TIFF_UINT${bits}_T uint${bits}_t)
  endforeach()
  set(TIFF_SSIZE_T int64_t)
  set(SIZEOF_SIZE_T 8)
  set(HOST_BIG_ENDIAN 0)
  set(TIFF_MAX_DIR_COUNT 1048576)
  set(LIBTIFF_RELEASE_DATE 20240911)
  foreach(header tif_config tiffconf tiffvers)
    configure_file(${tiff}/libtiff/${header}.h.cmake.in tiff/${header}.h @ONLY)
  endforeach()
endblock()
library(skiff_tiff HEADERS ${tiff}/libtiff ${CMAKE_CURRENT_BINARY_DIR}/tiff
  SOURCES ${tiff}/libtiff/tif_*.c ${CMAKE_CURRENT_SOURCE_DIR}/tiff_*.c EXCEPT "_(unix|win32)")
foreach(name start_compress write_raw_data write_scanlines)
  target_compile_definitions(skiff_tiff PRIVATE jpeg_${name}=skiff_refuse_${name})
endforeach()
target_link_libraries(skiff_tiff PUBLIC skiff_jpeg skiff_zlib)
skiff_optimize(skiff_tiff size)
