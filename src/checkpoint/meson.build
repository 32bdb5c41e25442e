sources += files(
  'archive.c',
  'checkpoint.c',
  'file.c',
)
