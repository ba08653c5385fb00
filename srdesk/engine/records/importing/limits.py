"""Sizes well above real use. Input past one of them is refused before it is unpacked."""

FILE_MB = 1024
UNPACKED_MB = 2048  # all that one ZIP or workbook holds
UNPACKED_RATIO = 200  # real exports pack about 5 to 1
RATIO_APPLIES_FROM_MB = 50
FILES = 5000  # in one import
FOLDER_DEPTH = 20
ZIP_DEPTH = 3
DEPTH = 100  # of XML and JSON
XML_ELEMENTS_PER_RECORD = 500_000  # a paper with 5,000 authors has about 50,000
RECORDS_PER_FILE = 1_000_000
RECORD_CHARACTERS = 10_000_000
