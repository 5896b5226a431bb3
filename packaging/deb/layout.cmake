# Puts the installed files into the form that Debian's policy asks for, just before they are packed.
set(usr ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(manual ${usr}/share/man/man1)
set(changelog ${usr}/share/doc/consult/changelog)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${changelog} "consult (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Version ${CPACK_PACKAGE_VERSION}. The repository's history lists its changes.

 -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${now}
")
run(gzip --best --no-name ${changelog} ${manual}/consult.1)

file(GLOB links RELATIVE ${usr}/bin ${usr}/bin/*-*)
foreach(name IN LISTS links)
  file(CREATE_LINK consult.1.gz ${manual}/${name}.1.gz SYMBOLIC)
endforeach()

# Debian's zsh looks for site-functions only under /usr/local.
file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)

# CPack strips only what is shared.
file(GLOB archive ${usr}/lib/*/libconsult.a)
run(strip --strip-debug --enable-deterministic-archives --remove-section=.comment ${archive})

run(chmod --recursive u+w,go=rX ${usr})
