find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cusweep_test_support STATIC ${support_sources})
target_include_directories(cusweep_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(cusweep_test_support PRIVATE
  CUSWEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUSWEEP_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(cusweep_test_support PUBLIC cusweep_engine GTest::gtest GTest::gmock
  GTest::gtest_main)
# Optimising test code costs minutes and gains nothing.
target_compile_options(cusweep_test_support PUBLIC -O0)

# unit/FOLDER tests the library of that name, as the program unit_FOLDER.
file(GLOB unit_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder ${unit_folders})
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(unit_${folder} ${sources})
  target_link_libraries(unit_${folder} PRIVATE cusweep_${folder} cusweep_test_support cusweep_cuda
    rapidcheck)
  add_test(NAME unit_${folder} COMMAND unit_${folder})
  set_tests_properties(unit_${folder} PROPERTIES LABELS unit)
endforeach()
add_dependencies(unit_shim cusweep_helpers)

# e2e/FOLDER drives the finished program, as e2e_FOLDER.
file(GLOB e2e_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/e2e e2e/*)
foreach(folder ${e2e_folders})
  file(GLOB sources CONFIGURE_DEPENDS e2e/${folder}/*.cpp)
  add_executable(e2e_${folder} ${sources})
  target_link_libraries(e2e_${folder} PRIVATE cusweep_test_support cusweep_environment)
  add_dependencies(e2e_${folder} cusweep)
  add_test(NAME e2e_${folder} COMMAND e2e_${folder})
  set_tests_properties(e2e_${folder} PROPERTIES LABELS e2e TIMEOUT 1500)
endforeach()
# These kill and freeze the engine that the other tests share.
set_tests_properties(e2e_faults PROPERTIES RUN_SERIAL ON)
