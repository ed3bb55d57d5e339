include(support/process.cmake)
