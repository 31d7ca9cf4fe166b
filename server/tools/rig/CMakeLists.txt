rodasolo_library(rig PUBLIC rodasolo::sim rodasolo::builtin PRIVATE rodasolo::coupling rodasolo::table
  rodasolo::workbook)
