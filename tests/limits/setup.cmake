if(TARGET volery_cli)
  add_dependencies(test_limits volery_cli)
endif()
