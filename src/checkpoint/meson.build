sources += files(
  'checkpoint.c',
  'envelope.c',
  'file.c',
  'format1.c',
  'format2.c',
)
