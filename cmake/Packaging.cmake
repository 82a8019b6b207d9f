# The program needs no other file: its samples and lessons are compiled in, and it is its own layout worker.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)

install(TARGETS graphstep)
# The man page is made from the program's help while installing, so building the program alone is enough.
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY WORKING_DIRECTORY \"${PROJECT_BINARY_DIR}\"
    COMMAND \"${CMAKE_COMMAND}\" \"-DPROGRAM=$<TARGET_FILE:graphstep>\" -DVERSION=${PROJECT_VERSION}
            \"-DINPUT=${desktop}/graphstep.1.in\" -DOUTPUT=graphstep.1.gz -P \"${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake\")")
install(FILES ${PROJECT_BINARY_DIR}/graphstep.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${desktop}/graphstep.desktop DESTINATION ${data}/applications)
install(FILES ${desktop}/graphstep.xml DESTINATION ${data}/mime/packages)
install(FILES ${desktop}/graphstep.bash DESTINATION ${data}/bash-completion/completions RENAME graphstep)
install(FILES ${desktop}/graphstep.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _graphstep)
install(FILES resources/icons/graphstep.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES resources/icons/graphstep.png DESTINATION ${data}/icons/hicolor/128x128/apps)
install(DIRECTORY resources/lessons resources/samples resources/targets DESTINATION ${data}/graphstep)
install(DIRECTORY docs DESTINATION ${data}/doc/graphstep)
install(FILES README.md LICENSE DESTINATION ${data}/doc/graphstep)
install(FILES LICENSE DESTINATION ${data}/doc/graphstep RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME graphstep)
set(CPACK_PACKAGE_CONTACT "The Graphstep authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "graph editor and pass debugger for neural networks")
set(CPACK_PACKAGE_DESCRIPTION "Graphstep draws TFLite, Circle, ONNX and frozen TensorFlow models, steps through
the rewrites that fit them to a device, checks the numbers of each, and exports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded while the program runs, and so is not found in the binary.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, fonts-inter")
include(CPack)
