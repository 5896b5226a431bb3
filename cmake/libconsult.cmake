# libconsult, shared and static, from library_objects. Each shows only what consult.h declares.

# What a program that links the static library must link too.
set(library_system_flags -pthread -lm)
if(CMAKE_DL_LIBS)
  list(APPEND library_system_flags -l${CMAKE_DL_LIBS})
endif()
if(NOT Iconv_IS_BUILT_IN)
  list(APPEND library_system_flags -liconv)
endif()
set(library_links ${expat_LDFLAGS} ${jansson_LDFLAGS} ${md4c_LDFLAGS} ${sqlite_LDFLAGS}
                  ${utf8proc_LDFLAGS} ${library_system_flags})

add_library(consult_shared SHARED ${library_objects})
target_link_libraries(consult_shared PRIVATE consult_lib)
# Interfaces only grow, so the soname never changes.
set_target_properties(consult_shared PROPERTIES EXPORT_NAME consult VERSION ${PROJECT_VERSION}
                                                SOVERSION 0)
if(NOT APPLE)
  # A thread that waits for a child may outlast the last handle, so dlclose() must leave the code.
  target_link_options(consult_shared PRIVATE LINKER:-z,nodelete)
endif()

# Hidden symbols in an archive still clash with the program's own. So the objects are linked into
# one, in which those can be made local. Apple's linker does that unasked.
if(NOT APPLE)
  set(localise COMMAND ${CMAKE_OBJCOPY} --localize-hidden libconsult.o)
endif()
add_custom_command(
  OUTPUT libconsult.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o libconsult.o ${library_objects}
  ${localise}
  DEPENDS consult_lib ${library_objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(consult_static STATIC libconsult.o)
target_link_libraries(consult_static INTERFACE ${library_links})
set_target_properties(consult_static PROPERTIES EXPORT_NAME static)

set_target_properties(consult_shared consult_static PROPERTIES OUTPUT_NAME consult LINKER_LANGUAGE C)
