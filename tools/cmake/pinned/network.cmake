# What `skiff pull` downloads and hashes with. Of these, the library takes only AES, MD5 and SHA-2.

library(skiff_mbedtls HEADERS ${mbedtls}/include SOURCES ${mbedtls}/library/*.c)
target_link_libraries(skiff_mbedtls PUBLIC "$<$<PLATFORM_ID:Windows>:bcrypt;ws2_32>")
skiff_optimize(skiff_mbedtls size)

set(settings -DHTTP_ONLY=ON -DBUILD_STATIC_LIBS=ON -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none
  -DCMAKE_DISABLE_FIND_PACKAGE_Perl=ON)
foreach(unwanted BUILD_CURL_EXE BUILD_EXAMPLES BUILD_SHARED_LIBS BUILD_TESTING CURL_BROTLI
                 CURL_USE_LIBPSL CURL_USE_LIBSSH2 CURL_USE_PKGCONFIG CURL_ZLIB CURL_ZSTD
                 PICKY_COMPILER USE_LIBIDN2 USE_NGHTTP2)
  list(APPEND settings -D${unwanted}=OFF)
endforeach()
foreach(unwanted ALTSVC AWS COOKIES DOH FORM_API HSTS MIME NETRC WEBSOCKETS)
  list(APPEND settings -DCURL_DISABLE_${unwanted}=ON)
endforeach()
if(WIN32)
  # Windows' own TLS knows the authorities that the machine trusts.
  list(APPEND settings -DCURL_USE_SCHANNEL=ON)
  set(system advapi32 bcrypt crypt32 iphlpapi secur32 ws2_32)
else()
  list(APPEND settings -DCURL_USE_MBEDTLS=ON -DMBEDTLS_INCLUDE_DIR=${mbedtls}/include)
  # An archive is not linked, so its build needs only a name for these.
  foreach(part MBEDCRYPTO MBEDTLS MBEDX509)
    list(APPEND settings -D${part}_LIBRARY=m)
  endforeach()
  set(system skiff_mbedtls Threads::Threads)
endif()
if(APPLE)
  # With IPv6, curl needs frameworks that only Apple's own compilers can link.
  list(APPEND settings -DENABLE_IPV6=OFF)
endif()
own_project(curl ${curl} libcurl_static libcurl${CMAKE_STATIC_LIBRARY_SUFFIX} ${settings})
target_include_directories(skiff_curl SYSTEM INTERFACE ${curl}/include)
target_compile_definitions(skiff_curl INTERFACE CURL_STATICLIB)
target_link_libraries(skiff_curl INTERFACE ${system})
