# Replaces the library search path of the binary FILE with RPATH, so that no folder of the machine
# that built it remains there.
file(RPATH_SET FILE ${FILE} NEW_RPATH ${RPATH})
