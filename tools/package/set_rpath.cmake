# Replaces the library search path of the binary FILE with RPATH, which may be empty, so that no
# folder of the machine that built it remains there.
if(RPATH)
  file(RPATH_SET FILE ${FILE} NEW_RPATH ${RPATH})
else()
  file(RPATH_REMOVE FILE ${FILE})
endif()
