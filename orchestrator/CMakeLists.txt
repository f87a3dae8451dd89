include(cmake/embed.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(linked_by_name REQUIRED libarchive libxxhash liblz4 libzstd)
foreach(package libcurl pugixml re2 yaml-cpp)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

# Each folder is a library, named cusweep_FOLDER.
function(cusweep_module folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cusweep_${folder} STATIC ${sources})
  target_include_directories(cusweep_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(cusweep_${folder} PUBLIC CUSWEEP_VERSION="${PROJECT_VERSION}")
  target_link_libraries(cusweep_${folder} PUBLIC ${ARGN})
endfunction()

file(GLOB_RECURSE data_names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/images/* ${PROJECT_SOURCE_DIR}/reports/templates/*
  ${CMAKE_CURRENT_SOURCE_DIR}/*/data/*)
foreach(name ${data_names})
  list(APPEND data_files ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
cusweep_embed(cusweep_data data_files ${data_files})

# What the program and the shim share. The shim links the same libraries statically.
# The last five are libarchive's own needs; by name, they serve both kinds of link. The shared
# libarchive would also load libxml2, ICU and a second C++ runtime.
cusweep_module(util nlohmann_json::nlohmann_json Threads::Threads
  -l:libarchive.a xxhash zstd lz4 lzma bz2 z nettle acl)
cusweep_module(binary cusweep_util)
cusweep_module(audit cusweep_binary)
cusweep_module(agent cusweep_util)
cusweep_module(shim cusweep_agent cusweep_audit)

if(CUSWEEP_SANITIZE)
  # Sanitizers can't be linked statically, so the shim comes from a build without them.
  include(ExternalProject)
  ExternalProject_Add(cusweep-shim SOURCE_DIR ${PROJECT_SOURCE_DIR} BUILD_ALWAYS ON
    CMAKE_ARGS -DBUILD_TESTING=OFF
      -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target cusweep-shim
    COMMAND ${CMAKE_COMMAND} -E copy_if_different cusweep-shim ${PROJECT_BINARY_DIR}
    BUILD_BYPRODUCTS ${PROJECT_BINARY_DIR}/cusweep-shim INSTALL_COMMAND "")
else()
  add_executable(cusweep-shim shim/main.cpp)
  target_link_options(cusweep-shim PRIVATE -static -s)
  target_link_libraries(cusweep-shim PRIVATE cusweep_shim)
  set_target_properties(cusweep-shim PROPERTIES UNITY_BUILD OFF)
endif()

# These load beside any CUDA program under any glibc, so none of the user's flags apply.
function(cusweep_c_helper name source_pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${source_pattern})
  file(GLOB headers gpu/helpers/*.h)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${name}
    COMMAND ${CMAKE_C_COMPILER} -std=gnu23 -O2 -s -Wall -Wextra -D_GNU_SOURCE ${ARGN}
      ${sources} -Wl,--no-as-needed -l:libdl.so.2
      -o ${PROJECT_BINARY_DIR}/${name}
    DEPENDS ${sources} ${headers})
endfunction()
cusweep_c_helper(cusweep-counter.so gpu/helpers/counter.c -shared -fPIC)
cusweep_c_helper(cusweep-probe gpu/helpers/probe.c -nostartfiles -Wl,-e,start_probe)
cusweep_c_helper(cusweep-preload.so shim/preload/*.c -shared -fPIC)

cusweep_embed(cusweep_helpers helper_programs cusweep-shim ${PROJECT_BINARY_DIR}/cusweep-shim
  cusweep-counter.so ${PROJECT_BINARY_DIR}/cusweep-counter.so
  cusweep-probe ${PROJECT_BINARY_DIR}/cusweep-probe
  cusweep-preload.so ${PROJECT_BINARY_DIR}/cusweep-preload.so)
add_dependencies(cusweep_helpers cusweep-shim)

# C++ libraries are linked statically, so that they use the program's own C++ runtime.
cusweep_module(cuda cusweep_binary cusweep_data -l:libre2.a PkgConfig::re2
  -l:libyaml-cpp.a PkgConfig::yaml-cpp)
cusweep_module(matrix cusweep_cuda)
cusweep_module(report cusweep_matrix -l:libpugixml.a PkgConfig::pugixml)
cusweep_module(engine cusweep_util PkgConfig::libcurl OpenSSL::Crypto)
cusweep_module(environment cusweep_engine cusweep_matrix cusweep_agent cusweep_helpers)
cusweep_module(gpu cusweep_environment cusweep_report cusweep_audit ${CMAKE_DL_LIBS})
cusweep_module(sweep cusweep_gpu)
cusweep_module(upkeep cusweep_gpu)
cusweep_module(slurm cusweep_sweep)
cusweep_module(cli cusweep_sweep cusweep_slurm cusweep_upkeep CLI11::CLI11)

add_executable(cusweep cli/main.cpp)
target_link_libraries(cusweep PRIVATE cusweep_cli)
set_target_properties(cusweep PROPERTIES UNITY_BUILD OFF)
