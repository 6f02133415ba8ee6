# The sources of all that Skiff links, each checked by its hash. tools/package/THIRD_PARTY_NOTICES
# has their licences.
#
# An archive comes from its makers or, on a machine that has a Debian mirror, from there. The
# versions are those of Debian 13, which keeps them for years.
set(SKIFF_SOURCE_CACHE ${PROJECT_BINARY_DIR}/sources CACHE PATH "Where the sources are unpacked")

function(debian_mirrors result)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)"
                  OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REGEX MATCHALL "http[^\n]*/debian/" mirrors "${listed}")
  list(REMOVE_DUPLICATES mirrors)
  set(${result} ${mirrors} PARENT_SCOPE)
endfunction()

# unpack_first(FOLDER HASHES URL...): fills FOLDER from the first archive that has one of the hashes.
function(unpack_first folder hashes)
  set(archive ${folder}.archive)
  foreach(url IN LISTS ARGN)
    file(DOWNLOAD ${url} ${archive} STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
    file(SHA256 ${archive} hash)
    if(hash IN_LIST hashes)
      file(REMOVE_RECURSE ${folder}.partial)
      file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder}.partial)
      file(GLOB top LIST_DIRECTORIES true ${folder}.partial/*)
      file(RENAME ${top} ${folder})
      file(REMOVE_RECURSE ${archive} ${folder}.partial)
      return()
    endif()
    list(GET status 1 cause)
    string(REPLACE "No error" "it has another hash" cause "${cause}")
    string(APPEND failures "\n  ${url}: ${cause}")
  endforeach()
  message(FATAL_ERROR "Skiff cannot fetch a dependency:${failures}\nUnpack it as ${folder}, or set "
                      "SKIFF_PINNED=OFF to use installed packages.")
endfunction()

# pin(NAME VERSION URL url DEBIAN path SHA256 hash [hash]): sets NAME to the source's folder. The
# second hash is Debian's, where it has packed the source again.
function(pin name version)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "URL;DEBIAN" "SHA256")
  set(folder ${SKIFF_SOURCE_CACHE}/${name}-${version})
  set(${name} ${folder} PARENT_SCOPE)
  file(LOCK ${SKIFF_SOURCE_CACHE} DIRECTORY GUARD FUNCTION)
  if(EXISTS ${folder})
    return()
  endif()
  message(STATUS "Fetching ${name} ${version}")
  debian_mirrors(urls)
  list(TRANSFORM urls APPEND pool/main/${given_DEBIAN})
  list(APPEND urls ${given_URL})
  list(TRANSFORM urls REPLACE VERSION ${version})
  unpack_first(${folder} "${given_SHA256}" ${urls})
endfunction()

pin(abseil 20240722.0
    URL https://github.com/abseil/abseil-cpp/archive/refs/tags/VERSION.tar.gz
    DEBIAN a/abseil/abseil_VERSION.orig.tar.gz
    SHA256 f50e5ac311a81382da7fa75b97310e4b9006474f9560ac46f54a9967f07d4ae3
           df6d1f5ef540725f3851201176a60486aab332410788465c9877910bb471c34a)
pin(cli11 2.4.1
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/vVERSION.tar.gz
    DEBIAN c/cli11/cli11_VERSION+ds.orig.tar.xz
    SHA256 73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58
           0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292)
pin(curl 8.14.1
    URL https://curl.se/download/curl-VERSION.tar.gz
    DEBIAN c/curl/curl_VERSION.orig.tar.gz
    SHA256 6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4)
pin(gif 5.2.2
    URL https://downloads.sourceforge.net/giflib/giflib-VERSION.tar.gz
    DEBIAN g/giflib/giflib_VERSION.orig.tar.gz
    SHA256 be7ffbd057cadebe2aa144542fd90c6838c6a083b5e8a9048b8ee3b66b29d5fb)
pin(highway 1.2.0
    URL https://github.com/google/highway/archive/refs/tags/VERSION.tar.gz
    DEBIAN h/highway/highway_VERSION.orig.tar.gz
    SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
pin(jpeg 2.1.5
    URL https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/VERSION.tar.gz
    DEBIAN libj/libjpeg-turbo/libjpeg-turbo_VERSION.orig.tar.gz
    SHA256 254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c)
pin(json 3.11.3
    URL https://github.com/nlohmann/json/archive/refs/tags/vVERSION.tar.gz
    DEBIAN n/nlohmann-json3/nlohmann-json3_VERSION.orig.tar.gz
    SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
pin(mbedtls 3.6.6
    URL https://github.com/Mbed-TLS/mbedtls/releases/download/mbedtls-VERSION/mbedtls-VERSION.tar.bz2
    DEBIAN m/mbedtls/mbedtls_VERSION.orig.tar.bz2
    SHA256 8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a)
pin(png 1.6.48
    URL https://github.com/pnggroup/libpng/archive/refs/tags/vVERSION.tar.gz
    DEBIAN libp/libpng1.6/libpng1.6_VERSION.orig.tar.gz
    SHA256 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0)
pin(protobuf 3.21.12
    URL https://github.com/protocolbuffers/protobuf/archive/refs/tags/vVERSION.tar.gz
    DEBIAN p/protobuf/protobuf_VERSION.orig.tar.gz
    SHA256 930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53)
pin(tiff 4.7.0
    URL https://gitlab.com/libtiff/libtiff/-/archive/vVERSION/libtiff-vVERSION.tar.bz2
    DEBIAN t/tiff/tiff_VERSION.orig.tar.bz2
    SHA256 2b8b5c4e79cb2a4651796602e45d6179b7f18bc283feab417b8e881ef7e81862)
pin(utf8proc 2.9.0
    URL https://github.com/JuliaStrings/utf8proc/archive/refs/tags/vVERSION.tar.gz
    DEBIAN u/utf8proc/utf8proc_VERSION.orig.tar.gz
    SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1)
pin(webp 1.5.0
    URL https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-VERSION.tar.gz
    DEBIAN libw/libwebp/libwebp_VERSION.orig.tar.gz
    SHA256 7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c)
pin(yaml 0.2.5
    URL https://github.com/yaml/libyaml/archive/refs/tags/VERSION.tar.gz
    DEBIAN liby/libyaml/libyaml_VERSION.orig.tar.gz
    SHA256 fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e)
pin(zlib 1.3.1
    URL https://github.com/madler/zlib/releases/download/vVERSION/zlib-VERSION.tar.gz
    DEBIAN z/zlib/zlib_1.3.dfsg+reallyVERSION.orig.tar.gz
    SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
           60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)
if(SKIFF_TESTS)
  pin(gtest 1.16.0
      URL https://github.com/google/googletest/archive/refs/tags/vVERSION.tar.gz
      DEBIAN g/googletest/googletest_VERSION.orig.tar.gz
      SHA256 78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399
             2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)
endif()
