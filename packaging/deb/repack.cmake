# Mends two things that CPack has no setting for. It adds scripts that call ldconfig, which is the
# trigger's job, and it counts each link as a whole copy in the installed size.
set(tree ${CPACK_TOPLEVEL_DIRECTORY}/repacked)
execute_process(COMMAND dpkg-deb --raw-extract ${CPACK_PACKAGE_FILES} ${tree}
                COMMAND_ERROR_IS_FATAL ANY)

file(REMOVE ${tree}/DEBIAN/postinst ${tree}/DEBIAN/postrm)

execute_process(COMMAND du --summarize --apparent-size -k ${tree}/usr OUTPUT_VARIABLE usage)
string(REGEX MATCH "^[0-9]+" size "${usage}")
file(READ ${tree}/DEBIAN/control control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${size}" control "${control}")
file(WRITE ${tree}/DEBIAN/control "${control}")
file(CHMOD ${tree} ${tree}/DEBIAN PERMISSIONS ${CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})

execute_process(COMMAND dpkg-deb --root-owner-group -Zxz --build ${tree} ${CPACK_PACKAGE_FILES}
                COMMAND_ERROR_IS_FATAL ANY)
