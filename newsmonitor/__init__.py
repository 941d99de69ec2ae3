"""The project: settings, the command line, the embedded database and the supervisor."""
