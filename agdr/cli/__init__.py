"""The command line. Its functions parse options, call the library and print."""
